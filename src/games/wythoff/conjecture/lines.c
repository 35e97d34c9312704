/* Positions that lie in arithmetic progressions which never end, and a few exceptions. A progression
 * is a form y = linear in x on one residue class of x, or else runs along an axis. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "games/wythoff/conjecture/family.h"

/* A progression's second position is looked for among so many after its first. */
enum { MAX_PROGRESSIONS = 64, FEWEST_TERMS = 3, MOST_CANDIDATES = 4096 };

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

/* The longest progression that starts at one position. False if none is long enough. */
static bool longest_from(const PositionSet *set, size_t place, Progression *best)
{
    Heaps start = set->points[place];
    int64_t most = FEWEST_TERMS - 1;
    for (size_t i = place + 1, tried = 0; i < set->count && tried < MOST_CANDIDATES; i++) {
        Progression line = {start.x, start.y, set->points[i].x - start.x, set->points[i].y - start.y};
        if (line.dy < 0 ||
            !positions_span(set, line.x + most * line.dx, line.y + most * line.dy))
            continue;
        tried++;
        int64_t terms = terms_held(set, line);
        if (terms > most) {
            most = terms;
            *best = line;
        }
    }
    return most >= FEWEST_TERMS;
}

typedef struct {
    Progression lines[MAX_PROGRESSIONS];
    Heaps exceptions[MAX_EXCEPTIONS];
    size_t line_count, exception_count;
} LineCover;

/* Each position that no progression covers yet starts one, or is an exception. */
static bool cover_by_lines(const PositionSet *set, LineCover *cover)
{
    bool *covered = alloc_zeroed(set->count, sizeof *covered), fits = true;
    for (size_t place = 0; fits && place < set->count; place++) {
        Progression line;
        if (covered[place])
            continue;
        if (!longest_from(set, place, &line)) {
            if ((fits = cover->exception_count < MAX_EXCEPTIONS))
                cover->exceptions[cover->exception_count++] = set->points[place];
        } else if ((fits = cover->line_count < MAX_PROGRESSIONS)) {
            cover->lines[cover->line_count++] = line;
            for (; positions_span(set, line.x, line.y); line.x += line.dx, line.y += line.dy)
                covered[positions_find(set, line.x, line.y)] = true;
        }
    }
    free(covered);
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
    LineCover cover = {0};
    if (!cover_by_lines(half, &cover))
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
