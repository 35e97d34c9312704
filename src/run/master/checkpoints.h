/* When a run's finished units are saved. A thread of its own writes and compacts the parts, so that
 * rank 0 goes on serving the ranks meanwhile. Only rank 0's loop calls these. */
#ifndef GAMECENSUS_RUN_MASTER_CHECKPOINTS_H
#define GAMECENSUS_RUN_MASTER_CHECKPOINTS_H

#include "store/writer.h"

typedef struct Checkpoints Checkpoints;

/* Borrows the writer. `every` is in seconds. NULL on failure. */
Checkpoints *checkpoints_start(ResultWriter *writer, double every, Error *error);

/* So many more bytes of rows have come. */
void checkpoints_note_rows(Checkpoints *checkpoints, size_t bytes);

/* Begins a checkpoint if one is due, and never waits. Fails if an earlier one has failed. */
bool checkpoints_keep_up(Checkpoints *checkpoints, Error *error);

/* Whether rows are coming faster than they are saved, so that new units should wait. */
bool checkpoints_are_behind(const Checkpoints *checkpoints);

/* Cuts a compaction short, and saves every accepted unit before it returns. With `finishing`, it
 * spares that where the work at stake is negligible. */
bool checkpoints_flush(Checkpoints *checkpoints, bool finishing, Error *error);

/* After checkpoints_flush, or before any other call. Accepts NULL. */
void checkpoints_end(Checkpoints *checkpoints);

#endif
