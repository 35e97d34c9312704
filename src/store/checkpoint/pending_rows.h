/* Rows that wait for their checkpoint: those of one computation of one unit, or of the gather step.
 * They are spooled to nameless files, which vanish however the process ends. A file's space comes
 * back once it has been retired and the last rows in it are dropped.
 *
 * Any thread may make these calls, one thread to each PendingRows. */
#ifndef GAMECENSUS_STORE_CHECKPOINT_PENDING_ROWS_H
#define GAMECENSUS_STORE_CHECKPOINT_PENDING_ROWS_H

#include "store/header.h"

typedef struct Spool Spool;
typedef struct PendingRows PendingRows;

/* Its files are made beside `path`, and only when there are rows. Borrows the header. */
Spool *spool_new(const char *path, const Header *header);
void spool_free(Spool *spool); /* after its rows */

/* Rows that begin later go to a new file. */
void spool_retire(Spool *spool);

PendingRows *spool_pending_rows(Spool *spool);
RowSink *pending_rows_sink(PendingRows *pending);
void pending_rows_drop(PendingRows *pending); /* accepts NULL */

/* The rows so far, which another thread may pass to pending_rows_copy while more are written. */
PendingRows *pending_rows_snapshot(const PendingRows *pending);
/* Writes a snapshot's rows to the sink, table after table. */
bool pending_rows_copy(const PendingRows *snapshot, RowSink *sink, Error *error);

/* Ends the writing, frees the buffers and gives the checksum of the rows. */
bool pending_rows_end(PendingRows *pending, uint64_t *rows_checksum, Error *error);

uint64_t pending_rows_row_count(const PendingRows *pending, size_t table);

/* Some of the ended rows from `first` on, which hold until the next read from their spool, so one
 * thread at a time may read. Sets *count. NULL on failure. */
const void *pending_rows_read(const PendingRows *pending, size_t table, uint64_t first,
                              size_t *count, Error *error);

#endif
