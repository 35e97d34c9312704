/* The `wythoff` kind: the (s,t)-Wythoff games, and sweeps of them. */
#include <inttypes.h>

#include "base/alloc.h"
#include "kinds/wythoff/setup.h"

static const Kernel kernels[] = {
    [WYTHOFF_KERNEL_PORTABLE] = {"portable", .help = "the fast solver, from the rules alone"},
    [WYTHOFF_KERNEL_REFERENCE] = {"reference", .help = "the definitions, position by position"},
};

static CounterLayout counters(const Setup *setup)
{
    (void)setup;
    return (CounterLayout){{{"differs", DIFFERS_LENGTH}}, 1};
}

static bool verdict(const Setup *setup, const Plan *plan, const Count *all, Error *error)
{
    (void)setup;
    const Count *first = NULL;
    int64_t total = 0;
    for (const Count *unit = all; unit < all + plan->unit_count * DIFFERS_LENGTH;
         unit += DIFFERS_LENGTH) {
        total += (int64_t)unit[DIFFERS_COUNT];
        if (total && !first)
            first = unit;
    }
    return !first ||
           error_set(error, STATUS_MISMATCH,
                     "the solver differs from the formula in config %" PRId64 " at (%" PRId64
                     ", %" PRId64 "); list all such configurations, %" PRId64
                     " in number, with --where formula=differs",
                     (int64_t)first[DIFFERS_CONFIG], (int64_t)first[DIFFERS_X],
                     (int64_t)first[DIFFERS_Y], total);
}

/* The two schemes differ only in their summary's columns. A recheck of corners repeats the fast
 * solver's work as well, and so writes every row. */
#define BY_CONFIG(scheme_tables)                                                                   \
    .tables = (scheme_tables), .table_count = WYTHOFF_TABLE_COUNT, .counters = counters,           \
    .plan = wythoff_plan, .fits = wythoff_fits, .compute = wythoff_compute, .verdict = verdict,    \
    .corner = wythoff_corner

static const Scheme plain = {SWEEP_UNIT_FORMAT, BY_CONFIG(wythoff_plain_tables)};
static const Scheme with_rules = {{"heap-rules-1", {"first", "count"}, 2},
                                  BY_CONFIG(wythoff_tables)};

static const Scheme *choose_scheme(const Setup *setup)
{
    return ((const WythoffSetup *)setup)->plain ? &plain : &with_rules;
}

const Kind wythoff_kind = {
    .name = "wythoff",
    .help = "solve (s,t)-Wythoff games, or any game of two heaps",
    .keys = wythoff_keys,
    .key_count = WYTHOFF_KEY_COUNT,
    .kernels = kernels,
    .kernel_count = LENGTH_OF(kernels),
    .schemes = (const Scheme *const[]){&with_rules, &plain, NULL},
    .choose_scheme = choose_scheme,
    .prepare = wythoff_prepare,
    .free_setup = wythoff_free_setup,
    .keeps_table = wythoff_keeps_table,
    .swept_column = wythoff_swept_column,
    .reach = wythoff_reach,
};
