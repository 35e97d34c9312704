#include "cli/output/formats.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "cli/command.h"
#include "cli/output/escape.h"
#include "cli/output/sheet.h"

/* 2^53 - 1: a reader of JSON that holds numbers as doubles is sure of none above it. */
static const char LARGEST_SAFE[] = "9007199254740991";

typedef struct {
    Sheet sheet;
    size_t *widths; /* of an aligned table's columns */
    bool started, warned;
} Page;

typedef struct {
    void (*head)(Page *page), (*line)(Page *page);
    const char *foot;
} Style;

static const char *cell(const Page *page, size_t i)
{
    return page->sheet.cells[i] ? page->sheet.cells[i] : "";
}

static bool is_text(const Page *page, size_t i)
{
    return page->sheet.types[i] == COLUMN_TEXT;
}

/* In characters of UTF-8. */
static size_t text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

/* Makes room in a column for a text, and returns how much of the column that leaves empty. */
static size_t widen(Page *page, size_t i, const char *text)
{
    size_t width = text_width(text);
    page->widths[i] = width > page->widths[i] ? width : page->widths[i];
    return page->widths[i] - width;
}

static bool measure(Page *page, Error *error)
{
    Sheet *sheet = &page->sheet;
    bool good = sheet_start(sheet, error);
    for (uint64_t left = view_lookahead(sheet->scan->view); good && !sheet->ended && left--;
         good = sheet_next(sheet, error))
        for (size_t i = 0; i < sheet->width; i++)
            widen(page, i, cell(page, i));
    return good;
}

/* Numbers stand to the right and text to the left, with no space at the end of a line. */
static void print_aligned(Page *page, const char *const *texts)
{
    size_t owed = 0;
    for (size_t i = 0; i < page->sheet.width; i++, owed += 2) {
        const char *text = texts[i] ? texts[i] : "";
        size_t padding = widen(page, i, text);
        for (owed += is_text(page, i) ? 0 : padding; *text && owed; owed--)
            putchar_unlocked(' ');
        print_text(text);
        owed += is_text(page, i) ? padding : 0;
    }
    putchar_unlocked('\n');
}

static void table_head(Page *page)
{
    print_aligned(page, page->sheet.headings);
}

static void table_line(Page *page)
{
    print_aligned(page, page->sheet.cells);
}

static void downward_head(Page *page)
{
    for (size_t i = 0; i < page->sheet.width; i++)
        widen(page, 0, page->sheet.headings[i]);
}

static void downward_line(Page *page)
{
    for (size_t i = 0; i < page->sheet.width; i++)
        printf("%-*s%s\n", *cell(page, i) ? (int)page->widths[0] + 2 : 0, page->sheet.headings[i],
               cell(page, i));
}

/* How the cells of a line are set apart and written. */
typedef struct {
    const char *before, *between, *after;
    void (*print_words)(const char *), (*print_number)(const char *);
} Marks;

static inline void print_headings(const Page *page, const Marks *marks)
{
    for (size_t i = 0; i < page->sheet.width; i++) {
        const char *heading = page->sheet.headings[i];
        bool number =
            !heading[(*heading == '-') + strspn(heading + (*heading == '-'), "0123456789")];
        print_text(i ? marks->between : marks->before);
        (number ? marks->print_number : marks->print_words)(heading);
    }
    print_text(marks->after);
}

static inline void print_cells(const Page *page, const Marks *marks)
{
    for (size_t i = 0; i < page->sheet.width; i++) {
        print_text(i ? marks->between : marks->before);
        (is_text(page, i) ? marks->print_words : marks->print_number)(cell(page, i));
    }
    print_text(marks->after);
}

static const Marks CSV = {"", ",", "\n", print_csv_text, print_text};

static void csv_head(Page *page)
{
    print_headings(page, &CSV);
}

static void csv_line(Page *page)
{
    print_cells(page, &CSV);
}

/* In text, TeX would set a minus as a hyphen. */
static void print_latex_number(const char *digits)
{
    print_text(*digits == '-' ? "$" : "");
    print_text(digits);
    print_text(*digits == '-' ? "$" : "");
}

static const Marks LATEX = {"", " & ", " \\\\\n", print_latex_text, print_latex_number};

static void latex_head(Page *page)
{
    print_text("\\begin{tabular}{");
    for (size_t i = 0; i < page->sheet.width; i++)
        putchar_unlocked(is_text(page, i) ? 'l' : 'r');
    print_text("}\n\\toprule\n");
    print_headings(page, &LATEX);
    print_text("\\midrule\n");
}

static void latex_line(Page *page)
{
    print_cells(page, &LATEX);
}

static const Marks MARKDOWN = {"| ", " | ", " |\n", print_markdown_text, print_text};

static void markdown_head(Page *page)
{
    print_headings(page, &MARKDOWN);
    for (size_t i = 0; i < page->sheet.width; i++)
        print_text(is_text(page, i) ? "| :--- " : "| ---: ");
    print_text("|\n");
}

static void markdown_line(Page *page)
{
    print_cells(page, &MARKDOWN);
}

static void json_head(Page *page)
{
    (void)page;
    putchar_unlocked('[');
}

static void print_json_number(Page *page, size_t i)
{
    const char *number = cell(page, i), *digits = number + (*number == '-');
    size_t length = strlen(digits), safe = sizeof LARGEST_SAFE - 1;
    print_text(number);
    if (!page->warned && (length > safe || (length == safe && strcmp(digits, LARGEST_SAFE) > 0))) {
        cli_note(
            "warning: %s is %s, and readers such as jq and JavaScript round a number from 2^53 "
            "on; --format json-strings gives every number as a string",
            page->sheet.headings[i], number);
        page->warned = true;
    }
}

static void json_line(Page *page)
{
    const Sheet *sheet = &page->sheet;
    print_text(page->started ? ",\n{" : "\n{");
    for (size_t i = 0; i < sheet->width; i++) {
        print_text(i ? ", " : "");
        print_json_text(sheet->headings[i]);
        print_text(": ");
        if (!sheet->cells[i])
            print_text("null");
        else if (sheet->types[i] == COLUMN_INTEGER && sheet->scan->view->format == FORMAT_JSON)
            print_json_number(page, i);
        else
            print_json_text(sheet->cells[i]);
    }
    putchar_unlocked('}');
}

static const Style styles[] = {
    [FORMAT_TABLE] = {table_head, table_line, ""},
    [FORMAT_CSV] = {csv_head, csv_line, ""},
    [FORMAT_JSON] = {json_head, json_line, "\n]\n"},
    [FORMAT_JSON_STRINGS] = {json_head, json_line, "\n]\n"},
    [FORMAT_LATEX] = {latex_head, latex_line, "\\bottomrule\n\\end{tabular}\n"},
    [FORMAT_MARKDOWN] = {markdown_head, markdown_line, ""},
};

/* For the only row that a command has: one column a line. */
static const Style downwards = {downward_head, downward_line, ""};

static bool print_page(Page *page, Error *error)
{
    Sheet *sheet = &page->sheet;
    const View *view = sheet->scan->view;
    const RowSource *source = sheet->scan->source;
    bool aligned = view->format == FORMAT_TABLE;
    bool lone = aligned && !source->stored && source->count == 1 && !view->matrix;
    if ((aligned && !lone && !measure(page, error)) || !sheet_start(sheet, error))
        return false;
    if (sheet->ended && view_has_where(view))
        cli_note("no row of the table %s meets 'where'", view->table->name);
    const Style *style = lone && !sheet->ended ? &downwards : &styles[view->format];
    style->head(page);
    for (; !sheet->ended && printer_is_open(); page->started = true) {
        style->line(page);
        if (!sheet_next(sheet, error))
            return false;
    }
    print_text(style->foot);
    return printer_end(error);
}

bool format_rows(Scan *scan, Error *error)
{
    Page page = {0};
    bool good = sheet_open(&page.sheet, scan, error);
    page.widths = alloc_zeroed(page.sheet.width, sizeof *page.widths);
    good = good && print_page(&page, error);
    free(page.widths);
    sheet_close(&page.sheet);
    return good;
}
