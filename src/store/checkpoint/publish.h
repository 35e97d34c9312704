/* Writing a record's files. Each is durable when the call returns, and on failure nothing has
 * changed. Afterwards the record reads the rows from the new file. */
#ifndef GAMECENSUS_STORE_CHECKPOINT_PUBLISH_H
#define GAMECENSUS_STORE_CHECKPOINT_PUBLISH_H

#include "store/stored_job.h"

/* The partial file, with the job and plan. Never replaces a file. */
bool publish_plan(Record *record, Error *error);

/* A part with all attempts and these finished units, which may be in any order and may repeat. */
bool publish_part(Record *record, const size_t *units, size_t count, Error *error);

/* The finished file in the given state, over the partial one. Sets a complete record's digest. */
bool publish_finished(Record *record, State state, Error *error);

#endif
