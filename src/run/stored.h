/* Between a job and its stored form, which neither kinds/ nor store/ can see both of. */
#ifndef GAMECENSUS_RUN_STORED_H
#define GAMECENSUS_RUN_STORED_H

#include "run/workload.h"

/* A record's job as it was stored, not yet prepared. NULL on failure. */
Job *stored_job(const Record *record, Error *error);

/* Opens the workload of a record's own job and plan. Close it after a failure too. */
bool stored_workload(const Record *record, Workload *workload, Error *error);

/* Plans the workload, and describes it in a header that borrows from it. Release the header with
 * stored_header_free, after a failure too. */
bool stored_header(Workload *workload, Header *header, Error *error);
void stored_header_free(Header *header);

#endif
