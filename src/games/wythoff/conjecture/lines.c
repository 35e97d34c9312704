/* Positions that lie in arithmetic progressions which never end, and a few exceptions. A
 * progression is a form y = linear in x on one residue class of x, or else runs along an axis. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "games/wythoff/conjecture/family.h"

/* A progression's second position is looked for among the MOST_CANDIDATES after its first. */
enum { MAX_PROGRESSIONS = 64, FEWEST_TERMS = 3, AMPLE_TERMS = 6, MOST_CANDIDATES = 4096 };

/* The positions (x + j*dx, y + j*dy) for j >= 0. */
typedef struct {
    int64_t x, y, dx, dy;
} Progression;

/* How many of its positions lie within the set's bounds, or 0 unless the set holds them all. */
static int64_t terms_held(const PositionSet *set, Progression line)
{
    int64_t terms = 0;
    for (; positions_span(set, line.x, line.y); line.x += line.dx, line.y += line.dy, terms++)
        if (positions_find(set, line.x, line.y) == set->count)
            return 0;
    return terms;
}

typedef struct {
    const PositionSet *set;
    bool *covered; /* for each of its positions */
    Progression lines[MAX_PROGRESSIONS];
    Heaps exceptions[MAX_EXCEPTIONS];
    size_t line_count, exception_count;
} LineCover;

/* The longest progression that starts at one position. False if none has `fewest` terms. A short
 * one may be an accident among the terms of others, so its second position must not be covered yet.
 */
static bool longest_from(const LineCover *cover, size_t place, int64_t fewest, Progression *best)
{
    const PositionSet *set = cover->set;
    Heaps start = set->points[place];
    int64_t most = fewest - 1;
    for (size_t i = place + 1; i < set->count && i <= place + MOST_CANDIDATES; i++) {
        Progression line = {start.x, start.y, set->points[i].x - start.x,
                            set->points[i].y - start.y};
        if (line.dy < 0 || (cover->covered[i] && fewest < AMPLE_TERMS) ||
            !positions_span(set, line.x + most * line.dx, line.y + most * line.dy))
            continue;
        int64_t terms = terms_held(set, line);
        if (terms > most) {
            most = terms;
            *best = line;
        }
    }
    return most >= fewest;
}

/* Starts a progression at each position that none covers yet, if it can. False if too many
 * positions are left for shorter progressions and exceptions. */
static bool add_lines(LineCover *cover, int64_t fewest)
{
    const PositionSet *set = cover->set;
    for (size_t place = 0, left = 0; place < set->count; place++) {
        Progression line;
        if (cover->covered[place])
            continue;
        if (!longest_from(cover, place, fewest, &line)) {
            if (++left > MAX_EXCEPTIONS + MAX_PROGRESSIONS * AMPLE_TERMS)
                return false;
            continue;
        }
        if (cover->line_count == MAX_PROGRESSIONS)
            return false;
        cover->lines[cover->line_count++] = line;
        for (; positions_span(set, line.x, line.y); line.x += line.dx, line.y += line.dy)
            cover->covered[positions_find(set, line.x, line.y)] = true;
    }
    return true;
}

static bool cover_by_lines(LineCover *cover)
{
    const PositionSet *set = cover->set;
    cover->covered = alloc_zeroed(set->count, sizeof *cover->covered);
    bool fits = true;
    for (int64_t fewest = AMPLE_TERMS; fits && fewest >= FEWEST_TERMS; fewest--)
        fits = add_lines(cover, fewest);
    for (size_t place = 0; fits && place < set->count; place++)
        if (!cover->covered[place] && (fits = cover->exception_count < MAX_EXCEPTIONS))
            cover->exceptions[cover->exception_count++] = set->points[place];
    free(cover->covered);
    return fits && cover->line_count;
}

static void write_line(Progression line, Prediction *prediction)
{
    int64_t first = line.dx ? line.x : line.y, step = line.dx ? line.dx : line.dy;
    if (line.dx) {
        formula_write(prediction, "y = ");
        formula_write_line(prediction, line.dy, "x", line.y * line.dx - line.x * line.dy, line.dx);
    } else {
        formula_write(prediction, "x = %" PRId64, line.x);
    }
    formula_write(prediction, " for %c = %" PRId64 ", %" PRId64 ", %" PRId64 ", ...",
                  line.dx ? 'x' : 'y', first, first + step, first + 2 * step);
}

const char *fit_lines(const PositionSet *half, Prediction *prediction)
{
    LineCover cover = {.set = half};
    if (!cover_by_lines(&cover))
        return NULL;
    bool slanted = false;
    for (size_t i = 0; i < cover.line_count; i++) {
        Progression line = cover.lines[i];
        slanted |= line.dx && line.dy;
        formula_write(prediction, "%s", i ? "; " : "");
        write_line(line, prediction);
        for (; predict(prediction, line.x, line.y); line.x += line.dx)
            line.y += line.dy;
    }
    formula_write_exceptions(prediction, cover.exceptions, cover.exception_count);
    for (size_t i = 0; i < cover.exception_count; i++)
        predict(prediction, cover.exceptions[i].x, cover.exceptions[i].y);
    return slanted ? "linear" : "progression";
}
