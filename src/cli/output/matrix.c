#include "cli/output/matrix.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { MAX_COLUMNS = 100000 };

typedef struct {
    char *key, *heading;
} MatrixColumn;

struct Matrix {
    Field line, column, value;
    char *corner;
    MatrixColumn *columns; /* in the order of their keys */
    size_t column_count;
    char *keys, *earlier_keys; /* of a row and the one before it: its line's, then its column's */
    char *texts;               /* of the current line's cells */
    size_t text_size;
};

static void take_keys(Matrix *matrix, const Row *row)
{
    char *spare = matrix->earlier_keys;
    matrix->earlier_keys = matrix->keys;
    matrix->keys = spare;
    field_sort_key(row, matrix->line, matrix->keys);
    field_sort_key(row, matrix->column, matrix->keys + matrix->line.size);
}

/* Sets *place to where the latest row's column is, or belongs. Returns whether it is there. */
static bool find_column(const Matrix *matrix, size_t *place)
{
    size_t end = matrix->column_count;
    for (*place = 0; *place < end;) {
        size_t middle = (*place + end) / 2;
        int order = memcmp(matrix->columns[middle].key, matrix->keys + matrix->line.size,
                           matrix->column.size);
        if (!order) {
            *place = middle;
            return true;
        }
        if (order < 0)
            *place = middle + 1;
        else
            end = middle;
    }
    return false;
}

static bool note_column(Matrix *matrix, const Row *row, Error *error)
{
    size_t place, size = matrix->column.size;
    char digits[INTEGER_TEXT_SIZE];
    if (find_column(matrix, &place))
        return true;
    if (matrix->column_count == MAX_COLUMNS)
        return error_set(
            error, STATUS_USAGE,
            "the matrix has more columns than the limit of %d; choose some with --where",
            MAX_COLUMNS);
    MatrixColumn *at = &matrix->columns[place];
    memmove(at + 1, at, (matrix->column_count++ - place) * sizeof *at);
    at->key = memcpy(alloc_zeroed(size, 1), matrix->keys + matrix->line.size, size);
    at->heading = alloc_printf("%s", field_text(row, matrix->column, digits));
    return true;
}

static bool refuse_second_value(const Matrix *matrix, const Row *row, Error *error)
{
    char line[INTEGER_TEXT_SIZE], column[INTEGER_TEXT_SIZE];
    return error_set(error, STATUS_USAGE,
                     "the rows make more than one matrix, and a second begins at %s = %s, %s = %s; "
                     "pick one with --where",
                     matrix->line.name, field_text(row, matrix->line, line), matrix->column.name,
                     field_text(row, matrix->column, column));
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

Matrix *matrix_survey(Scan *scan, size_t *width, Error *error)
{
    const Field *fields = scan->view->fields;
    size_t keys_size = fields[0].size + fields[1].size;
    Matrix *matrix = alloc_zeroed(1, sizeof *matrix);
    *matrix = (Matrix){
        .line = fields[0],
        .column = fields[1],
        .value = fields[2],
        .corner = alloc_printf("%s\\%s", fields[0].name, fields[1].name),
        .columns = alloc_zeroed(MAX_COLUMNS, sizeof(MatrixColumn)),
        .keys = alloc_zeroed(keys_size, 1),
        .earlier_keys = alloc_zeroed(keys_size, 1),
        .text_size = larger(INTEGER_TEXT_SIZE, larger(fields[0].size, fields[2].size)),
    };
    bool good = scan_start(scan, error);
    while (good && !scan->ended) {
        take_keys(matrix, &scan->row);
        if (matrix->column_count && memcmp(matrix->earlier_keys, matrix->keys, keys_size) >= 0)
            good = refuse_second_value(matrix, &scan->row, error);
        good = good && note_column(matrix, &scan->row, error) && scan_next(scan, error);
    }
    *width = 1 + matrix->column_count;
    matrix->texts = alloc_zeroed(*width, matrix->text_size);
    if (!good)
        matrix_free(matrix);
    return good ? matrix : NULL;
}

void matrix_free(Matrix *matrix)
{
    if (!matrix)
        return;
    for (size_t i = 0; i < matrix->column_count; i++) {
        free(matrix->columns[i].key);
        free(matrix->columns[i].heading);
    }
    free(matrix->corner);
    free(matrix->columns);
    free(matrix->keys);
    free(matrix->earlier_keys);
    free(matrix->texts);
    free(matrix);
}

const char *matrix_heading(const Matrix *matrix, size_t column)
{
    return column ? matrix->columns[column - 1].heading : matrix->corner;
}

static const char *keep_text(const Matrix *matrix, const Row *row, Field field, size_t cell)
{
    char digits[INTEGER_TEXT_SIZE], *kept = matrix->texts + cell * matrix->text_size;
    const char *text = field_text(row, field, digits);
    return memcpy(kept, text, strlen(text) + 1);
}

bool matrix_line(Matrix *matrix, Scan *scan, const char **cells, Error *error)
{
    memset((void *)cells, 0, (1 + matrix->column_count) * sizeof *cells);
    cells[0] = keep_text(matrix, &scan->row, matrix->line, 0);
    take_keys(matrix, &scan->row);
    do {
        size_t place;
        if (find_column(matrix, &place))
            cells[1 + place] = keep_text(matrix, &scan->row, matrix->value, 1 + place);
        if (!scan_next(scan, error))
            return false;
        if (scan->ended)
            return true;
        take_keys(matrix, &scan->row);
    } while (!memcmp(matrix->earlier_keys, matrix->keys, matrix->line.size));
    return true;
}
