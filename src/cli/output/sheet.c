#include "cli/output/sheet.h"

#include <stdlib.h>

#include "base/alloc.h"

bool sheet_open(Sheet *sheet, Scan *scan, Error *error)
{
    const View *view = scan->view;
    *sheet = (Sheet){scan, .width = view->field_count};
    if (view->matrix && !(sheet->matrix = matrix_survey(scan, &sheet->width, error)))
        return false;
    sheet->headings = alloc_zeroed(sheet->width, sizeof *sheet->headings);
    sheet->types = alloc_zeroed(sheet->width, sizeof *sheet->types);
    sheet->cells = alloc_zeroed(sheet->width, sizeof *sheet->cells);
    sheet->digits = alloc_zeroed(view->field_count, sizeof *sheet->digits);
    for (size_t i = 0; i < sheet->width; i++) {
        sheet->headings[i] = view->matrix ? matrix_heading(sheet->matrix, i) : view->fields[i].name;
        sheet->types[i] = view->fields[view->matrix && i ? 2 : i].type;
    }
    return true;
}

/* Takes the line that begins at the scan's row. */
static bool take_line(Sheet *sheet, Error *error)
{
    Scan *scan = sheet->scan;
    if ((sheet->ended = scan->ended))
        return true;
    if (sheet->matrix)
        return matrix_line(sheet->matrix, scan, sheet->cells, error);
    for (size_t i = 0; i < sheet->width; i++)
        sheet->cells[i] = field_text(&scan->row, scan->view->fields[i], sheet->digits[i]);
    return true;
}

bool sheet_start(Sheet *sheet, Error *error)
{
    return scan_start(sheet->scan, error) && take_line(sheet, error);
}

bool sheet_next(Sheet *sheet, Error *error)
{
    return (sheet->matrix || scan_next(sheet->scan, error)) && take_line(sheet, error);
}

void sheet_close(Sheet *sheet)
{
    matrix_free(sheet->matrix);
    free((void *)sheet->headings);
    free(sheet->types);
    free((void *)sheet->cells);
    free(sheet->digits);
}
