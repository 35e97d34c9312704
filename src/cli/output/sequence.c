#include "cli/output/sequence.h"

#include <gmp.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "cli/command.h"
#include "cli/output/printer.h"

/* The terms of an array that are gathered in one pass over it: 32 MB. */
enum { BAND_TERMS = 1 << 22 };

typedef struct {
    const RowSource *source;
    const View *view;
    TermVisitor *visit;
    void *context;
    bool started, enough, cut;
    bool open;     /* whether a limit may have kept further terms out of the table */
    int64_t index; /* the latest, once started */
} Walk;

/* Moves to the next index, which is not yet shifted. *wanted says whether it is in the range. */
static bool step(Walk *walk, int64_t unshifted, bool *wanted, Error *error)
{
    const View *view = walk->view;
    __int128 index = (__int128)unshifted + view->shift;
    *wanted = view->first <= index && index <= view->last;
    if (*wanted && walk->started && index != (__int128)walk->index + 1)
        return error_set(error, STATUS_USAGE,
                         "the indices of a sequence must be consecutive, but %" PRId64
                         " follows %" PRId64 " in the table %s; pick one sequence with --where, or "
                         "give another --index",
                         (int64_t)index, walk->index, view->table->name);
    if (*wanted) {
        walk->started = true;
        walk->index = (int64_t)index;
    }
    return true;
}

static bool give(Walk *walk, const char *value, Error *error)
{
    return walk->visit(walk->context, (Term){walk->index, value}, &walk->enough, error);
}

/* Gives a number of any length, with `add` added. */
static bool give_long(Walk *walk, const char *digits, Error *error)
{
    mpz_t value, add;
    mpz_init_set_str(value, digits, 10);
    mpz_init_set_si(add, walk->view->add);
    mpz_add(value, value, add);
    char *text = mpz_get_str(alloc_zeroed(mpz_sizeinbase(value, 10) + 2, 1), 10, value);
    bool given = give(walk, text, error);
    free(text);
    mpz_clears(value, add, NULL);
    return given;
}

static bool give_integer(Walk *walk, int64_t value, Error *error)
{
    char digits[INTEGER_TEXT_SIZE];
    int64_t sum;
    if (__builtin_add_overflow(value, walk->view->add, &sum))
        return give_long(walk, integer_text(value, digits), error);
    return give(walk, integer_text(sum, digits), error);
}

static bool give_row(Walk *walk, const Scan *scan, Error *error)
{
    const View *view = walk->view;
    bool wanted;
    if (!step(walk, scan_integer(scan, view->index), &wanted, error))
        return false;
    if (!wanted)
        return true;
    bool cut = view->cut.column && !strcmp(scan_text(scan, view->cut), view->cut_word);
    if (view->cut.joined) {
        walk->open = cut && !view->index.joined;
    } else if (cut) {
        if (ranges_contain(&view->infinite, walk->index))
            return give(walk, "-1", error);
        walk->cut = walk->enough = true;
        return true;
    }
    if (view->fields->column->type == COLUMN_INTEGER)
        return give_integer(walk, scan_integer(scan, *view->fields), error);
    return give_long(walk, scan_text(scan, *view->fields), error);
}

static bool walk_rows(Walk *walk, Error *error)
{
    Scan scan;
    bool good = scan_open(&scan, walk->source, walk->view, error);
    while (good && scan.rows.row && !walk->enough)
        good = give_row(walk, &scan, error) && scan_next(&scan, error);
    scan_close(&scan);
    return good;
}

/* The number of a cell in the order (0,0), (0,1), (1,0), (0,2), (1,1), ... */
static int64_t cell_number(int64_t x, int64_t y)
{
    return (x + y) * (x + y + 1) / 2 + x;
}

/* The side of the one square array that the rows list, by x and then y. */
static bool measure_array(const Walk *walk, const Column *x, const Column *y, int64_t *side,
                          Error *error)
{
    Scan scan;
    int64_t count = 0;
    bool square = true, good = scan_open(&scan, walk->source, walk->view, error);
    for (*side = 0; good && square && scan.rows.row; good = scan_next(&scan, error), count++) {
        int64_t across = row_integer(scan.rows.row, x), up = row_integer(scan.rows.row, y);
        *side += across == 0 && up == count;
        square = *side && across == count / *side && up == count % *side;
    }
    scan_close(&scan);
    if (good && !(square && count == *side * *side))
        return error_set(error, STATUS_USAGE,
                         "the table %s does not hold one whole array; pick one with --where",
                         walk->view->table->name);
    return good;
}

/* Fills `band` with the cells numbered from `first` up to `end`. */
static bool gather_band(const Walk *walk, const Column *x, const Column *y, int64_t first,
                        int64_t end, int64_t *band, Error *error)
{
    Scan scan;
    bool good = scan_open(&scan, walk->source, walk->view, error);
    for (; good && scan.rows.row; good = scan_next(&scan, error)) {
        int64_t across = row_integer(scan.rows.row, x);
        if (cell_number(across, 0) >= end)
            break;
        int64_t number = cell_number(across, row_integer(scan.rows.row, y));
        if (first <= number && number < end)
            band[number - first] = scan_integer(&scan, *walk->view->fields);
    }
    scan_close(&scan);
    return good;
}

/* The rows come by x and the terms by x + y, so a large array is read once for each band. */
static bool walk_antidiagonals(Walk *walk, Error *error)
{
    const Column *x = walk->view->axes[0], *y = walk->view->axes[1];
    int64_t side;
    if (!measure_array(walk, x, y, &side, error))
        return false;
    __int128 asked = (__int128)walk->view->last - walk->view->shift + 1;
    int64_t total = asked < cell_number(0, side) ? (int64_t)asked : cell_number(0, side);
    int64_t *band = alloc_zeroed(BAND_TERMS, sizeof *band);
    bool good = true, wanted;
    for (int64_t number = 0; good && number < total && !walk->enough; number++) {
        int64_t end = number + BAND_TERMS < total ? number + BAND_TERMS : total;
        good = (number % BAND_TERMS || gather_band(walk, x, y, number, end, band, error)) &&
               step(walk, number, &wanted, error) &&
               (!wanted || give_integer(walk, band[number % BAND_TERMS], error));
    }
    free(band);
    return good;
}

static void explain_end(const Walk *walk, Notice *notice)
{
    char *message = NULL;
    if (walk->cut)
        message = alloc_printf("warning: the sequence ends before index %" PRId64
                               ", whose row has %s '%s'; raise the limit, or list the index under "
                               "assume-infinite",
                               walk->index, walk->view->cut.column->name, walk->view->cut_word);
    else if (!walk->started)
        message = alloc_printf("warning: the sequence has no terms");
    else if (!walk->enough && walk->open && walk->index < walk->view->last)
        message = alloc_printf("warning: the sequence may go on after index %" PRId64
                               ", since the summary has %s '%s'; raise the limit, or give --to",
                               walk->index, walk->view->cut.column->name, walk->view->cut_word);
    else if (!walk->enough && walk->view->last != INT64_MAX && walk->index < walk->view->last)
        message = alloc_printf("the sequence ends at index %" PRId64 ", short of %" PRId64,
                               walk->index, walk->view->last);
    if (message)
        notice(message);
    free(message);
}

bool sequence_visit(const RowSource *source, const View *view, TermVisitor *visit, void *context,
                    Notice *notice, Error *error)
{
    Walk walk = {source, view, visit, .context = context};
    if (!(view->antidiagonals ? walk_antidiagonals(&walk, error) : walk_rows(&walk, error)))
        return false;
    if (notice)
        explain_end(&walk, notice);
    return true;
}

typedef struct {
    Format format;
    int64_t count;
} Printed;

static bool pass_over(void *context, Term term, bool *enough, Error *error)
{
    (void)context, (void)term, (void)enough, (void)error;
    return true;
}

static bool print_term(void *context, Term term, bool *enough, Error *error)
{
    Printed *printed = context;
    char digits[INTEGER_TEXT_SIZE];
    if (printed->format == FORMAT_BFILE) {
        print_text(integer_text(term.index, digits));
        putchar_unlocked(' ');
        print_text(term.value);
        putchar_unlocked('\n');
    } else {
        print_text(printed->count ? ", " : "");
        print_text(term.value);
    }
    printed->count++;
    *enough = !printer_is_open();
    return !*enough || printer_end(error);
}

bool sequence_print(const RowSource *source, const View *view, Error *error)
{
    Printed printed = {view->format, 0};
    if (!view->antidiagonals && !sequence_visit(source, view, pass_over, NULL, NULL, error))
        return false;
    if (!sequence_visit(source, view, print_term, &printed, cli_notice, error))
        return false;
    print_text(printed.count && view->format == FORMAT_DATA ? "\n" : "");
    return printer_end(error);
}
