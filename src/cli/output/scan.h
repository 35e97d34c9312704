/* Passes over rows, one row at a time, in constant memory. */
#ifndef GAMECENSUS_CLI_OUTPUT_SCAN_H
#define GAMECENSUS_CLI_OUTPUT_SCAN_H

#include <string.h>

#include "cli/output/printer.h"
#include "cli/output/view.h"
#include "store/stored_job.h"

/* Where rows lie: in a stored job, or else in memory. */
typedef struct {
    const StoredJob *stored;
    const Job *job; /* the stored one, prepared; needed only for a derived table */
    const void *rows;
    size_t count;
} RowSource;

/* All the rows of one table. */
typedef struct {
    const char *row; /* the current one; NULL at the end */
    const char *end; /* of its batch */
    size_t row_size;
    RowStream *stream;
} Reader;

/* Opens at the first row. `table` is one of the source's, or is derived from them. Close it after a
 * failure too. */
bool reader_open(Reader *reader, const RowSource *source, const Table *table, Error *error);
bool reader_next(Reader *reader, Error *error);
/* Moves forward to the first row whose config is at least `config`. */
bool reader_seek(Reader *reader, const Column *config_column, int64_t config, Error *error);
void reader_close(Reader *reader);

static inline int64_t row_integer(const char *row, const Column *column)
{
    int64_t value;
    memcpy(&value, row + column->offset, sizeof value);
    return value;
}

/* A cell of any type as text, which lies in the row or in `digits`. */
static inline const char *row_text(const char *row, const Column *column,
                                   char digits[INTEGER_TEXT_SIZE])
{
    return column->type == COLUMN_INTEGER ? integer_text(row_integer(row, column), digits)
                                          : row + column->offset;
}

/* The rows of a view that meet its conditions and its `to`, each joined to its summary row. */
typedef struct {
    const View *view;
    Reader rows, summary;
    const Column *config, *summary_config; /* NULL unless the view needs the join */
    bool summary_wanted;                   /* whether the summary row meets the conditions on it */
} Scan;

/* As for a Reader: `rows.row` is NULL at the end. */
bool scan_open(Scan *scan, const RowSource *source, const View *view, Error *error);
bool scan_next(Scan *scan, Error *error);
void scan_close(Scan *scan);

static inline const char *scan_row(const Scan *scan, Field field)
{
    return field.joined ? scan->summary.row : scan->rows.row;
}

static inline int64_t scan_integer(const Scan *scan, Field field)
{
    return row_integer(scan_row(scan, field), field.column);
}

/* The text of a column of text or counts. */
static inline const char *scan_text(const Scan *scan, Field field)
{
    return scan_row(scan, field) + field.column->offset;
}

#endif
