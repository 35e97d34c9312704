/* Halves the data, divides the heaps by the side of the blocks that the first half is made of, and
 * tries each family on what is left. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/expression/primes.h"
#include "games/wythoff/conjecture/conjecture.h"
#include "games/wythoff/conjecture/family.h"

/* A formula that gives fewer new positions than this has hardly been tested. */
enum { FEWEST_TESTED = 3 };

static int64_t lesser(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* The positions within the bounds that are multiples of `unit`, divided by it. Free its points. */
static PositionSet subset(const PositionSet *set, int64_t height, int64_t size, int64_t unit)
{
    Heaps *points = alloc_zeroed(set->count, sizeof *points);
    size_t count = 0;
    for (const Heaps *point = set->points; point < set->points + set->count; point++)
        if (point->x < height && point->y < size && point->x % unit == 0 && point->y % unit == 0)
            points[count++] = (Heaps){(int32_t)(point->x / unit), (int32_t)(point->y / unit)};
    return (PositionSet){points, count, (height + unit - 1) / unit, (size + unit - 1) / unit};
}

static bool lacks(const PositionSet *set, int64_t x, int64_t y)
{
    return x >= 0 && y >= 0 && positions_span(set, x, y) && positions_find(set, x, y) == set->count;
}

/* The greatest K for which the set is made of K x K blocks; 0 if it is empty or full. */
static int64_t block_side(const PositionSet *set)
{
    Count side = 0;
    for (const Heaps *at = set->points; at < set->points + set->count && side != 1; at++)
        for (int after = 0; after <= 1; after++) {
            if (lacks(set, at->x - 1 + 2 * after, at->y))
                side = count_gcd(side, at->x + after);
            if (lacks(set, at->x, at->y - 1 + 2 * after))
                side = count_gcd(side, at->y + after);
        }
    return (int64_t)side;
}

static bool try_family(Family *family, const PositionSet *half, const PositionSet *data,
                       int64_t unit, Conjecture *found)
{
    Prediction *prediction = prediction_new(data);
    if (unit > 1)
        formula_write(prediction, "on floor(x/%" PRId64 ") and floor(y/%" PRId64 "): ", unit, unit);
    found->family = family(half, prediction);
    found->formula = prediction_finish(prediction);
    return found->formula;
}

/* In a low strip, all the P-positions may have small y. It is then halved along x too. */
static PositionSet first_half(const PositionSet *set)
{
    int64_t size = set->size / 2;
    PositionSet half = subset(set, lesser(set->height, size), size, 1);
    if (half.count + FEWEST_TESTED <= set->count)
        return half;
    free((void *)half.points);
    return subset(set, set->height / 2, size, 1);
}

size_t conjecture_positions(const PositionSet *set, Conjecture found[MAX_CONJECTURES])
{
    static Family *const families[MAX_CONJECTURES] = {fit_recurrence, fit_beatty, fit_lines};
    PositionSet seen = first_half(set);
    int64_t unit = block_side(&seen), tested = (int64_t)(set->count - seen.count);
    free((void *)seen.points);
    if (!unit || (unit > 1 && block_side(set) != unit))
        return 0;
    PositionSet half = subset(set, seen.height, seen.size, unit);
    PositionSet data = subset(set, set->height, set->size, unit);
    size_t count = 0;
    for (size_t i = 0; i < LENGTH_OF(families) && data.count >= half.count + FEWEST_TESTED; i++)
        if (try_family(families[i], &half, &data, unit, &found[count]))
            found[count++].tested = tested;
    free((void *)half.points);
    free((void *)data.points);
    return count;
}
