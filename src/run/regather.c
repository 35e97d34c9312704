#include "run/regather.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

typedef struct {
    Cursor *cursor;
    const char *rows; /* the rest of its batch */
    size_t count;
    uint64_t compared;
} StoredRows;

typedef struct {
    RowSink sink; /* first, so that the sink leads to the comparison */
    const Table *tables;
    StoredRows *kept; /* for each table */
} Comparison;

static bool refill(StoredRows *kept, Error *error)
{
    const void *rows = kept->rows;
    bool ok = kept->count || cursor_next(kept->cursor, &rows, &kept->count, error);
    kept->rows = rows;
    return ok;
}

static bool differs(const Table *table, const StoredRows *kept, Error *error)
{
    return error_set(error, STATUS_MISMATCH,
                     "the units do not add up to row %" PRIu64 " of the table '%s'", kept->compared,
                     table->name);
}

static bool compare_rows(RowSink *sink, size_t table, const void *rows, size_t count, Error *error)
{
    const Comparison *comparison = (const Comparison *)sink;
    StoredRows *kept = &comparison->kept[table];
    size_t size = comparison->tables[table].row_size;
    for (size_t i = 0; i < count; i++) {
        if (!refill(kept, error))
            return false;
        if (!kept->count || memcmp(kept->rows, (const char *)rows + i * size, size) != 0)
            return differs(&comparison->tables[table], kept, error);
        kept->rows += size;
        kept->count--;
        kept->compared++;
    }
    return true;
}

bool regather_and_compare(const Workload *workload, const StoredJob *stored, Error *error)
{
    StoredRows *kept = alloc_zeroed(workload->table_count, sizeof *kept);
    bool ok = true;
    for (size_t i = 0; ok && i < workload->table_count; i++)
        ok = workload->tables[i].from_units || (kept[i].cursor = cursor_open(stored, i, error));

    Comparison comparison = {{compare_rows}, workload->tables, kept};
    ok = ok && workload_gather(workload, stored, &comparison.sink, error);
    for (size_t i = 0; i < workload->table_count; i++) {
        if (ok && kept[i].cursor && kept[i].compared != stored_row_count(stored, i))
            ok = differs(&workload->tables[i], &kept[i], error);
        cursor_close(kept[i].cursor);
    }
    free(kept);
    return ok || error_prefix(error, "%s", stored->path);
}
