/* The rows that a view prints, in their order and with their numbers. They stream from the table,
 * unless `sort` or `unique` needs them all first. */
#ifndef GAMECENSUS_CLI_OUTPUT_SCAN_H
#define GAMECENSUS_CLI_OUTPUT_SCAN_H

#include "cli/output/filter.h"
#include "cli/output/sorted.h"

typedef struct {
    const RowSource *source;
    const View *view;
    Row row; /* the current one; only the view's fields, index and cut may be read from it */
    bool ended;

    Filter filter;
    SortedRows *sorted; /* made by the first pass that needs it, and kept for the others */
    int64_t number;
} Scan;

/* Borrows both. */
static inline Scan scan_of(const RowSource *source, const View *view)
{
    return (Scan){.source = source, .view = view};
}

/* Begins a pass, at the first row. */
bool scan_start(Scan *scan, Error *error);
bool scan_next(Scan *scan, Error *error);
void scan_close(Scan *scan);

#endif
