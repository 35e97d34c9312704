#include "games/wythoff/conjecture/position_set.h"

size_t positions_find(const PositionSet *set, int64_t x, int64_t y)
{
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        Heaps point = set->points[middle];
        if (point.x == x && point.y == y)
            return middle;
        if (point.x < x || (point.x == x && point.y < y))
            low = middle + 1;
        else
            high = middle;
    }
    return set->count;
}

bool positions_are_symmetric(const PositionSet *set)
{
    for (const Heaps *point = set->points; point < set->points + set->count; point++)
        if (positions_span(set, point->y, point->x) &&
            positions_find(set, point->y, point->x) == set->count)
            return false;
    return true;
}
