#include "games/wythoff/fast/bands.h"

#include <stdlib.h>

/* The largest k of an attack with no predecessor. */
static int64_t longest_reach(const Grid *grid)
{
    return grid_min(grid->period + grid->game.t, grid->size) - 1;
}

bool bands_init(Bands *bands, const Grid *grid, Budget *budget)
{
    int64_t count = longest_reach(grid) / grid->unit + 1;
    bands->recent = budget_alloc(budget, (size_t)count, sizeof *bands->recent);
    bands->recent_count = bands->recent ? count : 0;
    bands->attacked = grid_trails_shape(grid);
    return bands->recent && sets_alloc(&bands->attacked, budget);
}

void bands_free(Bands *bands)
{
    for (int64_t i = 0; i < bands->recent_count; i++)
        free(bands->recent[i].rows);
    free(bands->recent);
    free(bands->attacked.words);
}

void bands_clear(Bands *bands)
{
    for (int64_t i = 0; i < bands->recent_count; i++)
        bands->recent[i].count = 0;
    sets_clear(&bands->attacked);
}

static void mark_rows(Bands *bands, const Grid *grid, const RowList *attackers, int64_t l)
{
    int64_t modulus = grid->game.y_moves.modulus;
    for (size_t i = 0; i < attackers->count; i++) {
        int64_t y = attackers->rows[i] + l;
        if (y >= grid->size)
            continue;
        int64_t trail = y / modulus + bands->view.shift;
        uint64_t *set = sets_at(&bands->attacked, bands->view.first_set + y % modulus / grid->unit);
        set_add_word(&bands->attacked, set, trail >> 6, UINT64_C(1) << (trail & 63));
    }
}

/* Marks the new attacks from the column that lies k before the current one. */
static void mark_column(Bands *bands, const Grid *grid, int64_t k)
{
    int64_t slot = bands->newest - k / grid->unit;
    const RowList *attackers = &bands->recent[slot < 0 ? slot + bands->recent_count : slot];
    if (!attackers->count)
        return;
    const MoveSet *moves = grid->game.restricted ? &grid->game.y_moves : &move_set_any;
    int64_t least = grid_max(1, k - grid->game.t + 1);
    int64_t most = k <= grid->period ? k + grid->game.t - 1 : grid->period;
    for (int i = 0; i < moves->count; i++)
        for (int64_t l = grid_amount_from(moves, i, least); l <= most; l += moves->modulus)
            mark_rows(bands, grid, attackers, l);
}

void bands_advance(Bands *bands, const Grid *grid, int64_t x)
{
    bands->newest = bands->newest + 1 < bands->recent_count ? bands->newest + 1 : 0;
    bands->recent[bands->newest].count = 0;
    bands->view = grid_trail_view(grid, x);
    const MoveSet *moves = grid->game.restricted ? &grid->game.x_moves : &move_set_any;
    for (int i = 0; i < moves->count; i++) {
        int64_t k = moves->residues[i] ? moves->residues[i] : moves->modulus;
        for (; k <= longest_reach(grid); k += moves->modulus)
            mark_column(bands, grid, k);
    }
}
