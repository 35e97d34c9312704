/* One file of ours, open for reading: a result, a shard or a part. */
#ifndef GAMECENSUS_STORE_HDF5_OPEN_FILE_H
#define GAMECENSUS_STORE_HDF5_OPEN_FILE_H

#include <errno.h>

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
    Arena arena;
    const char *state, *plan_digest;
    ColumnGroup *column_groups; /* one a table, after open_file_tables */
    TableDigest *table_digests;
    size_t table_count;
    size_t *units; /* of a part, in rising order */
    size_t unit_count;
} OpenFile;

/* Why a file could not be used. With neither, it is not ours to use. */
typedef struct {
    bool damaged;     /* or it is no HDF5 file at all */
    int system_error; /* an errno, or 0 */
} Fault;

/* ESTALE: it was removed from another host. */
static inline bool fault_is_missing(Fault fault)
{
    return fault.system_error == ENOENT || fault.system_error == ESTALE;
}

/* Checks that the file is ours and of a format that we know. NULL on failure. */
OpenFile *open_file_new(const char *path, Fault *fault, Error *error);
void open_file_close(OpenFile *file); /* accepts NULL */

/* The same, but tries again as store/retry.h does, and with a header opens the tables too. */
OpenFile *open_file_patiently(const char *path, const Header *header, Fault *fault, Error *error);

/* Reports a failure that has stuck to the file, if there is one. */
bool open_file_ok(const OpenFile *file, Error *error);

/* Borrows the header. */
bool open_file_tables(OpenFile *file, const Header *header, Error *error);

/* Reads the file's units, and checks their counters' checksums and that they account for its rows.
 * With `deep`, checks their rows too. A wrong checksum is STATUS_MISMATCH. Free the entries
 * whatever happens. */
bool open_file_read_entries(OpenFile *file, const StoredJob *stored, bool deep, Entries *entries,
                            Error *error);

/* Some rows from the start of a span that is not empty, as column_group_read gives them. After a
 * failed read it opens the file anew, and tries again. */
const void *open_file_read(OpenFile *file, size_t table, Span span, size_t *count, Error *error);

/* Holds a table of a complete file against its hash. A difference is STATUS_MISMATCH. */
bool open_file_check_table(OpenFile *file, size_t table, Error *error);

#endif
