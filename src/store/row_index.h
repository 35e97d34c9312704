/* The inside of a StoredJob: entering units, and finding their rows again.
 *
 * A finished unit's rows are pending, or lie in an open file. The gather step's rows are kept like
 * those of one more unit, numbered after the last. */
#ifndef GAMECENSUS_STORE_ROW_INDEX_H
#define GAMECENSUS_STORE_ROW_INDEX_H

#include "store/checkpoint/pending_rows.h"
#include "store/hdf5/open_file.h"

typedef struct {
    OpenFile *file;
    PendingRows *pending; /* owned */
} Place;

typedef struct RowIndex {
    Arena arena;   /* owns the header and the stored job's arrays */
    Place *places; /* one a unit */
    Span *spans;   /* unit after unit, one for every table */
    OpenFile **files;
    size_t file_count;
    bool *checked; /* for each table, whether it has been held against the digest */
} RowIndex;

/* A partial stored job with no unit done, and its own copy of the header. */
StoredJob *stored_new(const char *path, const Header *header);
void stored_free(StoredJob *stored); /* accepts NULL */

/* Returns its index, adding it unless its id is there. */
int64_t stored_add_attempt(StoredJob *stored, const Attempt *attempt);

/* Enters a unit, but not where its rows lie. If it is done already, only compares: a difference is
 * STATUS_MISMATCH. */
bool stored_enter(StoredJob *stored, size_t unit, const Outcome *outcome, const Count *counters,
                  Error *error);

/* Enters the entries of a file, and takes the file, on failure too. */
bool stored_enter_file(StoredJob *stored, OpenFile *file, const Entries *entries, Error *error);

/* The number under which the gather step's rows are kept. */
static inline size_t stored_gather_unit(const StoredJob *stored)
{
    return stored->header.plan.unit_count;
}

static inline Span *stored_spans(const StoredJob *stored, size_t unit)
{
    return stored->row_index->spans + unit * stored->header.table_count;
}

uint64_t stored_count_rows(const StoredJob *stored, size_t table);

/* Takes ended pending rows as the place of a unit's rows. */
void stored_place_pending(StoredJob *stored, size_t unit, PendingRows *pending);

/* Takes a file that holds the rows of its `units` in order, and makes it their place. */
void stored_place_file(StoredJob *stored, OpenFile *file);

/* Closes a file that is no longer the place of any unit. */
void stored_drop_file(StoredJob *stored, OpenFile *file);

/* Some of a unit's rows of a table, from `first`, which is less than their number. They hold until
 * the stored job is next read. Sets *count. NULL on failure. */
const void *stored_read(const StoredJob *stored, size_t unit, size_t table, uint64_t first,
                        size_t *count, Error *error);

/* Writes all of a unit's rows to the sink, then fails if they did not match their checksum. */
bool stored_copy_rows(const StoredJob *stored, size_t unit, RowSink *sink, Error *error);

/* Only `verify` calls a wrong checksum a mismatch; to the others it is damage. Returns false. */
static inline bool error_as_damage(Error *error)
{
    if (error->status == STATUS_MISMATCH)
        error->status = STATUS_FAILED;
    return false;
}

#endif
