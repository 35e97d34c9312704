/* Passes over all the rows of a table, one at a time, in constant memory. */
#ifndef GAMECENSUS_CLI_OUTPUT_READER_H
#define GAMECENSUS_CLI_OUTPUT_READER_H

#include <string.h>

#include "cli/output/printer.h"
#include "job/job.h"
#include "store/stored_job.h"

/* Where rows lie: in a stored job, or in memory. */
typedef struct {
    const StoredJob *stored;
    const Job *job;     /* the stored one, prepared; needed only for a derived table */
    const Table *table; /* the one in memory, or NULL */
    const void *rows;
    size_t count;
} RowSource;

/* All the rows of one table. */
typedef struct {
    const char *row; /* the current one; NULL at the end */
    const char *end; /* of its batch */
    size_t row_size;
    RowStream *stream;
    void (*skip)(RowStream *stream);
} Reader;

/* Opens at the first row. `table` is one of the source's, or is derived from them. Close it after a
 * failure too. */
bool reader_open(Reader *reader, const RowSource *source, const Table *table, Error *error);
bool reader_next(Reader *reader, Error *error);
/* Moves forward to the first row whose config is at least `config`. */
bool reader_seek(Reader *reader, const Column *config_column, int64_t config, Error *error);
/* Says that no more rows of the current row's config are wanted. Some may still come. */
void reader_skip(Reader *reader);
void reader_close(Reader *reader);

/* Has the job's kind make its remarks on the stored tables, on standard error. */
bool reader_remark(const RowSource *source, Error *error);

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

#endif
