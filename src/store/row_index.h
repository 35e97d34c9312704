/* The inside of a Record: entering units, and finding their rows again.
 *
 * A finished unit's rows lie in a draft or in an open file. The gather step's rows are kept like
 * those of one more unit, numbered after the last. */
#ifndef GAMECENSUS_STORE_ROW_INDEX_H
#define GAMECENSUS_STORE_ROW_INDEX_H

#include "store/checkpoint/pending_rows.h"
#include "store/hdf5/open_file.h"

typedef struct {
    Source *source;
    Draft *draft; /* owned */
} Place;

typedef struct Shelves {
    Pool pool;     /* owns the header and the record's arrays */
    Place *places; /* one a unit */
    Span *spans;   /* unit after unit, one for every table */
    Source **sources;
    size_t source_count;
    bool *checked; /* for each table, whether it has been held against the digest */
} Shelves;

/* A partial record with no unit done, and its own copy of the header. */
Record *record_new(const char *path, const Header *header);

/* Returns its index, adding it unless its id is there. */
int64_t record_add_attempt(Record *record, const Attempt *attempt);

/* Enters a unit, but not where its rows lie. If it is done already, only compares: a difference is
 * STATUS_MISMATCH. */
bool record_enter(Record *record, size_t unit, const Outcome *outcome, const Count *counters,
                  Error *error);

/* Enters the entries of a file, and takes the file, on failure too. */
bool record_enter_file(Record *record, Source *source, const Entries *entries, Error *error);

/* The number under which the gather step's rows are kept. */
static inline size_t record_gather_unit(const Record *record)
{
    return record->header.plan.unit_count;
}

static inline Span *record_spans(const Record *record, size_t unit)
{
    return record->shelves->spans + unit * record->header.table_count;
}

/* Takes a sealed draft as the place of a unit's rows. */
void record_shelve_draft(Record *record, size_t unit, Draft *draft);

/* Takes a file that holds the rows of its `units` in order, and makes it their place. */
void record_shelve_file(Record *record, Source *source);

/* Closes a file that is no longer the place of any unit. */
void record_drop_file(Record *record, Source *source);

/* Some of a unit's rows of a table, from `first`, which is less than their number. They hold until
 * the record is next read. Sets *count. NULL on failure. */
const void *record_read(const Record *record, size_t unit, size_t table, uint64_t first,
                        size_t *count, Error *error);

/* Writes all of a unit's rows to the sink, then fails if they did not match their checksum. */
bool record_pour(const Record *record, size_t unit, RowSink *sink, Error *error);

/* Only `verify` calls a wrong checksum a mismatch; to the others it is damage. Returns false. */
static inline bool error_as_damage(Error *error)
{
    if (error->status == STATUS_MISMATCH)
        error->status = STATUS_FAILED;
    return false;
}

#endif
