#include "cli/output/scan.h"

#include <inttypes.h>

#include "base/word.h"
#include "job/sweep.h"

static bool reader_fill(Reader *reader, Error *error)
{
    const void *rows = NULL;
    size_t count = 0;
    bool read = !reader->stream || reader->stream->next(reader->stream, &rows, &count, error);
    reader->row = read && count ? rows : NULL;
    reader->end = reader->row ? reader->row + count * reader->row_size : NULL;
    return read;
}

typedef struct {
    StoredTables tables;
    const StoredJob *stored;
} Opener;

static RowStream *open_stored(const StoredTables *tables, const char *name, Error *error)
{
    const StoredJob *stored = ((const Opener *)tables)->stored;
    const Table *table = table_named(stored->header.tables, stored->header.table_count, name);
    if (table)
        return stored_stream(stored, (size_t)(table - stored->header.tables), error);
    error_format(error, STATUS_USAGE, "%s is older than the table %s", stored->path, name);
    return NULL;
}

bool reader_open(Reader *reader, const RowSource *source, const Table *table, Error *error)
{
    *reader = (Reader){.row_size = table->row_size};
    if (source->stored) {
        Opener opener = {{open_stored}, source->stored};
        const DerivedTable *derived =
            source->job ? kind_derived_table(job_kind(source->job), table->name) : NULL;
        reader->stream = derived ? derived->open(job_setup(source->job), &opener.tables, error)
                                 : open_stored(&opener.tables, table->name, error);
        return reader->stream && reader_fill(reader, error);
    }
    if (source->count) {
        reader->row = source->rows;
        reader->end = reader->row + source->count * table->row_size;
    }
    return true;
}

bool reader_next(Reader *reader, Error *error)
{
    reader->row += reader->row_size;
    return reader->row != reader->end || reader_fill(reader, error);
}

bool reader_seek(Reader *reader, const Column *config_column, int64_t config, Error *error)
{
    while (reader->row && row_integer(reader->row, config_column) < config)
        if (!reader_next(reader, error))
            return false;
    return true;
}

void reader_close(Reader *reader)
{
    if (reader->stream)
        reader->stream->close(reader->stream);
}

static bool meets(const Scan *scan, const Condition *condition)
{
    if (!condition->text)
        return scan_integer(scan, condition->field) == condition->integer;
    return word_same(scan_text(scan, condition->field), condition->text);
}

static bool meets_one_on(const Scan *scan, const Column *column)
{
    const View *view = scan->view;
    for (size_t i = 0; i < view->condition_count; i++)
        if (view->conditions[i].field.column == column && meets(scan, &view->conditions[i]))
            return true;
    return false;
}

/* Judges the conditions on the summary row, or the others. */
static bool meets_conditions(const Scan *scan, bool joined)
{
    const View *view = scan->view;
    for (size_t i = 0; i < view->condition_count; i++) {
        Field field = view->conditions[i].field;
        if (field.joined == joined && !meets_one_on(scan, field.column))
            return false;
    }
    return true;
}

/* Both tables are in the order of config, so the summary only ever moves forward. */
static bool join(Scan *scan, Error *error)
{
    int64_t config = row_integer(scan->rows.row, scan->config);
    if (scan->summary.row && row_integer(scan->summary.row, scan->summary_config) == config)
        return true;
    if (!reader_seek(&scan->summary, scan->summary_config, config, error))
        return false;
    if (!scan->summary.row || row_integer(scan->summary.row, scan->summary_config) != config)
        return error_set(error, STATUS_FAILED, "the summary has no row for config %" PRId64,
                         config);
    scan->summary_wanted = meets_conditions(scan, true);
    return true;
}

static bool is_wanted(const Scan *scan)
{
    const View *view = scan->view;
    if (view->index.column && (__int128)scan_integer(scan, view->index) + view->shift > view->last)
        return false;
    return scan->summary_wanted && meets_conditions(scan, false);
}

/* Stays at a wanted row, or moves on to the next. */
static bool settle(Scan *scan, Error *error)
{
    while (scan->rows.row) {
        if (scan->config && !join(scan, error))
            return false;
        if (is_wanted(scan))
            break;
        if (!reader_next(&scan->rows, error))
            return false;
    }
    return true;
}

static bool needs_join(const View *view)
{
    bool joined = view->cut.joined || (view->index.column && view->index.joined);
    for (size_t i = 0; i < view->field_count; i++)
        joined |= view->fields[i].joined;
    for (size_t i = 0; i < view->condition_count; i++)
        joined |= view->conditions[i].field.joined;
    return joined;
}

bool scan_open(Scan *scan, const RowSource *source, const View *view, Error *error)
{
    *scan = (Scan){.view = view, .summary_wanted = true};
    if (needs_join(view)) {
        scan->config = column_named(view->table, SWEEP_CONFIG);
        scan->summary_config = column_named(view->summary, SWEEP_CONFIG);
        if (!reader_open(&scan->summary, source, view->summary, error))
            return false;
        scan->summary_wanted = scan->summary.row && meets_conditions(scan, true);
    }
    return reader_open(&scan->rows, source, view->table, error) && settle(scan, error);
}

bool scan_next(Scan *scan, Error *error)
{
    return reader_next(&scan->rows, error) && settle(scan, error);
}

void scan_close(Scan *scan)
{
    reader_close(&scan->rows);
    reader_close(&scan->summary);
}
