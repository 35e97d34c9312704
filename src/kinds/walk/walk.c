/* The `walk` kind: trapped-knight walks, and sweeps of them. */
#include "base/alloc.h"
#include "kinds/walk/setup.h"

static const Kernel kernels[] = {
    [WALK_KERNEL_PORTABLE] = {"portable", .help = "the fast walker, on sparse tiles"},
    [WALK_KERNEL_REFERENCE] = {"reference", .help = "the rules, played literally"},
};

static const Scheme by_config = {
    .format = SWEEP_UNIT_FORMAT,
    .tables = walk_tables,
    .table_count = WALK_TABLE_COUNT,
    .plan = walk_plan,
    .saves = walk_saves,
    .compute = walk_compute,
};

const Kind walk_kind = {
    .name = "walk",
    .help = "leap to the lowest unvisited square until trapped",
    .keys = walk_keys,
    .key_count = WALK_KEY_COUNT,
    .kernels = kernels,
    .kernel_count = LENGTH_OF(kernels),
    .schemes = (const Scheme *const[]){&by_config, NULL},
    .derived_tables = &walk_unvisited,
    .derived_table_count = 1,
    .prepare = walk_prepare,
    .free_setup = walk_free_setup,
    .keeps_table = walk_keeps_table,
    .swept_column = walk_swept_column,
    .reach = walk_reach,
};
