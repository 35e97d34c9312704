/* The fast solver: passes over the square, one for the P-positions and one for each Grundy value.
 * It hands the games that have other rules to ../general. */
#include <math.h>
#include <stdlib.h>

#include "games/wythoff/fast/attacks.h"
#include "games/wythoff/general/general.h"
#include "games/wythoff/referee.h"

/* The square's edge may cut the blocks of the grid's last row and column. */
static int64_t block_side(const Grid *grid, int64_t x)
{
    return grid_min(grid->unit, grid->height - x);
}

static bool show_columns(const Attacks *attacks, const WythoffSquare *square, int64_t x,
                         WythoffVisitor *visitor, Error *error)
{
    WythoffColumn column = {x, attacks->grid.unit, attacks->found.rows, attacks->found.count};
    int64_t end = grid_min(x + block_side(&attacks->grid, x), visitor->columns);
    for (; column.x < end; column.x++)
        if (!stop_poll(square->stop, error) || !visitor->visit(visitor, &column, error))
            return false;
    return true;
}

static bool fast_solve(const WythoffSquare *square, WythoffVisitor *visitor, int64_t *count,
                       Error *error)
{
    if (wythoff_moves_vary(square->game))
        return varying_moves_solve(square, visitor, count, error);
    if (!wythoff_is_plain(square->game))
        return fixed_moves_solve(square, visitor, count, error);
    Grid grid = grid_of(square);
    int64_t overhang = grid.unit - 1 - (grid.size - 1) % grid.unit;
    Attacks attacks;
    bool ok = attacks_init(&attacks, &grid, false, wythoff_budget(square, error));
    *count = 0;
    for (int64_t x = 0; ok && x < grid.height; x += grid.unit) {
        ok = stop_poll(square->stop, error) &&
             attacks_solve_column(&attacks, x, x < visitor->columns) &&
             show_columns(&attacks, square, x, visitor, error);
        *count += block_side(&grid, x) * (attacks.count * grid.unit - attacks.top_taken * overhang);
    }
    attacks_free(&attacks);
    return ok;
}

/* Gives a value to the positions just found, in column x alone. */
static void assign_value(const Attacks *attacks, GrundyValue *column, GrundyValue value)
{
    for (size_t i = 0; i < attacks->found.count; i++)
        column[attacks->found.rows[i]] = value;
}

/* Copies each value on the grid to the rest of its block. */
static void fill_blocks(const Grid *grid, GrundyValue *values)
{
    int64_t size = grid->size;
    for (int64_t x = 0; x < grid->height; x++)
        for (int64_t y = 0; y < size; y++)
            values[x * size + y] = values[(x - x % grid->unit) * size + y - y % grid->unit];
}

/* A position has value v when it has no smaller value and no move to a position of value v. So the
 * positions of value v are the P-positions among those that smaller values have left. Misere play
 * keeps those with no move out of the first pass alone, which gives them the value 1. */
static bool grid_grundy(const WythoffSquare *square, GrundyValue *values, Error *error)
{
    Grid grid = grid_of(square);
    int64_t lines = (grid.height - 1) / grid.unit + 1, rows = (grid.size - 1) / grid.unit + 1;
    int64_t full = 0;
    Attacks attacks;
    bool ok = attacks_init(&attacks, &grid, true, wythoff_budget(square, error));
    int32_t *filled = ok ? budget_alloc(&attacks.budget, (size_t)lines, sizeof *filled) : NULL;
    ok = filled;
    for (GrundyValue value = 0; ok && full < lines; value++) {
        attacks_clear(&attacks);
        for (int64_t line = full; ok && line < lines; line++) {
            int64_t x = line * grid.unit;
            ok = stop_poll(square->stop, error) && attacks_solve_column(&attacks, x, true);
            assign_value(&attacks, values + x * grid.size, value);
            filled[line] += (int32_t)attacks.count;
        }
        attacks.grid.game.misere = false;
        while (full < lines && filled[full] == rows)
            full++;
    }
    if (ok && grid.unit > 1)
        fill_blocks(&grid, values);
    free(filled);
    attacks_free(&attacks);
    return ok;
}

/* Fitted to timings, as are the other constants here. */
static double pass_seconds(const Grid *grid, double count)
{
    double lines = (double)grid->height / (double)grid->unit + 1;
    return 1e-6 + (grid->banded ? 6e-8 : 4e-8) * lines * (double)grid->lanes + 1.2e-10 * count;
}

/* These two go by a rule that allows a few lines of moves, as Wythoff's does. */
static WythoffCost general_solve_cost(const WythoffSquare *square)
{
    double cells = (double)square->height * (double)square->size;
    if (wythoff_moves_vary(square->game))
        return (WythoffCost){2e-6 * cells,
                             4 * (uint64_t)cells + 32 * (uint64_t)square->size + 4096};
    return (WythoffCost){1e-8 * cells, 16 * (uint64_t)square->size + 256 * square->height + 4096};
}

static WythoffCost general_grundy_cost(const WythoffSquare *square)
{
    double cells = (double)square->height * (double)square->size, height = (double)square->height;
    double each = wythoff_moves_vary(square->game) ? 6e-8 * height + 1e-9 * (double)square->size
                                                   : 3e-9 * height + 1e-8;
    return (WythoffCost){each * cells, 64 * (uint64_t)square->height + 8 * square->size + 4096};
}

static WythoffCost fast_solve_cost(const WythoffSquare *square)
{
    if (!wythoff_is_plain(square->game))
        return general_solve_cost(square);
    Grid grid = grid_of(square);
    double count = wythoff_estimate_count(square) / (double)(grid.unit * grid.unit);
    /* Unless a lane attacks itself, one column can hold half the rows, in a few lists. */
    uint64_t lists =
        square->game->y_moves.residues[0] ? (grid.banded ? 9 : 3) * (uint64_t)grid.size : 0;
    /* Attackers stay young for t columns, and about size / t of them lie far apart. */
    lists += 256 * (uint64_t)sqrt((double)grid.size);
    return (WythoffCost){pass_seconds(&grid, count), attacks_bytes(&grid, false) + lists + 4096};
}

static WythoffCost grid_grundy_cost(const WythoffSquare *square)
{
    Grid grid = grid_of(square);
    double size = (double)grid.size, height = (double)grid.height;
    double lines = size / (double)grid.unit + 1;
    double passes = fmin(2 * lines, 2 * height * size / wythoff_estimate_count(square));
    return (WythoffCost){passes * pass_seconds(&grid, 0) + 1e-8 * height * size,
                         attacks_bytes(&grid, true) + 64 * (uint64_t)grid.size + 4096};
}

/* Each pass over the grid clears sets as long as a column, which a few long columns do not repay.
 * Where y's moves are one run, those are better solved position by position. */
static bool suits_grid(const WythoffSquare *square)
{
    return wythoff_is_plain(square->game) &&
           (square->game->y_moves.modulus > 1 || square->height * square->height >= square->size);
}

static bool fast_grundy(const WythoffSquare *square, GrundyValue *values, Error *error)
{
    if (wythoff_moves_vary(square->game))
        return varying_moves_grundy(square, values, error);
    return suits_grid(square) ? grid_grundy(square, values, error)
                              : fixed_moves_grundy(square, values, error);
}

static WythoffCost fast_grundy_cost(const WythoffSquare *square)
{
    return suits_grid(square) ? grid_grundy_cost(square) : general_grundy_cost(square);
}

const WythoffSolver wythoff_fast = {fast_solve, fast_grundy, fast_solve_cost, fast_grundy_cost};
