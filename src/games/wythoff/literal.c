/* The literal solver: the definitions, one position at a time. A position is P when no move leads
 * to a P-position, and its Grundy value is the least that no move leads to. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "games/wythoff/budget.h"
#include "games/wythoff/solver.h"

/* The P-positions found so far, by x and then y. */
typedef struct {
    RowList x, y;
} Found;

static bool has_move(const WythoffGame *game, int64_t x, int64_t y)
{
    for (int64_t k = 0; k <= x; k++)
        for (int64_t l = 0; l <= y; l++)
            if (wythoff_is_move(game, k, l))
                return true;
    return false;
}

static bool is_p_position(const WythoffGame *game, const Found *found, int64_t x, int64_t y)
{
    for (size_t i = found->y.count; i-- > 0;)
        if (wythoff_is_move(game, x - found->x.rows[i], y - found->y.rows[i]))
            return false;
    return !game->misere || has_move(game, x, y);
}

static bool literal_solve(const WythoffSquare *square, WythoffVisitor *visitor, int64_t *count,
                          Error *error)
{
    Budget budget = {.limit = square->memory, .error = error};
    Found found = {0};
    bool ok = true;
    for (int64_t x = 0; ok && x < square->size; x++) {
        size_t before = found.y.count;
        for (int64_t y = 0; ok && y < square->size; y++) {
            ok = stop_poll(square->stop, error);
            if (ok && is_p_position(square->game, &found, x, y))
                ok = row_list_add(&found.x, x, &budget) && row_list_add(&found.y, y, &budget);
        }
        WythoffColumn column = {.x = x, .height = 1, .count = found.y.count - before};
        column.rows = column.count ? found.y.rows + before : NULL;
        ok = ok && (x >= visitor->columns || visitor->visit(visitor, &column, error));
    }
    *count = (int64_t)found.y.count;
    free(found.x.rows);
    free(found.y.rows);
    return ok;
}

/* `reached` has room for x + y + 1 values. */
static GrundyValue least_unreached(const WythoffSquare *square, const GrundyValue *values,
                                   int64_t x, int64_t y, bool *reached)
{
    memset(reached, 0, (size_t)(x + y + 1) * sizeof *reached);
    for (int64_t k = 0; k <= x; k++)
        for (int64_t l = 0; l <= y; l++)
            if (wythoff_is_move(square->game, k, l))
                reached[values[(x - k) * square->size + y - l]] = true;
    GrundyValue value = 0;
    while (reached[value])
        value++;
    return value;
}

static bool literal_grundy(const WythoffSquare *square, GrundyValue *values, Error *error)
{
    Budget budget = {.limit = square->memory, .error = error};
    int64_t size = square->size;
    bool *reached = budget_alloc(&budget, 2 * (size_t)size, sizeof *reached);
    bool ok = reached;
    for (int64_t cell = 0; ok && cell < size * size; cell++) {
        values[cell] = least_unreached(square, values, cell / size, cell % size, reached);
        ok = stop_poll(square->stop, error);
    }
    free(reached);
    return ok;
}

static const double SECONDS_A_TRIED_MOVE = 3e-9;

static WythoffCost literal_solve_cost(const WythoffGame *game, int64_t size)
{
    double count = wythoff_estimate_count(game, size), cells = (double)size * (double)size;
    return (WythoffCost){SECONDS_A_TRIED_MOVE * cells * (1 + count / 4),
                         (uint64_t)fmin(12 * count, 1e18) + 1024};
}

static WythoffCost literal_grundy_cost(const WythoffGame *game, int64_t size)
{
    (void)game;
    double cells = (double)size * (double)size;
    return (WythoffCost){SECONDS_A_TRIED_MOVE * cells * cells / 4, 2 * (uint64_t)size};
}

const WythoffSolver wythoff_literal = {literal_solve, literal_grundy, literal_solve_cost,
                                       literal_grundy_cost};
