#include "games/wythoff/heap.h"

#include <ctype.h>
#include <string.h>

#include "base/parse.h"
#include "base/word.h"

/* A few keystrokes should not ask for a number that fills the memory. */
enum { MAX_EXPONENT = 1000000 };

/* Copies the digits that begin a text, without the single underscores between them, and returns
 * what follows. */
static const char *copy_digits(const char *text, char *digits)
{
    for (; isdigit((unsigned char)*text); text++) {
        *digits++ = *text;
        text += text[1] == '_' && isdigit((unsigned char)text[2]);
    }
    *digits = '\0';
    return text;
}

/* Takes digits, and then perhaps an exponent. `digits` has room for a copy of the text. */
static bool read_long(const char *text, char *digits, mpz_t heap, Error *error)
{
    size_t length = strlen(text);
    const char *first = word_span(text, &length), *rest = copy_digits(first, digits);
    int64_t exponent = 0;
    bool has_exponent = tolower((unsigned char)*rest) == 'e';
    if (has_exponent ? !parse_integer(rest + 1, 0, MAX_EXPONENT, &exponent, error)
                     : rest != first + length)
        return false;
    if (*digits == '0' || mpz_set_str(heap, digits, 10) != 0)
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
    if (error->status != STATUS_USAGE)
        return false;
    mpz_t room; /* memory of GMP's, which a guard releases should GMP run out */
    mpz_init(room);
    char *digits = (char *)mpz_limbs_write(room, (mp_size_t)(strlen(text) / sizeof(mp_limb_t) + 1));
    bool ok = read_long(text, digits, heap, error);
    mpz_clear(room);
    if (ok || error->status != STATUS_USAGE)
        return ok;
    return error_set(error, STATUS_USAGE,
                     "'%.80s' is not a heap: write a whole number from 0 up with no leading "
                     "zero, as in 12, 1_000_000 or 1e100 (the exponent's limit is %d)",
                     text, MAX_EXPONENT);
}
