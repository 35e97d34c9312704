/* Between a job and its stored form, which neither kinds/ nor store/ can see both of. */
#ifndef GAMECENSUS_RUN_STORED_H
#define GAMECENSUS_RUN_STORED_H

#include "base/pairs.h"
#include "run/workload.h"

/* `kind` and the keys of a record's job. Release with pairs_free. */
Pairs stored_pairs(const Record *record);

/* Opens the workload of a record's own job and plan. Close it after a failure too. */
bool stored_workload(const Record *record, Workload *workload, Error *error);

/* Plans the workload, and describes it in a header that borrows from it. Release the header with
 * stored_header_free, after a failure too. */
bool stored_header(Workload *workload, Header *header, Error *error);
void stored_header_free(Header *header);

#endif
