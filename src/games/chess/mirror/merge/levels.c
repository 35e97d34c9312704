#include "games/chess/mirror/merge/levels.h"

#include "games/chess/mirror/merge/forecast.h"

/* The share of the free memory that a level may take. One that is not the last to be stored may
 * have to stay while its halves are searched. A forecast must be within the margin. */
static const double LAST_STORED_SHARE = 0.72, EARLIER_SHARE = 0.42, MARGIN = 0.88;

/* Below this many times the size of its parents, a level is not worth a forecast. */
enum { FASTEST_GROWTH = 32 };

typedef struct {
    const LevelSearch *search;
    double bytes_a_child; /* of a stored level for each child in its forecast, lately */
    Error *error;
} Descent;

/* Each of these counts onward from a level. One that is `spent` has no later use, and is freed as
 * soon as it can be. */
static bool descend(Descent *descent, MirrorLevel *parents, bool spent, const Region *region,
                    WorkSpan span);

static bool descend_in_halves(Descent *descent, MirrorLevel *parents, bool spent,
                              const Region *region, WorkSpan span, Forecast forecast)
{
    /* The half with the larger levels goes last, when it can have the parents' memory too. */
    Region home = region_half(*region, forecast.square, true);
    Region away = region_half(*region, forecast.square, false);
    return descend(descent, parents, false, &home, span_part(span, 0, 1 - forecast.away)) &&
           descend(descent, parents, spent, &away, span_part(span, 1 - forecast.away, 1));
}

/* Roughly the share of the work below a level that goes into making it. */
static double building_share(int deeper_levels)
{
    return deeper_levels == 1 ? 0.12 : 0.2 / (1 << smaller(2 * (size_t)deeper_levels - 1, 20));
}

/* Stores the next level, and goes on from it, or from each of its parts. It sets `too_large`
 * instead, and adds nothing up, if the level does not fit and the forecast has a way to halve it.
 */
static bool descend_by_parts(Descent *descent, LevelBuild *build, MirrorLevel *spent_parents,
                             Forecast forecast, bool *too_large)
{
    const LevelSearch *search = descent->search;
    int moves = build->destination.moves;
    double share = building_share(search->deepest - moves);
    WorkSpan span = build->span;
    MirrorLevel level;
    build->destination.level = &level;
    bool ok = true;
    for (double before = 0; ok && before < 1; before = build->made) {
        build->span = span_part(span, 0, share);
        build->span.done = before == 0 ? span.done : NULL;
        ok = (level_start(&level, moves, &search->workspace->pool) ||
              workspace_refused(descent->error)) &&
             build_level(build, descent->error);
        if (ok && before == 0 && forecast.children > 0 && build->made > 0)
            descent->bytes_a_child = (double)level_bytes(&level) / build->made / forecast.children;
        *too_large = ok && before == 0 && build->made < 1 && forecast.square != NO_SQUARE;
        if (ok && build->made == 1 && spent_parents)
            level_free(spent_parents);
        if (ok && !*too_large)
            ok = descend(descent, &level, true, build->destination.region,
                         span_part(span_part(span, share, 1), before, build->made));
        level_free(&level);
        if (*too_large)
            break;
    }
    build->destination.level = NULL;
    if (!*too_large)
        tally_join(&search->tallies[moves - 1], &build->tally);
    return ok;
}

static bool descend(Descent *descent, MirrorLevel *parents, bool spent, const Region *region,
                    WorkSpan span)
{
    const LevelSearch *search = descent->search;
    int moves = parents->moves + 1, deeper_levels = search->deepest - moves;
    if (!level_total(parents).blocks)
        return true;
    LevelBuild build = {.parents = parents,
                        .destination = {search->workspace, region, moves, NULL, search->stop},
                        .span = span};
    if (!deeper_levels) {
        bool ok = build_level(&build, descent->error);
        tally_join(&search->tallies[parents->moves], &build.tally);
        return ok;
    }

    double room = (double)workspace_free_pages(search->workspace, deeper_levels) *
                  (double)search->workspace->pool.page_size *
                  (deeper_levels == 1 ? LAST_STORED_SHARE : EARLIER_SHARE);
    build.most_bytes = (size_t)room;
    Forecast forecast = {.square = NO_SQUARE};
    if (FASTEST_GROWTH * level_bytes(parents) > build.most_bytes)
        forecast = forecast_children(parents, region);
    bool too_large =
        forecast.square != NO_SQUARE && forecast.children * descent->bytes_a_child > MARGIN * room;
    if (!too_large &&
        !descend_by_parts(descent, &build, spent ? parents : NULL, forecast, &too_large))
        return false;
    return !too_large || descend_in_halves(descent, parents, spent, region, span, forecast);
}

bool levels_search(const LevelSearch *search, MirrorKey root, const Region *region, WorkSpan span,
                   Error *error)
{
    bool shortens = search->workspace->backend->count_short && key_is_ordinary(root);
    Descent descent = {search, shortens ? 3.5 : 9, error};
    MirrorLevel level;
    bool ok = (level_start(&level, 0, &search->workspace->pool) &&
               level_add_full(&level, 0, &(Block *){NULL}, key_decode(root).pawns,
                              &(Entry){root, 1}, 1)) ||
              workspace_refused(error);
    ok = ok && descend(&descent, &level, true, region, span);
    level_free(&level);
    return ok;
}
