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

typedef struct {
    const char *name;
    ColumnType type;
    size_t offset, size; /* within the row */
} Column;

/* clang-format off */
#define COLUMN_OF(Row, member, type) {#member, type, offsetof(Row, member), sizeof(((Row *)0)->member)}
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
} Table;

/* Where rows go. `table` indexes the kind's tables, and rows of different tables may alternate.
 * The sink copies the rows. Batches of any size will do; large tables want a thousand or so. */
typedef struct RowSink {
    bool (*write)(struct RowSink *sink, size_t table, const void *rows, size_t count, Error *error);
} RowSink;

#endif
