/* The perft kind. */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/cpu.h"
#include "games/chess/perft/perft.h"
#include "games/chess/reference.h"
#include "kinds/chess/prefix.h"

_Static_assert((int)CHESS_MAX_DEPTH <= (int)PERFT_MAX_DEPTH, "the kernels take any job's depth");

enum { KERNEL_REFERENCE = PERFT_PORTABLE + 1 };

static const Kernel kernels[] = {
    [PERFT_AVX512] = {"avx512", "counts the last move on eight boards at once",
                      .available = cpu_has_avx512},
    [PERFT_AVX2] = {"avx2", "the same on four", .available = cpu_has_avx2},
    [PERFT_PORTABLE] = {"portable", .help = "the same on two, for any CPU"},
    [KERNEL_REFERENCE] = {"reference", .help = "plays out every line by the plain rules"},
};

static const Column counts_columns[] = {
    COLUMN_OF(ChessCountsRow, n, COLUMN_INTEGER, .role = IS_COORDINATE),
    {"nodes", COLUMN_COUNT, offsetof(ChessCountsRow, plays), .size = COUNT_TEXT_SIZE},
};

static const Column divide_columns[] = {
    COLUMN_OF(ChessDivideRow, move, COLUMN_TEXT, .role = IS_COORDINATE),
    {"nodes", COLUMN_COUNT, offsetof(ChessDivideRow, plays), .size = COUNT_TEXT_SIZE},
};

static const Table tables[] = {
    [CHESS_COUNTS] = {.name = "counts",
                      .columns = counts_columns,
                      .column_count = LENGTH_OF(counts_columns),
                      .row_size = offsetof(ChessCountsRow, mates),
                      .value_column = "nodes"},
    [CHESS_DIVIDE] = {.name = "divide",
                      .columns = divide_columns,
                      .column_count = LENGTH_OF(divide_columns),
                      .row_size = offsetof(ChessDivideRow, mates),
                      .value_column = "nodes",
                      .depends_on = "depth"},
};

static const ChessPace pace = {.seconds = 1.2e-8, .merged = 0.6};

static Setup *prepare(Job *job, Error *error)
{
    ChessSetup *setup = alloc_zeroed(1, sizeof *setup);
    if (!chess_setup_read(job, GAME_PERFT, setup, error)) {
        free(setup);
        return NULL;
    }
    chess_prefix_default_split(job, setup, pace);
    return setup;
}

static bool make_plan(const Setup *setup, const Planning *planning, Plan *plan, Error *error)
{
    const double cached_per_second = 3e8, most_useful = 4.0 * (1 << 30); /* bytes */
    if (!chess_prefix_plan(setup, pace, planning, plan, error))
        return false;
    /* A thread's cache outlives its units, so each would like room for the whole job. */
    double bytes = 0;
    for (size_t i = 0; i < plan->unit_count && ((const ChessSetup *)setup)->transpositions; i++)
        bytes += plan->units[i].cost * cached_per_second;
    for (size_t i = 0; i < plan->unit_count; i++)
        plan->units[i].memory += (uint64_t)(bytes < most_useful ? bytes : most_useful);
    return true;
}

static bool count_nodes(const Task *task, const Position *position, int depth, Count nodes[],
                        Count mates[], Error *error)
{
    (void)mates;
    if (task->kernel == KERNEL_REFERENCE)
        return reference_perft(position, depth, task->stop, nodes, error);
    const ChessSetup *setup = task->setup;
    if (!*task->scratch)
        *task->scratch = perft_new(setup->transpositions ? task->memory : 0, error);
    return *task->scratch && perft_count(*task->scratch, (PerftKernel)task->kernel, position, depth,
                                         task->stop, nodes, error);
}

static bool compute(const Task *task, Error *error)
{
    return chess_prefix_compute(task, count_nodes, error);
}

static void free_scratch(void *scratch)
{
    perft_free(scratch);
}

static const Scheme by_prefix = {
    .format = CHESS_PREFIX_FORMAT,
    .tables = tables,
    .table_count = LENGTH_OF(tables),
    .counters = chess_prefix_counters,
    .plan = make_plan,
    .compute = compute,
    .free_scratch = free_scratch,
    .gather = chess_prefix_gather,
};

const Kind perft_kind = {
    .name = "perft",
    .help = "count the sequences of legal moves in chess",
    .keys = chess_keys,
    .key_count = CHESS_KEY_COUNT,
    .kernels = kernels,
    .kernel_count = LENGTH_OF(kernels),
    .schemes = (const Scheme *const[]){&by_prefix, NULL},
    .prepare = prepare,
    .free_setup = free,
    .default_table = chess_default_table,
    .keeps_table = chess_keeps_table,
    .reach = chess_reach,
};
