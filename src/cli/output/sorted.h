/* A view's rows after `sort` and `unique`, within its `memory`. Rows with equal keys keep the order
 * of the table, and of equal rows the first in that order stays. */
#ifndef GAMECENSUS_CLI_OUTPUT_SORTED_H
#define GAMECENSUS_CLI_OUTPUT_SORTED_H

#include "cli/output/filter.h"

typedef struct SortedRows SortedRows;

/* Takes all the rows that an open filter has left. NULL on failure. */
SortedRows *sorted_gather(Filter *filter, Error *error);
void sorted_free(SortedRows *rows); /* takes NULL too */

/* Begins a pass. Each row holds until the next call, and at the end its part IN_TABLE is NULL. */
bool sorted_start(SortedRows *rows, Error *error);
bool sorted_next(SortedRows *rows, Row *row, Error *error);

#endif
