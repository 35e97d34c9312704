/* Fields: what an item of `column`, `where`, `sort` or `index` stands for in each row. That is a
 * column of the table, a column of the summary row with the same config, or an expression over the
 * numbers in both. */
#ifndef GAMECENSUS_CLI_OUTPUT_FIELD_H
#define GAMECENSUS_CLI_OUTPUT_FIELD_H

#include <string.h>

#include "base/table.h"
#include "cli/output/printer.h"

typedef enum { IN_TABLE, IN_SUMMARY, COMPUTED, PLACE_COUNT } FieldPlace;

typedef struct {
    const char *name; /* its heading; NULL for no field */
    /* A computed field is always held as an Integer, and is a count if it reads one. */
    ColumnType type;
    FieldPlace place;
    size_t offset, size; /* within that part of a Row */
} Field;

/* The computed part is an array of Integer: the row's number, and then the scope's formulas. */
typedef struct {
    const char *parts[PLACE_COUNT];
} Row;

extern const Field ROW_NUMBER;

typedef struct {
    char *text;
    Expression *expression;
    Field *operands; /* the columns that it reads */
    size_t *places;  /* of each of those among the scope's names */
    size_t operand_count;
} Formula;

/* The names that items may use, and the expressions that were made of them. */
typedef struct {
    const char *table_name;
    Field *columns; /* the table's, and then those of the summary that they do not hide */
    size_t column_count;
    Formula *formulas;
    size_t formula_count;
} Scope;

/* `summary` may be NULL. Both tables must outlive the scope, and the scope its fields. */
void scope_open(Scope *scope, const Table *table, const Table *summary);
void scope_close(Scope *scope);

/* These three fail with STATUS_USAGE. An item is a column, else `row`, else an expression, which
 * joins the scope's formulas. Free a formula after a failure too. */
bool scope_column(const Scope *scope, const char *name, Field *field, Error *error);
bool scope_item(Scope *scope, const char *item, Field *field, Error *error);

/* The expression that an item's field holds the value of, or NULL. */
const Formula *scope_formula(const Scope *scope, Field field);
bool formula_parse(const Scope *scope, const char *text, Formula *formula, Error *error);
void formula_free(Formula *formula);

bool formula_reads(const Formula *formula, FieldPlace place);

/* `values` is room for as many as the scope has columns. Fails with STATUS_FAILED. */
bool formula_evaluate(const Formula *formula, const Row *row, Integer *values, Integer *result,
                      Error *error);

/* No field for a NULL column. */
Field field_of(const Column *column, FieldPlace place);

static inline bool field_same(Field a, Field b)
{
    return a.name && b.name && a.place == b.place && a.offset == b.offset;
}

/* Whether it is held as text, as stored counts are too. */
static inline bool field_is_text(Field field)
{
    return field.place != COMPUTED && field.type != COLUMN_INTEGER;
}

static inline const char *field_bytes(const Row *row, Field field)
{
    return row->parts[field.place] + field.offset;
}

/* Of a field that is not held as text. */
static inline Integer field_integer(const Row *row, Field field)
{
    if (field.place == COMPUTED)
        return *(const Integer *)field_bytes(row, field);
    int64_t value;
    memcpy(&value, field_bytes(row, field), sizeof value);
    return value;
}

/* Any field as text, which lies in the row or in `digits`. */
static inline const char *field_text(const Row *row, Field field, char digits[INTEGER_TEXT_SIZE])
{
    if (field_is_text(field))
        return field_bytes(row, field);
    Integer value = field_integer(row, field);
    return value == (int64_t)value ? integer_text((int64_t)value, digits)
                                   : integer_format(value, digits);
}

/* Writes `field.size` bytes that memcmp puts in the order of the field's values: numbers by size,
 * and text by its bytes. */
void field_sort_key(const Row *row, Field field, char *key);

#endif
