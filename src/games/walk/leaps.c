#include "games/walk/leaps.h"

const Point ring_normals[][SIDE_COUNT] = {
    [RINGS_SQUARE] = {{1, 0}, {0, 1}, {0, -1}, {-1, 0}},
    [RINGS_DIAMOND] = {{1, 1}, {-1, 1}, {1, -1}, {-1, -1}},
};

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

int64_t leaper_spacing(const Leaper *leaper)
{
    int64_t spacing = 0;
    for (int i = 0; i < leaper->part_count; i++)
        spacing = common_divisor(common_divisor(leaper->parts[i].m, leaper->parts[i].n), spacing);
    return spacing ? spacing : 1;
}

int64_t leaper_reach(const Leaper *leaper)
{
    int64_t longest = 0;
    for (int i = 0; i < leaper->part_count; i++) {
        int64_t side = point_max_norm((Point){leaper->parts[i].m, leaper->parts[i].n});
        longest = side > longest ? side : longest;
    }
    return longest / leaper_spacing(leaper);
}

/* A leaper whose sides share the factor g keeps to every g-th row and column, which would leave its
 * tiles nearly empty. So each residue mod g gets a band of its own, floor(2^32 / g) wide, in which
 * those lines are adjacent. A biased coordinate that a piece can see lies between 0 and 2^32 - g,
 * so its quotient stays within the band, and no two lines share a number. */
static uint64_t line_number(int64_t coordinate, int64_t g)
{
    int64_t biased = coordinate + (INT64_C(1) << 31);
    return (uint64_t)(biased % g * ((INT64_C(1) << 32) / g) + biased / g);
}

Address leaps_address(const Leaps *leaps, Point point)
{
    return line_number(point.y, leaps->spacing) << 32 | line_number(point.x, leaps->spacing);
}

static int compare_outwards(const void *a, const void *b)
{
    int64_t first = ((const Leap *)a)->outwards, second = ((const Leap *)b)->outwards;
    return (first > second) - (first < second);
}

/* Lists each leap once, and returns their number. */
static int list_steps(const Leaper *leaper, Point *steps)
{
    int count = 0;
    for (int part = 0; part < leaper->part_count; part++)
        for (int i = 0; i < 8; i++) {
            int64_t m = leaper->parts[part].m, n = leaper->parts[part].n;
            Point step = {(i & 1 ? -1 : 1) * (i & 4 ? n : m), (i & 2 ? -1 : 1) * (i & 4 ? m : n)};
            int same = 0;
            while (same < count && (steps[same].x != step.x || steps[same].y != step.y))
                same++;
            if (same == count)
                steps[count++] = step;
        }
    return count;
}

void leaps_init(Leaps *leaps, const WalkRules *rules)
{
    Point steps[MAX_LEAPS];
    int count = leaps->count = list_steps(&rules->leaper, steps);
    leaps->spacing = leaper_spacing(&rules->leaper);
    Address address_steps[MAX_LEAPS], origin = leaps_address(leaps, (Point){0});
    for (int i = 0; i < count; i++)
        address_steps[i] = leaps_address(leaps, steps[i]) - origin;
    for (int side = 0; side < SIDE_COUNT; side++) {
        Point normal = ring_normals[rings_preferred(rules->board, rules->choose)][side];
        Leap *list = leaps->lists + side * (count + 1);
        for (int i = 0; i < count; i++) {
            Point step = steps[i];

            list[i] = (Leap){step, address_steps[i], normal.x * step.x + normal.y * step.y};
        }
        qsort(list, (size_t)count, sizeof(Leap), compare_outwards);
        list[count] = (Leap){.outwards = INT64_MAX};
        leaps->by_side[side] = list;
    }
}

TileColour leaps_colour(const Leaps *leaps, const WalkRules *rules)
{
    for (const Leap *leap = leaps->lists; leap < leaps->lists + leaps->count; leap++)
        if ((leap->step.x + leap->step.y) / leaps->spacing % 2)
            return BOTH_COLOURS;
    Address first = leaps_address(leaps, board_point(rules->board, rules->starts[0]));
    for (int piece = 1; piece < rules->piece_count; piece++) {
        Address other = leaps_address(leaps, board_point(rules->board, rules->starts[piece]));
        if (address_colour(other) != address_colour(first))
            return BOTH_COLOURS;
    }
    return address_colour(first);
}
