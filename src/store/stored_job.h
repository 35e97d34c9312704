/* Reading: all that a file and its parts hold about one job.
 *
 * A reader takes no lock and changes nothing, so it may look at a running job. Every message names
 * the file. Failures are STATUS_USAGE for a file that is missing, not ours, of a newer format or
 * has a foreign part; STATUS_FAILED for damage and I/O; STATUS_MISMATCH where two parts disagree
 * about a unit. HDF5 is not thread-safe: one thread at a time may call the store, except as
 * writer.h says. */
#ifndef GAMECENSUS_STORE_STORED_JOB_H
#define GAMECENSUS_STORE_STORED_JOB_H

#include "base/count.h"
#include "store/header.h"

typedef enum { STATE_PARTIAL, STATE_SHARD, STATE_COMPLETE } State;

/* One start of the job. Texts end in a NUL; `slurm_job` is empty outside Slurm. */
typedef struct {
    char time[24]; /* as 2026-01-31T23:59:59Z; set by the store */
    char version[32], commit[48], cpu[96];
    int64_t ranks, threads; /* threads in each rank */
    char slurm_job[32];
    int64_t id; /* random; set by the store */
} Attempt;

extern const Table attempts_table; /* whose rows are Attempts */

/* How a unit was computed. */
typedef struct {
    uint64_t checksum;      /* of its number, counters and rows */
    uint64_t rows_checksum; /* of its rows alone */
    double seconds;
    int64_t attempt; /* an index into the attempts; -1 while the unit is not done */
    int64_t rank;
    char kernel[16];
} Outcome;

/* Read-only to callers. It owns all that it points to. */
typedef struct {
    char *path; /* NULL for the stored job of a run without a file */
    State state;
    Header header;
    char plan_digest[DIGEST_TEXT_SIZE];
    char digest[DIGEST_TEXT_SIZE]; /* empty unless a complete file was read */
    size_t wanted_count;           /* units of this file's shard, or all */
    size_t done_count;
    Outcome *outcomes;     /* one for each unit of the plan */
    Count *counters;       /* unit after unit, as a kind's gather takes them; 0 until done */
    size_t counter_length; /* of one unit */
    Attempt *attempts;     /* oldest first */
    size_t attempt_count;
    struct RowIndex *row_index; /* where the rows lie; the store's own */
} StoredJob;

/* How much stored_open reads. Each checks the structure, the plan's digest and the checksums of
 * the counters that it loads. */
typedef enum {
    READ_FILE,  /* the file alone: all of a finished one, but no finished unit of a partial one */
    READ_PARTS, /* the parts too; a damaged one is passed over with a notice */
    /* Also every row, against the units' checksums and the digest. A damaged part is a failure,
     * and a wrong checksum or digest is STATUS_MISMATCH, naming the unit or table. */
    READ_VERIFY,
} ReadMode;

/* Takes a warning for the user: one line with no newline. May be NULL wherever it is asked for. */
typedef void Notice(const char *message);

/* Whether the file begins as HDF5 files do; this tells a result from a job file. */
bool stored_is_hdf5(const char *path);

/* NULL on failure. */
StoredJob *stored_open(const char *path, ReadMode mode, Notice *notice, Error *error);
void stored_close(StoredJob *stored); /* accepts NULL */

/* "partial", "shard" or "complete". */
const char *state_name(State state);

static inline bool stored_done(const StoredJob *stored, size_t unit)
{
    return stored->outcomes[unit].attempt >= 0;
}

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
