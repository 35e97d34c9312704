/* Diagonal attacks as a few intervals of rows.
 *
 * In column x = a + k, an attacker (a, b) covers the rows from
 *     floor((s*b + max(0, k - t)) / s) + 1   to   b + s*k + t - 1.
 * From one column to the next the top rises by s and the bottom by at most 1, so intervals that
 * touch go on touching. A wedge is a set of such attackers, and needs only its outer edges. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_FAST_WEDGES_H
#define GAMECENSUS_GAMES_WYTHOFF_FAST_WEDGES_H

#include "games/wythoff/fast/grid.h"

typedef struct {
    int64_t top;       /* the largest b - s*a */
    int64_t foot;      /* the least s*b - a of the attackers with k >= t */
    int32_t young;     /* the others, whose bottom has yet to rise: a heap in Wedges.nodes */
    int32_t low, high; /* the rows covered in the current column */
} Wedge;

/* The wedges that attack the same lanes. */
typedef struct {
    Wedge *wedges; /* `settled` of them ascend with gaps between; newer ones follow */
    size_t settled, count, capacity;
    int64_t settled_x, added_x;
} Fan;

typedef struct YoungNode YoungNode;

/* Starts zeroed. */
typedef struct {
    Fan *fans;
    int64_t fan_count;
    YoungNode *nodes; /* node 0 stands for none */
    size_t node_count, node_capacity;
    int32_t spare_node;
} Wedges;

bool wedges_init(Wedges *wedges, int64_t fan_count, Budget *budget);
void wedges_free(Wedges *wedges);
void wedges_clear(Wedges *wedges);

/* Adds an attacker to a fan; it counts from the next column on. */
bool wedges_add(Wedges *wedges, Fan *fan, const Grid *grid, int64_t a, int64_t b, Budget *budget);

/* Brings a fan to column x, where it may have been already. Columns may be skipped. */
void wedges_advance(Wedges *wedges, Fan *fan, const Grid *grid, int64_t x);

/* The first unattacked places from `from` on, in the lane whose place 0 is row `base`.
 * `*passed` starts at 0 for each lane, and counts the wedges that lie below. */
static inline Opening fan_opening(const Fan *fan, const Grid *grid, int64_t base, int64_t from,
                                  size_t *passed)
{
    int64_t modulus = grid->game.y_moves.modulus;
    for (; *passed < fan->settled; ++*passed) {
        const Wedge *wedge = &fan->wedges[*passed];
        int64_t y = base + from * modulus;
        if (y < wedge->low)
            break;
        if (y <= wedge->high)
            from = (wedge->high - base) / modulus + 1;
    }
    Opening opening = {from, (from | 63) + 1, ~UINT64_C(0) << (from & 63)};
    if (*passed < fan->settled && fan->wedges[*passed].low <= base + (from | 63) * modulus) {
        opening.end = (fan->wedges[*passed].low - 1 - base) / modulus + 1;
        opening.bits &= (UINT64_C(1) << (opening.end & 63)) - 1;
    }
    return opening;
}

#endif
