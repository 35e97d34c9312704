/* The rows of a view's table that meet its `where` and its `to`, in the table's own order. Each is
 * joined to its summary row and has its expressions worked out. */
#ifndef GAMECENSUS_CLI_OUTPUT_FILTER_H
#define GAMECENSUS_CLI_OUTPUT_FILTER_H

#include "cli/output/reader.h"
#include "cli/output/view.h"

typedef struct {
    const View *view;
    Row row;                   /* the current one, whose part IN_TABLE is NULL at the end */
    uint64_t cut_rows_dropped; /* by an expression that read their unfinished values */
    bool order_unfinished;     /* a limit may have moved a row, or kept one out, of a sorted view */

    Reader rows, summary;
    const Column *config, *summary_config; /* NULL unless the view needs the join */
    bool summary_wanted;                   /* whether the summary row meets the conditions on it */
    Integer *computed, *operands;
} Filter;

/* Opens at the first such row. Close it after a failure too; a zeroed one may be closed. */
bool filter_open(Filter *filter, const RowSource *source, const View *view, Error *error);
bool filter_next(Filter *filter, Error *error);
void filter_close(Filter *filter);

#endif
