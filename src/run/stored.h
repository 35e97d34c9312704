/* From a stored file back to its job, since neither job/ nor store/ can see both. */
#ifndef GAMECENSUS_RUN_STORED_H
#define GAMECENSUS_RUN_STORED_H

#include "run/workload.h"

/* The kind of a file that holds a check of another file (recompute.h), and no job. */
#define CHECK_KIND "verify"

/* The job as it was stored, not yet prepared. NULL on failure. */
Job *job_from_file(const StoredJob *stored, Error *error);

/* Opens the workload of a file's own job and plan. Close it after a failure too. */
bool workload_from_file(const StoredJob *stored, Workload *workload, Error *error);

#endif
