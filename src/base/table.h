/* Tables of results, described as data so that the runner, the store and the output formats know
 * no game. A row is a C struct with no padding, whose members are the columns in order. */
#ifndef GAMECENSUS_BASE_TABLE_H
#define GAMECENSUS_BASE_TABLE_H

#include <stddef.h>

#include "base/error.h"

typedef enum {
    COLUMN_INTEGER, /* int64_t; -1 where it does not apply */
    COLUMN_TEXT,    /* char[a multiple of 8], ended and padded with NULs */
    COLUMN_COUNT,   /* char[COUNT_TEXT_SIZE], as count_format writes it */
} ColumnType;

/* What a column means to a comparison of two results, and to a join. Roles are not stored. */
typedef enum {
    IS_VALUE,      /* what was found */
    IS_CONFIG,     /* the number of the row's configuration within its own job's sweep */
    IS_PARAMETER,  /* says which configuration that is, in any job */
    IS_EXTENT,     /* a parameter that only says how far a table of points reaches */
    IS_COORDINATE, /* says which row of its configuration this is; rows are sorted by these */
} ColumnRole;

typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): there are few of them */
    const char *name;
    ColumnType type;
    size_t offset, size; /* within the row */
    ColumnRole role;
    /* For a value: a key that changes it and is no parameter, so that it is compared only between
     * jobs that agree on the key. Or NULL. */
    const char *depends_on;
    /* For a parameter that older files lack: the text that all their rows would have. NULL where
     * the older parameters settle it. */
    const char *if_absent;
} Column;

/* COLUMN_OF(Row, member, COLUMN_INTEGER), or with more of the members: `.role = IS_CONFIG`. */
/* clang-format off */
#define COLUMN_OF(Row, member, ...) {.name = #member, .offset = offsetof(Row, member), .size = sizeof(((Row *)0)->member), .type = __VA_ARGS__}
/* clang-format on */

typedef struct {
    const char *name;
    const Column *columns;
    size_t column_count;
    size_t row_size;
    /* True: the units' rows, in unit order. False: written by the gather step. */
    bool from_units;
    /* The column that a b-file prints by default, or NULL. */
    const char *value_column;
    /* A row whose `cut_column` holds `cut_word` was cut short by a limit, and is no term of a
     * sequence. NULL where that cannot happen. */
    const char *cut_column, *cut_word;
    const char *depends_on; /* as for a column, but for all of them */
} Table;

/* The table or column of exactly that name, or the first column with that role. NULL for none. */
const Table *table_named(const Table *tables, size_t count, const char *name);
const Column *column_named(const Table *table, const char *name);
const Column *column_with_role(const Table *table, ColumnRole role);

/* Whether `older` is `table` with none, some or all of its last columns missing. */
bool table_extends(const Table *table, const Table *older);

/* Where rows go. `table` indexes the scheme's tables, and rows of different tables may alternate.
 * The sink copies the rows. Batches of any size will do; large tables want a thousand or so. */
typedef struct RowSink {
    bool (*write)(struct RowSink *sink, size_t table, const void *rows, size_t count, Error *error);
} RowSink;

/* Where rows come from, in order. A batch holds until the next call, and *count is 0 at the end. */
typedef struct RowStream {
    bool (*next)(struct RowStream *stream, const void **rows, size_t *count, Error *error);
    void (*close)(struct RowStream *stream); /* frees it */
    size_t row_size;
} RowStream;

#endif
