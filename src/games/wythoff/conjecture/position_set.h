/* The P-positions of a game within a rectangle. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_CONJECTURE_POSITION_SET_H
#define GAMECENSUS_GAMES_WYTHOFF_CONJECTURE_POSITION_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int32_t x, y;
} Heaps;

/* All the P-positions with x < height and y < size, by x and then y. */
typedef struct {
    const Heaps *points;
    size_t count;
    int64_t height, size;
} PositionSet;

/* Where a set holds a position, or `count` if it does not. */
size_t positions_find(const PositionSet *set, int64_t x, int64_t y);

static inline bool positions_span(const PositionSet *set, int64_t x, int64_t y)
{
    return x < set->height && y < set->size;
}

/* Whether a set within a square stays the same when its heaps are swapped. */
bool positions_are_symmetric(const PositionSet *set);

#endif
