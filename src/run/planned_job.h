/* A job with its plan. A stored plan is the authority, so only a job that has none is planned.
 *
 *     planned_find     quick; looks for a stored plan, and opens the workload
 *     planned_cut      may be slow; plans the job, unless a plan was found
 *     planned_close    after a failure too
 */
#ifndef GAMECENSUS_RUN_PLANNED_JOB_H
#define GAMECENSUS_RUN_PLANNED_JOB_H

#include "run/observer.h"
#include "run/rank/stopping.h"
#include "run/workload.h"

typedef struct {
    Workload workload;
    Header header; /* for the job's own file; it has no units before planned_cut */

    /* The stored job whose plan it takes, or NULL. */
    StoredJob *stored;
    enum {
        PLAN_NEW,
        PLAN_OF_FILE,   /* the job's own */
        PLAN_OF_PARTS,  /* the job's own file is gone */
        PLAN_OF_SOURCE, /* the file that the job was read from, with its parts */
    } origin;

    Plan fresh;
    Attribute *keys;
} PlannedJob;

/* `path` is the job's own file, which need not exist, or NULL. It lends the job its adopted, output
 * and sequence keys, and another job's file is refused with STATUS_USAGE. Failing that, with
 * `from_source`, the file that the job was read from gives the plan, if it is still that job or a
 * shard of it. */
bool planned_find(PlannedJob *planned, Job *job, const char *path, bool from_source, Notice *notice,
                  Error *error);

/* Shows its progress to the observer, and gives up with STATUS_STOPPED at a signal that is being
 * caught or at the deadline. Either pointer may be NULL. */
bool planned_cut(PlannedJob *planned, const char *path, const Deadline *deadline,
                 const Observer *observer, Error *error);

void planned_close(PlannedJob *planned);

#endif
