#include "cli/output/reader.h"

#include "cli/command.h"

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

bool reader_remark(const RowSource *source, Error *error)
{
    const Kind *kind = job_kind(source->job);
    Opener opener = {{open_stored}, source->stored};
    return !kind->remark || kind->remark(source->job, &opener.tables, cli_notice, error);
}

bool reader_open(Reader *reader, const RowSource *source, const Table *table, Error *error)
{
    *reader = (Reader){.row_size = table->row_size};
    if (table != source->table) {
        Opener opener = {{open_stored}, source->stored};
        const DerivedTable *derived =
            source->job ? kind_derived_table(job_kind(source->job), table->name) : NULL;
        reader->skip = derived ? derived->skip : NULL;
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

void reader_skip(Reader *reader)
{
    if (reader->skip) {
        reader->skip(reader->stream);
        reader->row = reader->end - reader->row_size;
    }
}

void reader_close(Reader *reader)
{
    if (reader->stream)
        reader->stream->close(reader->stream);
}
