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
    StoredRows *stored; /* for each table */
} Comparison;

static bool refill(StoredRows *stored, Error *error)
{
    const void *rows = stored->rows;
    bool ok = stored->count || cursor_next(stored->cursor, &rows, &stored->count, error);
    stored->rows = rows;
    return ok;
}

static bool differs(const Table *table, const StoredRows *stored, Error *error)
{
    return error_set(error, STATUS_MISMATCH,
                     "the units do not add up to row %" PRIu64 " of the table '%s'",
                     stored->compared, table->name);
}

static bool compare_rows(RowSink *sink, size_t table, const void *rows, size_t count, Error *error)
{
    const Comparison *comparison = (const Comparison *)sink;
    StoredRows *stored = &comparison->stored[table];
    size_t size = comparison->tables[table].row_size;
    for (size_t i = 0; i < count; i++) {
        if (!refill(stored, error))
            return false;
        if (!stored->count || memcmp(stored->rows, (const char *)rows + i * size, size) != 0)
            return differs(&comparison->tables[table], stored, error);
        stored->rows += size;
        stored->count--;
        stored->compared++;
    }
    return true;
}

bool audit_results(const Workload *workload, const Record *record, Error *error)
{
    const Kind *kind = workload->kind;
    if (!kind->gather)
        return true;
    StoredRows *stored = alloc_zeroed(kind->table_count, sizeof *stored);
    bool ok = true;
    for (size_t i = 0; ok && i < kind->table_count; i++)
        ok = kind->tables[i].from_units || (stored[i].cursor = cursor_open(record, i, error));

    Comparison comparison = {{compare_rows}, kind->tables, stored};
    Plan plan = workload_plan_of(workload, record);
    ok = ok && kind->gather(workload->setup, &plan, record->counters, &comparison.sink, error);
    for (size_t i = 0; i < kind->table_count; i++) {
        if (ok && stored[i].cursor && stored[i].compared != record_row_count(record, i))
            ok = differs(&kind->tables[i], &stored[i], error);
        cursor_close(stored[i].cursor);
    }
    free(stored);
    return ok || error_prefix(error, "%s", record->path);
}
