#include <string.h>

#include "store/row_index.h"
#include "store/stored_job.h"

struct Cursor {
    RowStream stream; /* first, so that the stream leads to its cursor */
    const StoredJob *stored;
    size_t table;
    size_t end;      /* the unit after its last */
    size_t unit;     /* where it stands */
    uint64_t before; /* its rows in earlier units */
    uint64_t row;    /* the next, which may lie in a later unit */
    char *batch;
    size_t capacity; /* in rows */
};

static Cursor *cursor_new(const StoredJob *stored, size_t table, size_t unit, size_t end,
                          uint64_t row_count)
{
    const Table *layout = &stored->header.tables[table];
    size_t capacity =
        row_count < column_group_block_rows(layout) ? row_count : column_group_block_rows(layout);
    Cursor *cursor = alloc_zeroed(1, sizeof *cursor);
    *cursor = (Cursor){.stored = stored, .table = table, .unit = unit, .end = end};
    cursor->batch = alloc_resize(NULL, capacity, layout->row_size);
    cursor->capacity = capacity;
    return cursor;
}

static bool check_complete(const StoredJob *stored, Error *error)
{
    if (stored->state == STATE_SHARD)
        return error_set(error, STATUS_USAGE,
                         "%s is one shard of a job, and has no results of its own; join the shards "
                         "with 'gamecensus merge'",
                         stored->path);
    if (stored->state == STATE_PARTIAL)
        return error_set(error, STATUS_USAGE,
                         "%s is not finished, and has no results yet; continue it with "
                         "'gamecensus run'",
                         stored->path);
    return true;
}

static bool check_table(const StoredJob *stored, size_t table, Error *error)
{
    RowIndex *row_index = stored->row_index;
    OpenFile *file = row_index->places[stored_gather_unit(stored)].file;
    if (file && !row_index->checked[table] && !open_file_check_table(file, table, error))
        return error_as_damage(error);
    return row_index->checked[table] = true;
}

Cursor *cursor_open(const StoredJob *stored, size_t table, Error *error)
{
    if (!check_complete(stored, error) || !check_table(stored, table, error))
        return NULL;
    return cursor_new(stored, table, 0, stored_gather_unit(stored) + 1,
                      stored_row_count(stored, table));
}

Cursor *cursor_open_unit(const StoredJob *stored, size_t table, size_t unit)
{
    return cursor_new(stored, table, unit, unit + 1, stored_spans(stored, unit)[table].count);
}

static uint64_t rows_of(const Cursor *cursor, size_t unit)
{
    return stored_spans(cursor->stored, unit)[cursor->table].count;
}

/* Moves on to the unit that holds the next row. False at the end. */
static bool find_unit(Cursor *cursor)
{
    while (cursor->unit < cursor->end &&
           cursor->row - cursor->before >= rows_of(cursor, cursor->unit))
        cursor->before += rows_of(cursor, cursor->unit++);
    return cursor->unit < cursor->end;
}

bool cursor_next(Cursor *cursor, const void **rows, size_t *count, Error *error)
{
    size_t row_size = cursor->stored->header.tables[cursor->table].row_size;
    *rows = cursor->batch;
    *count = 0;
    if (!find_unit(cursor))
        return true;
    /* A batch ends where a block does, so that it touches only one block of a file. */
    size_t room = cursor->capacity - cursor->row % cursor->capacity;
    do {
        size_t found;
        const void *some = stored_read(cursor->stored, cursor->unit, cursor->table,
                                       cursor->row - cursor->before, &found, error);
        if (!some)
            return false;
        size_t taken = found < room - *count ? found : room - *count;
        memcpy(cursor->batch + *count * row_size, some, taken * row_size);
        *count += taken;
        cursor->row += taken;
    } while (*count < room && find_unit(cursor));
    return true;
}

void cursor_close(Cursor *cursor)
{
    if (cursor)
        free(cursor->batch);
    free(cursor);
}

static bool stream_next(RowStream *stream, const void **rows, size_t *count, Error *error)
{
    return cursor_next((Cursor *)stream, rows, count, error);
}

static void stream_close(RowStream *stream)
{
    cursor_close((Cursor *)stream);
}

RowStream *stored_stream(const StoredJob *stored, size_t table, Error *error)
{
    Cursor *cursor = cursor_open(stored, table, error);
    if (!cursor)
        return NULL;
    cursor->stream = (RowStream){stream_next, stream_close, stored->header.tables[table].row_size};
    return &cursor->stream;
}
