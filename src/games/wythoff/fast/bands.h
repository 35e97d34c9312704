/* Diagonal attacks when s = 1, as a set of trails.
 *
 * Once a position is attacked diagonally, so is the rest of its trail. A column therefore adds only
 * the attacks (k, l) that have no predecessor (k - period, l - period). As |k - l| < t, those come
 * from the last period + t - 1 columns. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_FAST_BANDS_H
#define GAMECENSUS_GAMES_WYTHOFF_FAST_BANDS_H

#include "games/wythoff/fast/grid.h"

/* Starts zeroed. */
typedef struct {
    Sets attacked;
    RowList *recent; /* the attackers of each recent column, in a ring */
    int64_t recent_count, newest;
    TrailView view; /* of the current column */
} Bands;

bool bands_init(Bands *bands, const Grid *grid, Budget *budget);
void bands_free(Bands *bands);
void bands_clear(Bands *bands);

/* Moves on to the grid's next column, x. */
void bands_advance(Bands *bands, const Grid *grid, int64_t x);

/* Adds an attacker in row y of the current column. */
static inline bool bands_add(Bands *bands, int64_t y, Budget *budget)
{
    return row_list_add(&bands->recent[bands->newest], y, budget);
}

/* The first unattacked places of a lane from `from` on, which lies within the lane. */
static inline Opening bands_opening(const Bands *bands, int64_t lane, int64_t from)
{
    const uint64_t *set = sets_at(&bands->attacked, bands->view.first_set + lane);
    int64_t trail = set_next_absent(&bands->attacked, set, from + bands->view.shift);
    int64_t first = trail - bands->view.shift;
    return (Opening){first, (first | 63) + 1, ~set_window(set, trail) << (first & 63)};
}

#endif
