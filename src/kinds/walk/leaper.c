#include "kinds/walk/leaper.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/word.h"
#include "kinds/walk/tuples.h"

static const char *const named_leapers[][2] = {
    {"wazir", "0:1"}, {"fers", "1:1"},  {"dabbaba", "0:2"}, {"alfil", "2:2"},    {"knight", "1:2"},
    {"camel", "1:3"}, {"zebra", "2:3"}, {"giraffe", "1:4"}, {"king", "0:1+1:1"}, {"gnu", "1:2+1:3"},
};

/* The bytes before the first + that joins two parts, and is not the sign in +1:+2 or 1e+3. */
static size_t part_length(const char *text)
{
    char before = ':', before_that = ':';
    size_t length = 0;
    for (; text[length]; length++) {
        bool exponent =
            tolower((unsigned char)before) == 'e' && isdigit((unsigned char)before_that);
        if (text[length] == '+' && !exponent && before != ':' && before != '.')
            break;
        if (!isspace((unsigned char)text[length])) {
            before_that = before;
            before = text[length];
        }
    }
    return length;
}

static char *normalise_name(const char *text, Error *error)
{
    Guess guess = {.typed = text};
    for (size_t i = 0; i < LENGTH_OF(named_leapers); i++)
        if (guess_offer(&guess, named_leapers[i][0]))
            return alloc_printf("%s", named_leapers[i][1]);
    guess_explain(&guess, "piece", error);
    error_prepend(error, "'%.80s' is not M:N", text);
    return NULL;
}

static char *normalise_part(const char *text, Error *error)
{
    const char *colon = strchr(text, ':');
    if (!colon && isalpha((unsigned char)*text))
        return normalise_name(text, error);
    if (!colon || strchr(colon + 1, ':')) {
        error_format(error, STATUS_USAGE,
                     "'%.80s' is not M:N; write 1:2 or knight, 1:2..9 or 1:2,2:3 for several, and "
                     "1:2+1:1 for a compound",
                     text);
        return NULL;
    }
    return tuple_normalise(text, ':', 0, BOARD_MAX_LEAP, error);
}

/* A part's least leaper is the first of each range, and its longest text has the last of each. */
static bool check_parts(const char *canonical, Error *error)
{
    size_t parts = 0, width = 0;
    for (char *at = (char *)canonical; *at; parts++) {
        int64_t least = 0;
        for (int side = 0; side < 2; side++) {
            const char *last = at;
            least += strtoll(at, &at, 10);
            if (*at == '.')
                strtoll(last = at + 2, &at, 10);
            width += (size_t)(at - last) + 1;
            at += *at != '\0';
        }
        if (least == 0)
            return error_set(error, STATUS_USAGE,
                             "the leaper 0:0 does not move; one side must be 1 or more");
    }
    if (parts > WALK_MAX_PARTS || width > LEAPER_TEXT_SIZE)
        return error_set(
            error, STATUS_USAGE,
            "'%.40s...' is too long: the limit is %d parts, and %d characters when they "
            "are written as M:N",
            canonical, WALK_MAX_PARTS, LEAPER_TEXT_SIZE - 1);
    return true;
}

char *leaper_normalise(const char *text, Error *error)
{
    char *joined = NULL;
    for (bool more = true; more;) {
        size_t length = part_length(text);
        char *typed = word_trim(text, length), *part = normalise_part(typed, error),
             *before = joined;
        joined =
            part ? alloc_printf("%s%s%s", before ? before : "", before ? "+" : "", part) : NULL;
        more = part && text[length];
        free(typed);
        free(part);
        free(before);
        if (joined && !check_parts(joined, error)) {
            free(joined);
            return NULL;
        }
        text += length + 1;
    }
    return joined;
}

char *leaper_format(const Leaper *leaper, char text[LEAPER_TEXT_SIZE])
{
    char *end = text;
    for (int i = 0; i < leaper->part_count; i++)
        end += sprintf(end, "%s%" PRId64 ":%" PRId64, i ? "+" : "", leaper->parts[i].m,
                       leaper->parts[i].n);
    return text;
}
