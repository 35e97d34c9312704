#include "games/walk/leaps.h"

static const Point normals[][SIDE_COUNT] = {
    [RINGS_SQUARE] = {{1, 0}, {0, 1}, {0, -1}, {-1, 0}},
    [RINGS_DIAMOND] = {{1, 1}, {-1, 1}, {1, -1}, {-1, -1}},
};

int64_t leaps_spacing(const WalkRules *rules)
{
    int64_t a = rules->leaper_m, b = rules->leaper_n;
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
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

void leaps_init(Leaps *leaps, const WalkRules *rules)
{
    int64_t m = rules->leaper_m, n = rules->leaper_n;
    const Point *normal = normals[rings_preferred(rules->board, rules->choose)];
    leaps->spacing = leaps_spacing(rules);
    for (int i = 0; i < LEAP_COUNT; i++) {
        Point step = {(i & 1 ? -1 : 1) * (i & 4 ? n : m), (i & 2 ? -1 : 1) * (i & 4 ? m : n)};
        Address address_step = leaps_address(leaps, step) - leaps_address(leaps, (Point){0});
        for (int side = 0; side < SIDE_COUNT; side++)
            leaps->by_side[side][i] =
                (Leap){step, address_step, normal[side].x * step.x + normal[side].y * step.y};
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        qsort(leaps->by_side[side], LEAP_COUNT, sizeof(Leap), compare_outwards);
        leaps->by_side[side][LEAP_COUNT] = (Leap){.outwards = INT64_MAX};
    }
}
