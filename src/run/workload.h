/* All that a rank needs to compute a job's units. The master sends it to the workers, so that they
 * read no file and cannot disagree with it. */
#ifndef GAMECENSUS_RUN_WORKLOAD_H
#define GAMECENSUS_RUN_WORKLOAD_H

#include "job/job.h"
#include "run/message.h"
#include "store/stored_job.h"

typedef struct {
    Job *job;
    const Kind *kind;
    const Setup *setup;
    RunOptions options;
    const Scheme *scheme;
    /* The scheme's tables, less the tables and columns that were added after the file was begun. */
    Table tables[SCHEME_MAX_TABLES];
    size_t table_count;
    unsigned unread;   /* a bit for each table whose rows are dropped */
    bool saves_states; /* whether rank 0 keeps the states of units that can save them */
    CounterLayout counters;
    size_t unit_count; /* left to compute; 0 while that is unknown */
    /* 0 for a run. For a recheck, a bit for each value of Assignment.avoid + 1 that will come. */
    unsigned rechecked;
} Workload;

/* A recheck yields no rows, and these counters after the scheme's own. */
enum { RECHECK_ROWS_CHECKSUM, RECHECK_CORNER, RECHECK_COUNTERS };

/* Takes a copy of the job, and the scheme and tables that a header describes. Without a header it
 * takes those of a new file. Close the workload after a failure too. */
bool workload_open(Workload *workload, const Job *job, const Header *header, Error *error);
void workload_close(Workload *workload);

/* Has the scheme's gather step write the workload's tables. */
bool workload_gather(const Workload *workload, const StoredJob *stored, RowSink *rows,
                     Error *error);

Message *workload_encode(const Workload *workload);
bool workload_decode(const Message *message, Workload *workload, Error *error); /* opens it */

size_t workload_counter_count(const Workload *workload);

/* The index of the kernel of that name, or -1. */
int64_t workload_find_kernel(const Workload *workload, const char *name);
/* The kernel that the `kernel` key forces, else the checker of `avoid`, else the fastest on this
 * CPU other than `avoid`. */
bool workload_kernel(const Workload *workload, int64_t avoid, size_t *kernel, Error *error);
/* Whether that kernel rechecks only a corner of each unit; `extent` then says how large. */
enum { EXTENT_TEXT_SIZE = 128 };
bool workload_corner(const Workload *workload, size_t kernel, char extent[EXTENT_TEXT_SIZE]);

/* What one thread keeps between units. Starts zeroed. */
typedef struct {
    void *data;
    size_t kernel; /* which made it */
} Scratch;

/* Whether a unit with that kernel is to be given a Saver. */
bool workload_saves(const Workload *workload, size_t kernel);

/* Gives a task its setup and scratch, and computes it. */
bool workload_compute(const Workload *workload, Scratch *scratch, Task *task, Error *error);
void workload_free_scratch(const Workload *workload, Scratch *scratch);

#endif
