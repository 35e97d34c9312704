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

const char *wythoff_swept_column(const Setup *setup)
{
    const WythoffSetup *wythoff = setup;
    const char *column = NULL;
    int swept = 0;
    for (WythoffAxis axis = 0; axis < WYTHOFF_AXIS_COUNT; axis++)
        if (ranges_length(&wythoff->axes[axis]) > 1) {
            column = wythoff_tables[WYTHOFF_SUMMARY].columns[1 + axis].name;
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
    Formula formula;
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

static bool reach_pairs(const WythoffSetup *setup, int64_t last, int64_t *size, Error *error)
{
    if (wythoff_axis_has(setup, WYTHOFF_AXIS_GAME, WYTHOFF_CUSTOM))
        return error_set(error, STATUS_USAGE,
                         "no formula says where a custom game's pairs lie; give 'size' instead");
    *size = 1;
    for (int64_t number = 0; number < setup->sweep.config_count; number++) {
        WythoffConfig config = wythoff_config_at(setup, number);
        int64_t needed = last < WYTHOFF_MAX_SIZE ? size_for_pairs(&config.game, last) : 0;
        if (!needed)
            return error_set(error, STATUS_USAGE,
                             "the game has no pair %" PRId64 " within size %d, the limit", last,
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
        if (first > last)
            return error_set(error, STATUS_USAGE, "'%s' begins at %" PRId64 ", after %" PRId64,
                             *key, first, last);
        *value = alloc_printf("%" PRId64 "..%" PRId64, first, last);
        return true;
    }
    return error_set(error, STATUS_USAGE,
                     "there is no index to reach here; print the table 'pairs', or 'grundy' with "
                     "'order' antidiagonals, or sweep one of 's', 't', 'k' and 'size'");
}

static bool is(const char *text, const char *word)
{
    return text && strcmp(text, word) == 0;
}

static bool reach(const WythoffSetup *setup, const char *table, const char *index, int64_t last,
                  const char **key, char **value, Error *error)
{
    int64_t size, bounded = last < 0 ? 0 : last;
    if (is(index, "antidiagonals")) {
        if (!reach_antidiagonals(bounded, &size, error))
            return false;
    } else if (is(table, "pairs") && (!index || is(index, "n"))) {
        if (!reach_pairs(setup, bounded, &size, error))
            return false;
    } else if (is(index, "x") || is(index, "y")) {
        size = (bounded < WYTHOFF_MAX_SIZE ? bounded : WYTHOFF_MAX_SIZE) + 1;
    } else {
        return reach_sweep(setup, index ? index : wythoff_swept_column(setup), last, key, value,
                           error);
    }
    *key = "size";
    *value = alloc_printf("%" PRId64, size);
    return true;
}

bool wythoff_reach(const Job *job, const char *table, const char *index, int64_t last,
                   const char **key, char **value, Error *error)
{
    Job *copy = job_copy(job);
    WythoffSetup *setup = wythoff_prepare(copy, error);
    bool ok = setup && reach(setup, table, index, last, key, value, error);
    wythoff_free_setup(setup);
    job_free(copy);
    return ok;
}
