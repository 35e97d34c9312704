/* A kind of job: the one adapter through which the runner, the store and the commands reach a game.
 *
 * `prepare` turns a job into a Setup, the kind's own parsed form, which the other calls only read
 * and so may share between threads. No call here prints, does I/O or is collective. */
#ifndef GAMECENSUS_JOB_KIND_H
#define GAMECENSUS_JOB_KIND_H

#include "base/count.h"
#include "base/plan.h"
#include "base/stop.h"
#include "base/table.h"
#include "job/job.h"

typedef void Setup;

/* One way to compute a kind's units. All give the same counters and rows. */
typedef struct {
    const char *name;
    const char *help;
    bool (*available)(void); /* on this CPU; NULL for always */
    const char *checker;     /* the kernel that rechecks its units; NULL for the fastest other */
} Kernel;

/* One unit to compute, and the means to do it. */
typedef struct {
    const Setup *setup;
    const Scheme *scheme;
    const Unit *unit;
    size_t kernel;   /* index into the kind's kernels; available on this CPU */
    uint64_t memory; /* this thread's share of the `memory` key, scratch included */
    const StopFlag *stop;
    /* Kept by the thread from one unit of a run to the next, for tables that are dear to allocate.
     * NULL at first; the runner passes it to `free_scratch` at the end. */
    void **scratch;
    bool corner;     /* recheck only the corner: see Kind */
    Count *counters; /* zeroed, as many as `counters` lays out */
    RowSink *rows;
} Task;

struct Kind {
    const char *name;
    const char *help;
    const Key *keys;
    size_t key_count;
    const Table *tables;
    size_t table_count;
    const Kernel *kernels; /* fastest first; `auto` is the first available */
    size_t kernel_count;
    const Scheme *schemes; /* every scheme that `compute` understands */
    size_t scheme_count;

    /* Checks the keys against each other, and fills in the defaults that depend on others. Quick.
     * The Setup does not point into the job. NULL on failure, with STATUS_USAGE. */
    Setup *(*prepare)(Job *job, Error *error);
    void (*free_setup)(Setup *setup);

    /* Optional. Refuses with STATUS_USAGE, before any work, a job that is known not to fit in
     * `memory` bytes with this kernel. Otherwise sets the least that one thread needs, so that the
     * runner can start fewer threads. */
    bool (*fits)(const Setup *setup, size_t kernel, uint64_t memory, uint64_t *least, Error *error);

    /* Fills an empty plan with one unit or more; `wanted` is the `units` key, or 0. */
    bool (*plan)(const Setup *setup, int64_t wanted, Plan *plan, Error *error);

    /* Optional: a kind without it has no counters. */
    CounterLayout (*counters)(const Setup *setup);

    /* A pure function of the job and the unit's definition. On any failure, STATUS_STOPPED
     * included, the runner drops what it wrote. */
    bool (*compute)(const Task *task, Error *error);
    void (*free_scratch)(void *scratch); /* optional */

    /* Optional. Takes every unit's counters, unit after unit, and writes the tables that are not
     * `from_units`. On failure no result is stored: STATUS_MISMATCH says the counters are
     * inconsistent. */
    bool (*gather)(const Setup *setup, const Plan *plan, const Count *counters, RowSink *rows,
                   Error *error);

    /* Optional. Judges the same counters once the result is stored, and whenever it is printed by
     * a run or verified: STATUS_MISMATCH reports a finding that the result itself records. */
    bool (*verdict)(const Setup *setup, const Plan *plan, const Count *counters, Error *error);

    /* Optional pair, for `verify` where a kernel would take too long over whole units. Then
     * `corner` returns true and says in words how much is rechecked. With Task.corner, `compute`
     * writes just the rows that `in_corner` accepts, its counters are ignored, and it fails with
     * STATUS_MISMATCH if its own comparisons differ. */
    bool (*corner)(const Setup *setup, size_t kernel, char *extent, size_t extent_size);
    bool (*in_corner)(const Setup *setup, size_t kernel, size_t table, const void *row);

    /* Optional: without it the first table is the default. */
    size_t (*default_table)(const Setup *setup);
    /* Optional. Whether the job fills a table; if not, the error names the key that would. */
    bool (*keeps_table)(const Setup *setup, size_t table, Error *error);
    /* Optional. The name of the one summary column that the job sweeps; NULL for none or several.
     */
    const char *(*swept_column)(const Setup *setup);

    /* For the `to` key; called before `prepare`. Names the key that bounds column `index` of a
     * table, and gives a value for it (to be freed) with which that column reaches `last`. `index`
     * is NULL for the default: `n` where the table has it, else the swept column. `table` is NULL
     * for the default. With `order: antidiagonals`, `index` is "antidiagonals". */
    bool (*reach)(const Job *job, const char *table, const char *index, int64_t last,
                  const char **key, char **value, Error *error);
};

/* Every kind, ended by NULL. */
extern const Kind *const kinds[];

#endif
