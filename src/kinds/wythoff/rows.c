/* Computing a unit of a Wythoff job: each configuration's rows, and its check against the formula.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "games/wythoff/formula.h"
#include "kinds/wythoff/setup.h"

/* One configuration being solved. */
typedef struct {
    WythoffVisitor visitor;
    const Task *task;
    bool is_whole_unit;
    WythoffConfig config;
    WythoffSummaryRow summary;
    FormulaReader formula;
    int64_t pair_count;
    /* In a recheck: the literal solver's P-positions, at [x * corner_size + y]. */
    bool *corner;
    int64_t corner_size;
} Solving;

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static bool write_row(const Solving *solving, size_t table, const void *row, Error *error)
{
    const Task *task = solving->task;
    return task->unread >> table & 1 || task->rows->write(task->rows, table, row, 1, error);
}

static WythoffSquare square_of(const Solving *solving, int64_t size)
{
    WythoffSquare square = wythoff_square_of(&solving->config, size);
    square.memory = solving->task->memory;
    square.stop = solving->task->stop;
    return square;
}

/* A recheck of corners leaves the whole square to the fast solver. */
static const WythoffSolver *solver_of(const Task *task)
{
    return wythoff_solver_of(task->corner ? WYTHOFF_KERNEL_PORTABLE : task->kernel);
}

static bool solvers_differ(const Solving *solving, const char *what, int64_t x, int64_t y,
                           Error *error)
{
    return error_set(error, STATUS_MISMATCH,
                     "config %" PRId64 ": the literal and the fast solver differ on the %s of "
                     "(%" PRId64 ", %" PRId64 ")",
                     solving->summary.config, what, x, y);
}

static bool paint_corner(WythoffVisitor *visitor, const WythoffColumn *column, Error *error)
{
    (void)error;
    Solving *solving = (Solving *)visitor;
    for (size_t i = 0; i < column->count; i++)
        solving->corner[column->x * solving->corner_size + column->rows[i]] = true;
    return true;
}

static bool solve_corner(Solving *solving, int64_t size, Error *error)
{
    WythoffSquare square = square_of(solving, size);
    solving->corner = alloc_zeroed((size_t)(size * size), sizeof *solving->corner);
    solving->corner_size = size;
    solving->visitor = (WythoffVisitor){paint_corner, size};
    int64_t count;
    return wythoff_literal.solve(&square, &solving->visitor, &count, error);
}

static bool matches_corner(const Solving *solving, const WythoffColumn *column, Error *error)
{
    size_t run = 0;
    for (int64_t y = 0; y < solving->corner_size; y++) {
        run += run < column->count && y == column->rows[run] + column->length;
        bool is_p = run < column->count && y >= column->rows[run];
        if (is_p != solving->corner[column->x * solving->corner_size + y])
            return solvers_differ(solving, "outcome", column->x, y, error);
    }
    return true;
}

/* A pair's number counts the pairs of the whole square, kept or not. */
static bool keep_column(Solving *solving, const WythoffColumn *column, Error *error)
{
    int64_t config = solving->summary.config, x = column->x;
    for (size_t i = 0; i < column->count; i++) {
        int64_t first = column->rows[i], end = least(first + column->length, solving->config.size);
        int64_t first_pair = first > x ? first : x;
        for (int64_t y = first; y < least(end, solving->config.kept_size); y++) {
            PairRow pair = {config, solving->pair_count + y - first_pair, x, y};
            if (!write_row(solving, WYTHOFF_POSITIONS, &(PositionRow){config, x, y}, error) ||
                (y >= x && !write_row(solving, WYTHOFF_PAIRS, &pair, error)))
                return false;
            solving->summary.kept++;
        }
        solving->pair_count += end > first_pair ? end - first_pair : 0;
    }
    return true;
}

static bool visit_column(WythoffVisitor *visitor, const WythoffColumn *column, Error *error)
{
    Solving *solving = (Solving *)visitor;
    WythoffSummaryRow *summary = &solving->summary;
    if (solving->is_whole_unit && column->x % 64 == 0)
        fraction_set(solving->task->done, (double)column->x / (double)solving->config.size);
    if (wythoff_has_formula(&solving->config.game) && summary->differs_y < 0) {
        summary->differs_y = formula_compare(&solving->formula, column);
        summary->differs_x = summary->differs_y < 0 ? -1 : column->x;
    }
    return (column->x >= solving->corner_size || matches_corner(solving, column, error)) &&
           (column->x >= solving->config.kept_size || keep_column(solving, column, error));
}

static bool solve_positions(Solving *solving, Error *error)
{
    const WythoffConfig *config = &solving->config;
    WythoffSquare square = square_of(solving, config->size);
    int64_t columns = square.height;
    if (wythoff_has_formula(&config->game))
        formula_start(&solving->formula, &config->game, config->size);
    else if (wythoff_is_plain(&config->game)) /* which counts far faster than it lists */
        columns =
            solving->corner_size > config->kept_size ? solving->corner_size : config->kept_size;
    solving->visitor = (WythoffVisitor){visit_column, least(columns, square.height)};
    return solver_of(solving->task)
        ->solve(&square, &solving->visitor, &solving->summary.count, error);
}

/* NULL on failure. */
static GrundyValue *find_values(const Solving *solving, const WythoffSolver *solver, int64_t size,
                                Error *error)
{
    WythoffSquare square = square_of(solving, size);
    Budget budget = wythoff_budget(&square, error);
    GrundyValue *values = budget_alloc(&budget, (size_t)(square.height * size), sizeof *values);
    square.memory -= budget.used;
    if (values && solver->grundy(&square, values, error))
        return values;
    free(values);
    return NULL;
}

static bool values_match_corner(const Solving *solving, const GrundyValue *values, int64_t side,
                                Error *error)
{
    GrundyValue *literal = find_values(solving, &wythoff_literal, side, error);
    bool ok = literal;
    for (int64_t x = 0; ok && x < square_of(solving, side).height; x++)
        for (int64_t y = 0; ok && y < side; y++)
            if (literal[x * side + y] != values[x * solving->config.grundy_size + y])
                ok = solvers_differ(solving, "Grundy value", x, y, error);
    free(literal);
    return ok;
}

/* A value depends only on smaller heaps, so nothing past the kept corner needs one. */
static bool solve_grundy(const Solving *solving, int64_t corner_size, Error *error)
{
    int64_t size = solving->config.grundy_size;
    GrundyValue *values = find_values(solving, solver_of(solving->task), size, error);
    bool ok = values && (!corner_size || values_match_corner(solving, values, corner_size, error));
    for (int64_t x = 0; ok && x < square_of(solving, size).height; x++)
        for (int64_t y = 0; ok && y < size; y++) {
            GrundyRow row = {solving->summary.config, x, y, values[x * size + y]};
            ok = write_row(solving, WYTHOFF_GRUNDY, &row, error);
        }
    free(values);
    return ok;
}

static WythoffSummaryRow start_summary(const WythoffConfig *config, int64_t number)
{
    const WythoffGame *game = &config->game;
    WythoffSummaryRow row = wythoff_summary_numbers(config, number);
    snprintf(row.game, sizeof row.game, "%s", wythoff_names[game->name]);
    snprintf(row.play, sizeof row.play, "%s", wythoff_plays[game->misere]);
    if (game->move)
        return row;
    snprintf(row.diagonal, sizeof row.diagonal, "%s", wythoff_diagonals[game->restricted]);
    move_set_format(&game->x_moves, row.x_moves);
    move_set_format(&game->y_moves, row.y_moves);
    return row;
}

static bool finish_summary(Solving *solving, Error *error)
{
    WythoffSummaryRow *row = &solving->summary;
    Count *counters = solving->task->counters;
    bool differs = row->differs_y >= 0;
    const char *finding = differs ? "differs" : "agrees";
    snprintf(row->formula, sizeof row->formula, "%s",
             wythoff_has_formula(&solving->config.game) ? finding : "none");
    if (differs && counters[DIFFERS_COUNT]++ == 0) {
        counters[DIFFERS_CONFIG] = row->config;
        counters[DIFFERS_X] = row->differs_x;
        counters[DIFFERS_Y] = row->differs_y;
    }
    return write_row(solving, WYTHOFF_SUMMARY, row, error);
}

bool wythoff_compute_config(const Task *task, int64_t number, const WythoffConfig *config,
                            Error *error)
{
    WythoffCorner corner = task->corner ? wythoff_corner_of(task->setup) : (WythoffCorner){0};
    Solving solving = {.task = task, .config = *config, .summary = start_summary(config, number)};
    solving.is_whole_unit = task->unit && task->unit->words[SWEEP_COUNT] == 1;
    bool ok = (!corner.size || solve_corner(&solving, least(corner.size, config->size), error)) &&
              solve_positions(&solving, error) &&
              (!config->grundy_size ||
               solve_grundy(&solving, least(corner.grundy_size, config->grundy_size), error)) &&
              finish_summary(&solving, error);
    free(solving.corner);
    return ok;
}

bool wythoff_compute(const Task *task, Error *error)
{
    const WythoffSetup *setup = task->setup;
    int64_t first, end;
    if (!sweep_unit_range(&setup->sweep, task->unit, &first, &end, error))
        return false;
    for (int64_t number = first; number < end; number++) {
        WythoffConfig config = wythoff_config_at(setup, number);
        fraction_set(task->done, (double)(number - first) / (double)(end - first));
        if (!wythoff_compute_config(task, number, &config, error))
            return false;
    }
    return true;
}
