/* A view's three fields as a matrix: the first names a line, the second a column, and the third is
 * the value there. The rows come ordered by the first two, so only one line is held at a time. */
#ifndef GAMECENSUS_CLI_OUTPUT_MATRIX_H
#define GAMECENSUS_CLI_OUTPUT_MATRIX_H

#include "cli/output/scan.h"

typedef struct Matrix Matrix;

/* Finds the columns, in one pass. *width counts the one that names the lines too. NULL on failure,
 * with STATUS_USAGE if there are too many columns or two values for one cell. */
Matrix *matrix_survey(Scan *scan, size_t *width, Error *error);
void matrix_free(Matrix *matrix); /* takes NULL too */

const char *matrix_heading(const Matrix *matrix, size_t column);

/* Gathers the line that begins at the scan's row, and leaves the scan after it. A cell with no
 * value is NULL, and the others hold until the next call. */
bool matrix_line(Matrix *matrix, Scan *scan, const char **cells, Error *error);

#endif
