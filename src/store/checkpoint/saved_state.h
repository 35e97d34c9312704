/* FILE.h5.parts/UNIT.state: the bytes with which an unfinished unit can go on, and its rows so far.
 * Like a part, it is written under a temporary name, synced and renamed, and has a checksum.
 *
 * These calls use no HDF5, and read only what never changes in a StoredJob, except for
 * saved_states_list. So any thread may make them, one thread to each writer or reader. */
#ifndef GAMECENSUS_STORE_CHECKPOINT_SAVED_STATE_H
#define GAMECENSUS_STORE_CHECKPOINT_SAVED_STATE_H

#include "store/checkpoint/pending_rows.h"
#include "store/contents.h"

/* Fills in the job's `headway`, from the states of its unfinished units. Checks no checksum. */
void saved_states_list(StoredJob *stored);

/* Removes the states of those of these units that have one. */
void saved_states_remove(const StoredJob *stored, const size_t *units, size_t count);

typedef struct StateWriter StateWriter;

/* A failure sticks, and is reported by state_writer_publish. */
StateWriter *state_writer_new(const StoredJob *stored);
void state_writer_add(StateWriter *writer, const void *bytes, size_t size);
/* Slow. Adds a snapshot of the rows, and durably replaces the unit's last state. */
bool state_writer_publish(StateWriter *writer, const Headway *headway, const PendingRows *rows,
                          Error *error);
void state_writer_close(StateWriter *writer); /* accepts NULL */

typedef struct StateReader StateReader;

/* Slow. Checks all of a unit's state, and writes its rows to the sink. NULL on failure, which is
 * STATUS_MISMATCH if the state is missing, damaged or another job's, and then the rows are void. */
StateReader *state_reader_open(const StoredJob *stored, size_t unit, RowSink *rows,
                               Headway *headway, Error *error);
uint64_t state_reader_left(const StateReader *reader); /* bytes */
bool state_reader_next(StateReader *reader, void *bytes, size_t size, Error *error);
void state_reader_close(StateReader *reader); /* accepts NULL */

#endif
