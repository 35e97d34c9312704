#include "cli/output/sequence.h"

#include <gmp.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "cli/command.h"
#include "cli/output/printer.h"

/* The terms of an array that are gathered in one pass over it: 32 MB. */
enum { BAND_TERMS = 1 << 21 };

typedef struct {
    Scan *scan;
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
                         "give another --index, such as row",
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

static bool give_integer(Walk *walk, Integer value, Error *error)
{
    char digits[INTEGER_TEXT_SIZE];
    int64_t sum;
    if (__builtin_add_overflow(value, walk->view->add, &sum))
        return give_long(walk, integer_format(value, digits), error);
    return give(walk, integer_text(sum, digits), error);
}

static bool give_row(Walk *walk, Error *error)
{
    const Row *row = &walk->scan->row;
    const View *view = walk->view;
    bool wanted;
    if (!step(walk, (int64_t)field_integer(row, view->index), &wanted, error))
        return false;
    if (!wanted)
        return true;
    bool cut = view->cut.name && !strcmp(field_bytes(row, view->cut), view->cut_word);
    if (view->cut.place == IN_SUMMARY) {
        walk->open = cut && view->index.place != IN_SUMMARY;
    } else if (cut) {
        if (ranges_contain(&view->infinite, walk->index))
            return give(walk, "-1", error);
        walk->cut = walk->enough = true;
        return true;
    }
    if (field_is_text(*view->fields))
        return give_long(walk, field_bytes(row, *view->fields), error);
    return give_integer(walk, field_integer(row, *view->fields), error);
}

static bool walk_rows(Walk *walk, Error *error)
{
    Scan *scan = walk->scan;
    bool good = scan_start(scan, error);
    while (good && !scan->ended && !walk->enough)
        good = give_row(walk, error) && (walk->enough || scan_next(scan, error));
    return good;
}

/* The number of a cell in the order (0,0), (0,1), (1,0), (0,2), (1,1), ... */
static int64_t cell_number(int64_t x, int64_t y)
{
    return (x + y) * (x + y + 1) / 2 + x;
}

static int64_t axis(const Walk *walk, int which)
{
    return (int64_t)field_integer(&walk->scan->row, walk->view->axes[which]);
}

/* The shorter side of the one whole array that the rows list, by x and then y. */
static bool measure_array(const Walk *walk, int64_t *side, Error *error)
{
    Scan *scan = walk->scan;
    int64_t count = 0, width = 0;
    bool whole = true, good = scan_start(scan, error);
    for (; good && whole && !scan->ended; good = scan_next(scan, error), count++) {
        width += axis(walk, 0) == 0 && axis(walk, 1) == count;
        whole = width && axis(walk, 0) == count / width && axis(walk, 1) == count % width;
    }
    if (good && (!whole || (width && count % width)))
        return error_set(error, STATUS_USAGE,
                         "the table %s does not hold one whole array; pick one with --where",
                         walk->view->table->name);
    *side = width && count / width < width ? count / width : width;
    return good;
}

/* Fills `band` with the cells numbered from `first` up to `end`. */
static bool gather_band(const Walk *walk, int64_t first, int64_t end, Integer *band, Error *error)
{
    Scan *scan = walk->scan;
    bool good = scan_start(scan, error);
    for (; good && !scan->ended; good = scan_next(scan, error)) {
        if (cell_number(axis(walk, 0), 0) >= end)
            break;
        int64_t number = cell_number(axis(walk, 0), axis(walk, 1));
        if (first <= number && number < end)
            band[number - first] = field_integer(&scan->row, *walk->view->fields);
    }
    return good;
}

/* The rows come by x and the terms by x + y, so a large array is read once for each band. */
static bool walk_antidiagonals(Walk *walk, Error *error)
{
    int64_t side;
    if (!measure_array(walk, &side, error))
        return false;
    __int128 asked = (__int128)walk->view->last - walk->view->shift + 1;
    int64_t total = asked < cell_number(0, side) ? (int64_t)asked : cell_number(0, side);
    Integer *band = alloc_zeroed(BAND_TERMS, sizeof *band);
    bool good = true, wanted;
    for (int64_t number = 0; good && number < total && !walk->enough; number++) {
        int64_t end = number + BAND_TERMS < total ? number + BAND_TERMS : total;
        good = (number % BAND_TERMS || gather_band(walk, number, end, band, error)) &&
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
                               walk->index, walk->view->cut.name, walk->view->cut_word);
    else if (!walk->started)
        message = alloc_printf("warning: the sequence has no terms");
    else if (!walk->enough && walk->open && walk->index < walk->view->last)
        message = alloc_printf("warning: the sequence may go on after index %" PRId64
                               ", since the summary has %s '%s'; raise the limit, or give --to",
                               walk->index, walk->view->cut.name, walk->view->cut_word);
    else if (!walk->enough && walk->view->last != INT64_MAX && walk->index < walk->view->last)
        message = alloc_printf("the sequence ends at index %" PRId64 ", short of %" PRId64,
                               walk->index, walk->view->last);
    if (message)
        notice(message);
    free(message);
}

static void explain_untested(const Walk *walk, Notice *notice)
{
    uint64_t count = walk->scan->filter.cut_rows_dropped;
    char *message =
        alloc_printf("warning: 'where' left out %" PRIu64 " row%s with %s '%s', whose "
                     "values are not final; raise the limit",
                     count, count == 1 ? "" : "s", walk->view->cut.name, walk->view->cut_word);
    notice(message);
    free(message);
}

bool sequence_visit(Scan *scan, TermVisitor *visit, void *context, Notice *notice, Error *error)
{
    const View *view = scan->view;
    Walk walk = {scan, view, visit, .context = context};
    if (!(view->antidiagonals ? walk_antidiagonals(&walk, error) : walk_rows(&walk, error)))
        return false;
    if (notice && scan->filter.cut_rows_dropped)
        explain_untested(&walk, notice);
    if (notice && scan->filter.order_unfinished)
        notice("warning: the order is not final, since a limit cut short some of what 'sort' "
               "compared; terms may be missing or misplaced until the limit is raised");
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
    (void)term, (void)error;
    uint64_t *left = context;
    *enough = !--*left;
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

bool sequence_print(Scan *scan, Error *error)
{
    const View *view = scan->view;
    Printed printed = {view->format, 0};
    uint64_t left = view_lookahead(view);
    if (!view->antidiagonals && !sequence_visit(scan, pass_over, &left, NULL, error))
        return false;
    if (!sequence_visit(scan, print_term, &printed, cli_notice, error))
        return false;
    print_text(printed.count && view->format == FORMAT_DATA ? "\n" : "");
    return printer_end(error);
}
