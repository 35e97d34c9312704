#include "store/checksum.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "store/hash.h"

struct RowsChecksum {
    RowSink sink;
    const Table *tables;
    size_t table_count;
    Hash *hashes[]; /* NULL for a table that units do not write */
};

static bool add_rows(RowSink *sink, size_t table, const void *rows, size_t count, Error *error)
{
    (void)error;
    RowsChecksum *checksum = (RowsChecksum *)sink;
    if (checksum->hashes[table])
        hash_add(checksum->hashes[table], rows, count * checksum->tables[table].row_size);
    return true;
}

RowsChecksum *rows_checksum_new(const Table *tables, size_t table_count)
{
    RowsChecksum *checksum = alloc_zeroed(1, sizeof *checksum + table_count * sizeof(Hash *));
    checksum->sink.write = add_rows;
    checksum->tables = tables;
    checksum->table_count = table_count;
    for (size_t t = 0; t < table_count; t++)
        if (tables[t].from_units)
            checksum->hashes[t] = hash_new();
    return checksum;
}

RowSink *rows_checksum_sink(RowsChecksum *checksum)
{
    return &checksum->sink;
}

uint64_t rows_checksum_end(RowsChecksum *checksum)
{
    Hash *all = hash_new();
    for (size_t t = 0; t < checksum->table_count; t++)
        if (checksum->hashes[t])
            hash_end_into(checksum->hashes[t], all);
    free(checksum);
    return hash_end_checksum(all);
}
