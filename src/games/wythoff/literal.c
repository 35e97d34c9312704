/* The literal solver: the definitions, one position at a time. A position is P when no move leads
 * to a P-position, and its Grundy value is the least that no move leads to. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "games/wythoff/referee.h"
#include "games/wythoff/solver.h"

/* The P-positions found so far, by x and then y. */
typedef struct {
    RowList x, y;
} Found;

static bool has_move(Referee *referee, int64_t x, int64_t y)
{
    for (int64_t k = 0; k <= x; k++)
        for (int64_t l = 0; l <= y; l++)
            if (referee_allows(referee, k, l))
                return true;
    return false;
}

static bool is_p_position(Referee *referee, const Found *found, int64_t x, int64_t y)
{
    const WythoffGame *game = referee->game;
    if (referee_enter(referee, x, y))
        return !game->misere;
    int64_t options = 0;
    for (size_t i = found->y.count; i-- > 0;)
        if (referee_allows(referee, x - found->x.rows[i], y - found->y.rows[i]) &&
            ++options > game->blocks)
            return false;
    return !game->misere || has_move(referee, x, y);
}

static bool literal_solve(const WythoffSquare *square, WythoffVisitor *visitor, int64_t *count,
                          Error *error)
{
    Budget budget = wythoff_budget(square, error);
    Referee referee = referee_of(square->game, expression_evaluate_reference, error);
    Found found = {0};
    bool ok = true;
    for (int64_t x = 0; ok && x < square->height; x++) {
        size_t before = found.y.count;
        for (int64_t y = 0; ok && y < square->size; y++) {
            bool is_p = is_p_position(&referee, &found, x, y);
            ok = !referee.failed && stop_poll(square->stop, error);
            if (ok && is_p)
                ok = row_list_add(&found.x, x, &budget) && row_list_add(&found.y, y, &budget);
        }
        ok = ok && wythoff_show_column(visitor, x, &found.y, before, error);
    }
    *count = (int64_t)found.y.count;
    free(found.x.rows);
    free(found.y.rows);
    return ok;
}

/* `reached` has room for x + y + 2 values. */
static GrundyValue least_unreached(Referee *referee, const GrundyValue *values, int64_t size,
                                   int64_t x, int64_t y, bool *reached)
{
    if (referee_enter(referee, x, y) || !has_move(referee, x, y))
        return referee->game->misere;
    memset(reached, 0, (size_t)(x + y + 2) * sizeof *reached);
    for (int64_t k = 0; k <= x; k++)
        for (int64_t l = 0; l <= y; l++)
            if (referee_allows(referee, k, l))
                reached[values[(x - k) * size + y - l]] = true;
    GrundyValue value = 0;
    while (reached[value])
        value++;
    return value;
}

static bool literal_grundy(const WythoffSquare *square, GrundyValue *values, Error *error)
{
    Budget budget = wythoff_budget(square, error);
    Referee referee = referee_of(square->game, expression_evaluate_reference, error);
    int64_t size = square->size;
    bool *reached = budget_alloc(&budget, 2 * (size_t)size, sizeof *reached);
    bool ok = reached;
    for (int64_t cell = 0; ok && cell < square->height * size; cell++) {
        values[cell] = least_unreached(&referee, values, size, cell / size, cell % size, reached);
        ok = !referee.failed && stop_poll(square->stop, error);
    }
    free(reached);
    return ok;
}

static double seconds_a_tried_move(const WythoffGame *game)
{
    return 3e-9 * (game->move ? WYTHOFF_RULE_SLOWDOWN : 1);
}

static WythoffCost literal_solve_cost(const WythoffSquare *square)
{
    double count = wythoff_estimate_count(square);
    double cells = (double)square->height * (double)square->size;
    return (WythoffCost){seconds_a_tried_move(square->game) * cells * (1 + count / 4),
                         (uint64_t)fmin(12 * count, 1e18) + 1024};
}

static WythoffCost literal_grundy_cost(const WythoffSquare *square)
{
    double cells = (double)square->height * (double)square->size;
    return (WythoffCost){seconds_a_tried_move(square->game) * cells * cells / 4,
                         2 * (uint64_t)square->size};
}

const WythoffSolver wythoff_literal = {literal_solve, literal_grundy, literal_solve_cost,
                                       literal_grundy_cost};
