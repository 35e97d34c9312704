/* A Wythoff job as a sequence: which tables it fills, what indexes them, how to reach an index. */
#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "games/wythoff/formula.h"
#include "kinds/wythoff/setup.h"

bool wythoff_keeps_table(const Setup *setup, const char *table, Error *error)
{
    const WythoffSetup *wythoff = setup;
    bool lacks_grundy = !strcmp(table, "grundy") && !wythoff->grundy;
    bool lacks_keep = strcmp(table, "summary") != 0 && !wythoff->keep;
    if (!lacks_grundy && !lacks_keep)
        return true;
    return error_set(error, STATUS_USAGE,
                     "the table '%s' is not kept by this job; run it with %s%s%s", table,
                     lacks_grundy ? "'grundy' true" : "", lacks_grundy && lacks_keep ? " and " : "",
                     lacks_keep ? "'keep' all, or above 0" : "");
}

/* The axes are in the order of the summary's parameters. */
static const char *column_of_axis(WythoffAxis axis)
{
    for (const Column *column = wythoff_tables[WYTHOFF_SUMMARY].columns;; column++)
        if ((column->role == IS_PARAMETER || column->role == IS_EXTENT) && axis-- == 0)
            return column->name;
}

const char *wythoff_swept_column(const Setup *setup)
{
    const WythoffSetup *wythoff = setup;
    const char *column = NULL;
    int swept = 0;
    for (WythoffAxis axis = 0; axis < WYTHOFF_AXIS_COUNT; axis++)
        if (ranges_length(&wythoff->axes[axis]) > 1) {
            column = column_of_axis(axis);
            swept++;
        }
    return swept == 1 ? column : NULL;
}

/* The least size whose square holds pairs 0 to `last` of the unbounded game; 0 if none allowed
 * does. The formula only chooses the size: the terms still come from the rules. Unless a game's
 * pairs run out, one column in four holds one, or the first block of columns has them to spare. */
static int64_t size_for_pairs(const WythoffGame *game, int64_t last)
{
    enum { BEYOND = WYTHOFF_MAX_SIZE + 1 };
    FormulaReader formula;
    formula_start(&formula, game, INT64_MAX / 2);
    int64_t wanted = last + 1, size = 0;
    for (int64_t x = 0; wanted && size < BEYOND && x < 4 * last + 8; x++) {
        formula_next_column(&formula);
        for (RowRun run = formula_run(&formula, x); wanted && run.first < formula.size;
             run = formula_run(&formula, run.end)) {
            int64_t taken = run.end - run.first < wanted ? run.end - run.first : wanted;
            wanted -= taken;
            size = run.first + taken > size ? run.first + taken : size;
        }
    }
    return wanted || size >= BEYOND ? 0 : size;
}

/* The least size whose square holds the P-positions with x up to `last`, apart from those of a
 * column that has infinitely many. */
static int64_t size_for_columns(const WythoffGame *game, int64_t last)
{
    FormulaReader formula;
    formula_start(&formula, game, INT64_MAX / 2);
    int64_t size = last + 1;
    for (int64_t x = 0; x <= last && size <= WYTHOFF_MAX_SIZE; x++) {
        formula_next_column(&formula);
        for (size_t i = 0; i < formula.run_count; i++)
            size = formula.runs[i].end > size ? formula.runs[i].end : size;
    }
    return size > WYTHOFF_MAX_SIZE ? 0 : size;
}

/* The same for y. The odd games have y < x only in rows that hold infinitely many. */
static int64_t size_for_rows(const WythoffGame *game, int64_t last)
{
    bool symmetric = game->name == WYTHOFF_ST || game->name == WYTHOFF_MODULAR;
    return symmetric ? size_for_columns(game, last) : last + 1;
}

static bool has_formulas(const WythoffSetup *setup)
{
    return wythoff_axis_max(setup, WYTHOFF_AXIS_GAME) < WYTHOFF_CUSTOM && !setup->terminal &&
           !wythoff_axis_max(setup, WYTHOFF_AXIS_BLOCKS);
}

/* The size that every configuration needs for the `what` numbered `last`. */
static bool reach_by_formula(const WythoffSetup *setup,
                             int64_t (*size_for)(const WythoffGame *, int64_t), const char *what,
                             int64_t last, int64_t *size, Error *error)
{
    *size = 1;
    for (int64_t number = 0; number < setup->sweep.config_count; number++) {
        WythoffConfig config = wythoff_config_at(setup, number);
        int64_t needed = last < WYTHOFF_MAX_SIZE ? size_for(&config.game, last) : 0;
        if (!needed)
            return error_set(error, STATUS_USAGE,
                             "the game has no %s %" PRId64 " within size %d, the limit", what, last,
                             WYTHOFF_MAX_SIZE);
        *size = needed > *size ? needed : *size;
    }
    return true;
}

static bool reach_antidiagonals(int64_t last, int64_t *size, Error *error)
{
    for (*size = 1; *size <= WYTHOFF_MAX_GRUNDY_SIZE; ++*size)
        if (*size * (*size + 1) / 2 > last)
            return true;
    return error_set(error, STATUS_USAGE, "index %" PRId64 " lies past size %d, the limit", last,
                     WYTHOFF_MAX_GRUNDY_SIZE);
}

static bool reach_sweep(const WythoffSetup *setup, const char *index, int64_t last,
                        const char **key, char **value, Error *error)
{
    for (WythoffAxis axis = 0; index && axis < WYTHOFF_AXIS_COUNT; axis++) {
        *key = wythoff_keys[axis].name;
        if (wythoff_keys[axis].type != KEY_INTEGER_LIST || strcmp(*key, index) != 0)
            continue;
        int64_t first = ranges_at(&setup->axes[axis], 0);
        first = first < wythoff_keys[axis].min ? wythoff_keys[axis].min : first;
        if (first > last)
            return error_set(error, STATUS_USAGE, "'%s' begins at %" PRId64 ", after %" PRId64,
                             *key, first, last);
        *value = alloc_printf("%" PRId64 "..%" PRId64, first, last);
        return true;
    }
    return error_set(error, STATUS_USAGE,
                     "there is no index to reach here; print the table 'pairs', or 'grundy' with "
                     "'order' antidiagonals, or sweep a number such as 's', 'p' or 'size'");
}

static bool is(const char *text, const char *word)
{
    return text && strcmp(text, word) == 0;
}

/* The size that the table `pairs` or `positions` needs, or 0 where no formula tells. */
static bool reach_positions(const Job *job, const WythoffSetup *setup, const char *index,
                            int64_t last, int64_t *size, Error *error)
{
    if (is(index, "n") && has_formulas(setup))
        return reach_by_formula(setup, size_for_pairs, "pair", last, size, error);
    if (has_formulas(setup))
        return reach_by_formula(setup, is(index, "y") ? size_for_rows : size_for_columns,
                                "P-position of the heap", last, size, error);
    if (is(index, "n") || wythoff_axis_max(setup, WYTHOFF_AXIS_SIZE) > last)
        *size = 0;
    return !is(index, "n") || job_given(job, "size") ||
           error_set(error, STATUS_USAGE,
                     "no formula says where this game's pairs lie; give 'size' as well");
}

/* Where nothing tells how large a square the index needs, the job's own size stands, and `to` only
 * drops rows. */
static bool reach(const Job *job, const WythoffSetup *setup, const char *table, const char *index,
                  int64_t last, const char **key, char **value, Error *error)
{
    bool of_pairs = is(table, "pairs"), of_positions = is(table, "positions");
    index = of_pairs && !index ? "n" : index;
    bool is_heap = is(index, "x") || is(index, "y");
    int64_t bounded = last < 0 ? 0 : last;
    int64_t size = (bounded < WYTHOFF_MAX_SIZE ? bounded : WYTHOFF_MAX_SIZE) + 1;
    if (is(index, "antidiagonals")) {
        if (!reach_antidiagonals(bounded, &size, error))
            return false;
    } else if (of_pairs ? is(index, "n") || is(index, "a") : of_positions && is_heap) {
        if (!reach_positions(job, setup, index, bounded, &size, error))
            return false;
    } else if (!is_heap && !is(index, "b")) {
        return reach_sweep(setup, index ? index : wythoff_swept_column(setup), last, key, value,
                           error);
    }
    *key = "size";
    *value = size ? alloc_printf("%" PRId64, size) : alloc_printf("%s", job_text(job, "size"));
    return true;
}

bool wythoff_reach(const Job *job, const char *table, const char *index, int64_t last,
                   const char **key, char **value, Error *error)
{
    Job *copy = job_copy(job);
    WythoffSetup *setup = wythoff_prepare(copy, error);
    bool ok = setup && reach(job, setup, table, index, last, key, value, error);
    wythoff_free_setup(setup);
    job_free(copy);
    return ok;
}
