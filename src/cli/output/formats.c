#include "cli/output/formats.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "cli/command.h"
#include "cli/output/printer.h"

static const char *cell_text(const Scan *scan, Field field, char digits[INTEGER_TEXT_SIZE])
{
    return row_text(scan_row(scan, field), field.column, digits);
}

/* In characters of UTF-8. */
static size_t text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

static bool measure(const RowSource *source, const View *view, size_t *widths, Error *error)
{
    for (size_t i = 0; i < view->field_count; i++)
        widths[i] = strlen(view->fields[i].column->name);
    Scan scan;
    bool good = scan_open(&scan, source, view, error);
    for (; good && scan.rows.row; good = scan_next(&scan, error))
        for (size_t i = 0; i < view->field_count; i++) {
            char digits[INTEGER_TEXT_SIZE];
            size_t width = text_width(cell_text(&scan, view->fields[i], digits));
            widths[i] = width > widths[i] ? width : widths[i];
        }
    scan_close(&scan);
    return good;
}

static void print_spaces(size_t count)
{
    while (count--)
        putchar_unlocked(' ');
}

/* Numbers stand to the right and text to the left, with no space at the end of a line. */
static void print_aligned(const char *text, const Column *column, size_t width, bool last)
{
    size_t padding = width - text_width(text);
    bool left = column->type == COLUMN_TEXT;
    print_spaces(left ? 0 : padding);
    print_text(text);
    print_spaces(last ? 0 : left ? padding + 2 : 2);
}

/* A spreadsheet would run text such as =1+1 as a formula, quoted or not, so that gets a leading
 * apostrophe. A negative number is no formula. */
static void print_csv_text(const char *text)
{
    bool number = *text == '-' && !text[1 + strspn(text + 1, "0123456789.")];
    bool formula = *text && strchr("=+-@\t\r", *text) && !number;
    const char *quote = strpbrk(text, ",\"\r\n") ? "\"" : "";
    print_text(quote);
    print_text(formula ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            putchar_unlocked('"');
        putchar_unlocked(*text);
    }
    print_text(quote);
}

static void print_json_text(const char *text)
{
    putchar_unlocked('"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            putchar_unlocked('\\');
        if ((unsigned char)*text < ' ')
            printf("\\u%04x", (unsigned)*text);
        else
            putchar_unlocked(*text);
    }
    putchar_unlocked('"');
}

static void print_json_row(const Scan *scan, bool first)
{
    print_text(first ? "\n{" : ",\n{");
    for (size_t i = 0; i < scan->view->field_count; i++) {
        Field field = scan->view->fields[i];
        char digits[INTEGER_TEXT_SIZE];
        print_text(i ? ", \"" : "\"");
        print_text(field.column->name);
        print_text("\": ");
        if (field.column->type == COLUMN_INTEGER)
            print_text(cell_text(scan, field, digits));
        else
            print_json_text(scan_text(scan, field));
    }
    putchar_unlocked('}');
}

/* One line of a table or of CSV: the current row, or with no scan the header. */
static void print_line(const View *view, const Scan *scan, const size_t *widths)
{
    for (size_t i = 0; i < view->field_count; i++) {
        Field field = view->fields[i];
        char digits[INTEGER_TEXT_SIZE];
        const char *text = scan ? cell_text(scan, field, digits) : field.column->name;
        if (view->format == FORMAT_TABLE) {
            print_aligned(text, field.column, widths[i], i + 1 == view->field_count);
            continue;
        }
        if (i)
            putchar_unlocked(',');
        if (field.column->type == COLUMN_TEXT)
            print_csv_text(text);
        else
            print_text(text);
    }
    putchar_unlocked('\n');
}

static void print_downwards(const Scan *scan)
{
    const View *view = scan->view;
    int width = 0;
    for (size_t i = 0; i < view->field_count; i++) {
        int length = (int)strlen(view->fields[i].column->name);
        width = length > width ? length : width;
    }
    for (size_t i = 0; i < view->field_count; i++) {
        char digits[INTEGER_TEXT_SIZE];
        const char *text = cell_text(scan, view->fields[i], digits);
        printf("%-*s%s%s\n", *text ? width : 0, view->fields[i].column->name, *text ? "  " : "",
               text);
    }
}

static bool print_rows(Scan *scan, const size_t *widths, Error *error)
{
    const View *view = scan->view;
    bool json = view->format == FORMAT_JSON;
    if (json)
        putchar_unlocked('[');
    else
        print_line(view, NULL, widths);
    for (bool first = true; scan->rows.row && printer_is_open(); first = false) {
        if (json)
            print_json_row(scan, first);
        else
            print_line(view, scan, widths);
        if (!scan_next(scan, error))
            return false;
    }
    print_text(json ? "\n]\n" : "");
    return true;
}

bool format_rows(const RowSource *source, const View *view, Error *error)
{
    size_t *widths = alloc_zeroed(view->field_count, sizeof *widths);
    Scan scan = {0};
    bool good = (view->format != FORMAT_TABLE || measure(source, view, widths, error)) &&
                scan_open(&scan, source, view, error);
    if (good && !scan.rows.row && view->condition_count)
        cli_note("no row of the table %s meets 'where'", view->table->name);
    if (good && scan.rows.row && view->format == FORMAT_TABLE && source->count == 1)
        print_downwards(&scan);
    else if (good)
        good = print_rows(&scan, widths, error);
    good = good && printer_end(error);
    scan_close(&scan);
    free(widths);
    return good;
}
