/* Reading: all that a file and its parts hold about one job.
 *
 * A reader takes no lock and changes nothing, so it may look at a running job. Every message names
 * the file. Failures are STATUS_USAGE for a file that is missing, not ours, of a newer format or
 * has a foreign part; STATUS_FAILED for damage and I/O; STATUS_MISMATCH where two parts disagree
 * about a unit. HDF5 is not thread-safe: one thread at a time may call the store, except as
 * writer.h says. */
#ifndef GAMECENSUS_STORE_STORED_JOB_H
#define GAMECENSUS_STORE_STORED_JOB_H

#include "store/contents.h"

/* How much stored_open reads. Each checks the structure, the plan's digest and the checksums of
 * the counters that it loads. */
typedef enum {
    READ_FILE,  /* the file alone: all of a finished one, but no finished unit of a partial one */
    READ_PARTS, /* the parts too; a damaged one is passed over with a notice */
    /* Also every row, against the units' checksums and the digest. A damaged part is a failure,
     * and a wrong checksum or digest is STATUS_MISMATCH, naming the unit or table. */
    READ_VERIFY,
} ReadMode;

/* Whether the file begins as HDF5 files do; this tells a result from a job file. */
bool stored_is_hdf5(const char *path);

/* NULL on failure. */
StoredJob *stored_open(const char *path, ReadMode mode, Notice *notice, Error *error);
void stored_close(StoredJob *stored); /* accepts NULL */

/* For a job whose file is gone: the copy of its job and plan that lies among its parts, with no
 * unit done. NULL if there is no part, or no sound copy. */
StoredJob *stored_open_lost(const char *path, Notice *notice);
/* For parts that were written before they had such a copy. If they are those of `planned`: that
 * job and plan, with the tables as the parts have them. Otherwise NULL. */
StoredJob *stored_match_parts(const char *path, const Header *planned);

/* The rows of a table that the stored job holds. `table` indexes header.tables. */
uint64_t stored_row_count(const StoredJob *stored, size_t table);

/* Rows in order, in batches of about a megabyte at most. Several cursors may be open at once;
 * close them before their stored job. */
typedef struct Cursor Cursor;

/* A whole table of a complete stored job; any other is refused with STATUS_USAGE and the cure.
 * The table is first read once and held against the digest, so no wrong row is ever handed out. */
Cursor *cursor_open(const StoredJob *stored, size_t table, Error *error);
/* The rows that one finished unit wrote to a table, in a stored job of any state. They have been
 * checked if the stored job was opened with READ_VERIFY. */
Cursor *cursor_open_unit(const StoredJob *stored, size_t table, size_t unit);
/* The batch stays valid until the next call. *count is 0 at the end. */
bool cursor_next(Cursor *cursor, const void **rows, size_t *count, Error *error);
void cursor_close(Cursor *cursor); /* accepts NULL */

/* As cursor_open, for a reader that knows nothing of the store. */
RowStream *stored_stream(const StoredJob *stored, size_t table, Error *error);

#endif
