#include "games/chess/mirror/merge/levels.h"

#include <math.h>

#include "games/chess/mirror/merge/forecast.h"

/* A forecast must leave this margin. Below FASTEST_GROWTH times the size of its parents, a level is
 * not worth one. */
static const double MARGIN = 0.9, FASTEST_GROWTH = 64;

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

/* The share of the free memory that a level may take. The last to be stored need only leave room
 * for a slice. An earlier one stays while its halves are searched, so the faster the levels grow,
 * the sooner the class is halved. */
static double memory_share(int deeper_levels, double growth)
{
    if (deeper_levels == 1)
        return 0.8;
    return fmax(0.12, fmin(0.45, 1 / pow(fmax(0.8 * growth, 1), deeper_levels - 1)));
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

    double free_bytes = (double)workspace_free_pages(search->workspace, deeper_levels) *
                        (double)search->workspace->pool.page_size;
    double parent_bytes = (double)level_bytes(parents);
    Forecast forecast = {.square = NO_SQUARE};
    if (FASTEST_GROWTH * parent_bytes > free_bytes)
        forecast = forecast_children(parents, region);
    double bytes = forecast.children * descent->bytes_a_child;
    bool too_large =
        forecast.square != NO_SQUARE &&
        bytes > MARGIN * free_bytes * memory_share(deeper_levels, bytes / parent_bytes);
    build.most_bytes = (size_t)(free_bytes * memory_share(deeper_levels, 1));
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
