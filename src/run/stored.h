/* Between a job and its stored form, which neither kinds/ nor store/ can see both of. */
#ifndef GAMECENSUS_RUN_STORED_H
#define GAMECENSUS_RUN_STORED_H

#include "run/workload.h"

/* A stored job's job as it was stored, not yet prepared. NULL on failure. */
Job *job_from_file(const StoredJob *stored, Error *error);

/* Opens the workload of a stored job's own job and plan. Close it after a failure too. */
bool workload_from_file(const StoredJob *stored, Workload *workload, Error *error);

/* Plans the workload, and describes it in a header that borrows from it. Release the header with
 * header_plan_free, after a failure too. */
bool header_plan(const Workload *workload, Header *header, Error *error);
void header_plan_free(Header *header);

#endif
