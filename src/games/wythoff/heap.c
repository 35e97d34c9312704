#include "games/wythoff/heap.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/parse.h"
#include "base/word.h"

/* The work grows with the square of the length, and a few keystrokes should not ask for days. */
enum { MAX_EXPONENT = 1000000 };

/* Takes `text` apart. False unless it is digits, with single underscores between them, and then
 * perhaps an exponent. */
static bool read_long(char *text, mpz_t heap)
{
    char *rest = text;
    for (; isdigit((unsigned char)*rest); rest++)
        if (rest[1] == '_' && isdigit((unsigned char)rest[2]))
            *++rest = ' '; /* which GMP skips */
    int64_t exponent = 0;
    Error unused;
    if (*rest && (tolower((unsigned char)*rest) != 'e' ||
                  !parse_integer(rest + 1, 0, MAX_EXPONENT, &exponent, &unused)))
        return false;
    *rest = '\0';
    if (*text == '0' || mpz_set_str(heap, text, 10) != 0)
        return false;
    mpz_t scale;
    mpz_init(scale);
    mpz_ui_pow_ui(scale, 10, exponent);
    mpz_mul(heap, heap, scale);
    mpz_clear(scale);
    return true;
}

bool heap_parse(const char *text, mpz_t heap, Error *error)
{
    int64_t small;
    if (parse_integer(text, 0, INT64_MAX, &small, error)) {
        mpz_set_si(heap, small);
        return true;
    }
    char *trimmed = word_trim(text, strlen(text));
    bool ok = read_long(trimmed, heap);
    free(trimmed);
    return ok || error_set(error, STATUS_USAGE,
                           "'%.80s' is not a heap: write a whole number from 0 up with no leading "
                           "zero, as in 12, 1_000_000 or 1e100 (the exponent's limit is %d)",
                           text, MAX_EXPONENT);
}
