/* Writing a stored job's files. Each is durable when the call returns, and on failure nothing has
 * changed. Afterwards the stored job reads the rows from the new file. */
#ifndef GAMECENSUS_STORE_CHECKPOINT_PUBLISH_H
#define GAMECENSUS_STORE_CHECKPOINT_PUBLISH_H

#include "store/contents.h"

/* The partial file, with the job and plan. Never replaces a file. */
bool publish_plan(StoredJob *stored, Error *error);

/* A part with all attempts and these finished units, which may be in any order and may repeat.
 * Gives up if `stop`, which may be NULL, rises. */
bool publish_part(StoredJob *stored, const size_t *units, size_t count, const StopFlag *stop,
                  Error *error);

/* The finished file in the given state, over the partial one. Sets a complete stored job's digest.
 */
bool publish_finished(StoredJob *stored, State state, Error *error);

#endif
