#include "cli/output/scan.h"

static bool is_past_to(const Scan *scan, int64_t number)
{
    const View *view = scan->view;
    return field_same(view->index, ROW_NUMBER) && (Integer)number + view->shift > view->last;
}

/* Takes the row that the filter is at, or the next of the sorted ones. */
static bool take_row(Scan *scan, Error *error)
{
    if (!scan->sorted)
        scan->row = scan->filter.row;
    else if (!sorted_next(scan->sorted, &scan->row, error))
        return false;
    scan->ended = !scan->row.parts[IN_TABLE] || is_past_to(scan, ++scan->number);
    if (!scan->ended)
        *(Integer *)field_bytes(&scan->row, ROW_NUMBER) = scan->number;
    return true;
}

bool scan_start(Scan *scan, Error *error)
{
    const View *view = scan->view;
    scan->number = 0;
    if (!scan->sorted) {
        filter_close(&scan->filter);
        if (!filter_open(&scan->filter, scan->source, view, error))
            return false;
        if ((view->sort_key_count || view->unique) &&
            !(scan->sorted = sorted_gather(&scan->filter, error)))
            return false;
    }
    return (!scan->sorted || sorted_start(scan->sorted, error)) && take_row(scan, error);
}

bool scan_next(Scan *scan, Error *error)
{
    /* The filter might search long for a row that is not wanted. */
    if ((scan->ended = is_past_to(scan, scan->number + 1)))
        return true;
    return (scan->sorted || filter_next(&scan->filter, error)) && take_row(scan, error);
}

void scan_close(Scan *scan)
{
    filter_close(&scan->filter);
    sorted_free(scan->sorted);
}
