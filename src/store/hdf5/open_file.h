/* One file of ours, open for reading: a result, a shard or a part. */
#ifndef GAMECENSUS_STORE_HDF5_OPEN_FILE_H
#define GAMECENSUS_STORE_HDF5_OPEN_FILE_H

#include "store/hash.h"
#include "store/hdf5/column_group.h"
#include "store/hdf5/layout.h"

/* Rows of a table within a file. */
typedef struct {
    uint64_t first, count;
} Span;

typedef struct {
    const char *path;
    Hdf hdf;
    Pool pool;
    const char *state, *plan_digest;
    Grid *grids; /* one a table, after source_open_tables */
    Seal *seals;
    size_t table_count;
    size_t *units; /* of a part, in rising order */
    size_t unit_count;
} Source;

/* Why a file could not be used. */
typedef enum {
    FAULT_OTHER, /* it is not ours to use, or the system refused */
    FAULT_MISSING,
    FAULT_DAMAGED, /* or it is no HDF5 file at all */
} Fault;

/* Checks that the file is ours and of a format that we know. NULL on failure. */
Source *source_open(const char *path, Fault *fault, Error *error);
void source_close(Source *source); /* accepts NULL */

/* Reports a failure that has stuck to the file, if there is one. */
bool source_sound(const Source *source, Error *error);

/* Borrows the header. */
bool source_open_tables(Source *source, const Header *header, Error *error);

/* Reads the file's units, and checks their counters' checksums and that they account for its rows.
 * With `deep`, checks their rows too. A wrong checksum is STATUS_MISMATCH. Free the entries
 * whatever happens. */
bool source_read_entries(Source *source, const Record *record, bool deep, Entries *entries,
                         Error *error);

/* Some rows from the start of a span that is not empty, as grid_read gives them. */
const void *source_read(Source *source, size_t table, Span span, size_t *count, Error *error);

/* Holds a table of a complete file against its hash. A difference is STATUS_MISMATCH. */
bool source_check_table(Source *source, size_t table, Error *error);

#endif
