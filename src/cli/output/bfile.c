#include "cli/output/bfile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Moves past `prefix` if the text begins with it. */
static bool skip(char **at, const char *prefix)
{
    bool there = **at == *prefix && !strncmp(*at, prefix, strlen(prefix));
    *at += there ? strlen(prefix) : 0;
    return there;
}

/* A byte-order mark or a no-break space counts as a space. Returns whether there were any. */
static bool skip_spaces(char **at)
{
    const char *start = *at;
    while (skip(at, " ") || skip(at, "\t") || skip(at, "\ufeff") || skip(at, "\u00a0"))
        continue;
    return *at != start;
}

typedef struct {
    bool negative;
    char *digits; /* without leading zeros */
    size_t length;
} Number;

static bool read_number(char **at, Number *number)
{
    number->negative = !skip(at, "+") && (skip(at, "-") || skip(at, "\u2212"));
    size_t length = strspn(*at, "0123456789"), zeros = strspn(*at, "0");
    if (!length)
        return false;
    zeros -= zeros == length;
    number->digits = *at + zeros;
    number->length = length - zeros;
    *at += length;
    return true;
}

/* Makes a string of the number, in place: a sign that was read leaves room for its minus. */
static const char *number_text(Number number)
{
    number.digits[number.length] = '\0';
    if (number.negative && *number.digits != '0')
        *--number.digits = '-';
    return number.digits;
}

static bool read_term(Bfile *bfile, char *text, Error *error)
{
    Number index, value;
    char *at = text;
    bool two = read_number(&at, &index) && skip_spaces(&at) && read_number(&at, &value);
    skip_spaces(&at);
    if (!two || *at)
        return error_set(error, STATUS_USAGE,
                         "'%.60s' is not an index and a value, two whole numbers with a space "
                         "between them; a comment begins with #",
                         text);
    if (index.length > 18)
        return error_set(error, STATUS_USAGE, "the index is longer than the limit of 18 digits");
    int64_t previous = bfile->index;
    bfile->index = strtoll(number_text(index), NULL, 10);
    bfile->value = number_text(value);
    if (bfile->count++ && bfile->index != previous + 1)
        return error_set(error, STATUS_USAGE,
                         "%s: index %" PRId64 " follows %" PRId64 ", and they must be consecutive",
                         bfile->index > previous ? "a gap in the indices" : "an index out of turn",
                         bfile->index, previous);
    return true;
}

bool bfile_next(Bfile *bfile, Error *error)
{
    TextFile *file = &bfile->file;
    while (!feof(file->stream)) {
        if (!text_file_read_line(file, '#', error))
            return false;
        char *text = file->line;
        skip_spaces(&text);
        if (*text)
            return read_term(bfile, text, error) || text_file_blame(file, error);
    }
    bfile->ended = true;
    return true;
}
