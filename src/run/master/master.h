/* Rank 0's loop: hands out a writer's unfinished units to its own threads and the workers, enters
 * what comes back, and checkpoints. */
#ifndef GAMECENSUS_RUN_MASTER_MASTER_H
#define GAMECENSUS_RUN_MASTER_MASTER_H

#include "run/observer.h"
#include "run/rank/resources.h"
#include "run/rank/stopping.h"
#include "store/writer.h"

/* One unit of a check. */
typedef struct {
    size_t unit;   /* its number in the checked file */
    int64_t avoid; /* the kernel that computed it there, or -1 for one that this release lacks */
} Recheck;

typedef struct {
    Workload *workload;
    Resources resources; /* of rank 0 */
    /* Both are indexed by the writer's unit numbers. */
    const Plan *plan;
    const Recheck *rechecks;     /* NULL for a run */
    const StoredJob *head_start; /* another file whose finished units count, or NULL */
    Deadline deadline;
    const Observer *observer;
} Dispatch;

/* Opens a writer as writer_open does, and computes until
 * every unit is done; the caller finishes and closes it. Otherwise writes a checkpoint and returns
 * NULL, with STATUS_STOPPED for a signal or the deadline. A launch can do this once. */
ResultWriter *master_run(const Dispatch *dispatch, const char *path, const Header *header,
                         Error *error);

#endif
