/* What a format prints: headings, and lines of cells as text. A line is one of a view's rows or,
 * for a matrix, all those that agree on their first field. */
#ifndef GAMECENSUS_CLI_OUTPUT_SHEET_H
#define GAMECENSUS_CLI_OUTPUT_SHEET_H

#include "cli/output/matrix.h"

typedef struct {
    Scan *scan;
    size_t width;
    const char **headings;
    ColumnType *types;
    const char **cells; /* of the current line; NULL where a matrix has no value */
    bool ended;

    char (*digits)[INTEGER_TEXT_SIZE];
    Matrix *matrix;
} Sheet;

/* Borrows the scan. Close the sheet after a failure too. */
bool sheet_open(Sheet *sheet, Scan *scan, Error *error);
/* Begins a pass, at the first line. */
bool sheet_start(Sheet *sheet, Error *error);
bool sheet_next(Sheet *sheet, Error *error);
void sheet_close(Sheet *sheet);

#endif
