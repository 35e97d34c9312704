/* How the fast solver sees a square: only every `unit`-th line, with each column cut into lanes.
 *
 * If every move takes multiples of `unit` from both heaps, then (x + i, y + j) has the same moves
 * as (x, y) for multiples x, y of it and 0 <= i, j < unit. So one position stands for that block.
 *
 * A lane is the rows of a column that leave one remainder by the modulus of y's moves, so that a
 * move set treats all of a lane alike. Row y is place y / y_modulus of its lane. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_FAST_GRID_H
#define GAMECENSUS_GAMES_WYTHOFF_FAST_GRID_H

#include "games/wythoff/fast/sets.h"
#include "games/wythoff/solver.h"

typedef struct {
    WythoffGame game; /* the same moves within the square, by numbers no larger than it needs */
    int64_t size, height, unit;
    int64_t x_classes; /* remainders of x by the modulus of its moves */
    int64_t lanes, lane_length;
    /* A multiple of the modulus of y's moves, for which (k + period, l + period) is a diagonal move
     * whenever (k, l) is. */
    int64_t period;
    /* Keep the diagonal attacks as Bands, not as Wedges. */
    bool banded;
} Grid;

Grid grid_of(const WythoffSquare *square);

/* Places in one word of a lane: `bits` has those of them in [first, end) that are open. */
typedef struct {
    int64_t first, end;
    uint64_t bits;
} Opening;

/* A trail is the positions (x + j * period, y + j * period). A set of trails is a Sets with one
 * member for each lane and each remainder of x by the period. */
Sets grid_trails_shape(const Grid *grid);

/* Column x's view of a set of trails: place p of a lane lies on trail p + shift of the member
 * first_set + lane. */
typedef struct {
    int64_t first_set, shift;
} TrailView;

static inline TrailView grid_trail_view(const Grid *grid, int64_t x)
{
    int64_t periods_left = (grid->size - 1) / grid->period - x / grid->period;
    return (TrailView){x % grid->period / grid->unit * grid->lanes,
                       periods_left * (grid->period / grid->game.y_moves.modulus)};
}

/* The least amount from `from` on that leaves the set's i-th remainder; `from` is positive. */
static inline int64_t grid_amount_from(const MoveSet *set, int i, int64_t from)
{
    return from + set->modulus - 1 - (from + set->modulus - 1 - set->residues[i]) % set->modulus;
}

static inline int64_t grid_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t grid_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

#endif
