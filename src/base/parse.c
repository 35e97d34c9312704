/* Integers, yes and no, ranges and lists. Sizes and durations are in parse_quantity.c. */
#include "base/parse.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/word.h"

#define DIGITS "0123456789"

/* A number as written: digits times a power of ten. Zeros at the end of the digits are counted in
 * the power, so the number is whole exactly when the power is not negative. */
typedef struct {
    bool negative, huge;
    __int128 digits;
    int64_t zeros; /* read, and not yet multiplied into the digits */
    int64_t power;
} Decimal;

static void decimal_scale(Decimal *number, int64_t power)
{
    for (; power > 0 && number->digits && !number->huge; power--)
        number->huge = __builtin_mul_overflow(number->digits, 10, &number->digits);
}

/* Reads digits, with single underscores between them, and returns how many. */
static int64_t decimal_read_digits(Decimal *number, const char **at)
{
    int64_t count = 0;
    for (; isdigit((unsigned char)**at); count++) {
        int digit = *(*at)++ - '0';
        number->zeros++;
        if (digit) {
            decimal_scale(number, number->zeros);
            number->huge |= __builtin_add_overflow(number->digits, digit, &number->digits);
            number->zeros = 0;
        }
        if (**at == '_' && isdigit((unsigned char)(*at)[1]))
            ++*at;
    }
    return count;
}

static const char *skip_sign(const char *text, bool *negative)
{
    static const char minus[] = "\u2212";
    bool typeset = !strncmp(text, minus, strlen(minus));
    *negative = typeset || *text == '-';
    return text + (typeset ? strlen(minus) : *text == '-' || *text == '+');
}

static bool decimal_read(const char *text, Decimal *number, Error *error)
{
    const char *first = skip_sign(text, &number->negative), *at = first;
    int64_t whole = decimal_read_digits(number, &at), fraction = 0;
    if (whole && *at == '.' && isdigit((unsigned char)at[1])) {
        at++;
        fraction = decimal_read_digits(number, &at);
    }
    number->power = number->zeros - fraction;
    if (fraction == 3 && !*at && whole <= 3 && *first != '0')
        return error_set(
            error, STATUS_USAGE,
            "'%s' could be a fraction or thousands; write a whole number with no point", text);
    if (whole && tolower((unsigned char)*at) == 'e') {
        bool down;
        const char *exponent = skip_sign(at + 1, &down);
        size_t length = strspn(exponent, DIGITS);
        if (length && length <= 9) {
            number->power += (down ? -1 : 1) * strtol(exponent, NULL, 10);
            at = exponent + length;
        }
    }
    if (whole && *at == ',')
        return error_set(
            error, STATUS_USAGE,
            "'%.80s' is not one whole number; a list is not taken here, and a thousand "
            "is written 1000 or 1_000",
            text);
    if (!whole || *at)
        return error_set(error, STATUS_USAGE, "'%.80s' is not a whole number", text);
    if (whole > 1 && *first == '0')
        return error_set(error, STATUS_USAGE, "'%.80s' has a leading zero; leave it out", text);
    return true;
}

/* Reads a number and multiplies its power into its digits. */
static bool decimal_read_whole(const char *text, Decimal *number, Error *error)
{
    *number = (Decimal){0};
    if (!decimal_read(text, number, error))
        return false;
    if (number->power < 0 && (number->digits || number->huge))
        return error_set(error, STATUS_USAGE, "'%.80s' is fractional; give a whole number", text);
    decimal_scale(number, number->power);
    return true;
}

bool parse_wide_integer(const char *text, __int128 *value, Error *error)
{
    Decimal number;
    if (!decimal_read_whole(text, &number, error))
        return false;
    if (number.huge)
        return error_set(error, STATUS_USAGE, "'%.80s' is out of range: the limit is 2^127 - 1",
                         text);
    *value = number.negative ? -number.digits : number.digits;
    return true;
}

static bool integer_read(const char *text, int64_t min, int64_t max, int64_t *value, Error *error)
{
    Decimal number;
    if (!decimal_read_whole(text, &number, error))
        return false;
    __int128 size = number.huge ? UINT64_MAX : number.digits;
    __int128 exact = number.negative ? -size : size;
    if (exact < min)
        return error_set(error, STATUS_USAGE, "'%.80s' is %s: it must be at least %" PRId64, text,
                         exact < 0 && min >= 0 ? "negative, and out of range" : "out of range",
                         min);
    if (exact > max)
        return error_set(error, STATUS_USAGE, "'%.80s' is out of range: the limit is %" PRId64,
                         text, max);
    *value = (int64_t)exact;
    return true;
}

static bool integer_read_part(const char *text, size_t length, int64_t min, int64_t max,
                              int64_t *value, Error *error)
{
    text = word_span(text, &length);
    char *trimmed = calloc(length + 1, 1);
    if (!trimmed)
        return error_set(error, STATUS_FAILED, "out of memory");
    memcpy(trimmed, text, length);
    bool read = integer_read(trimmed, min, max, value, error);
    free(trimmed);
    return read;
}

bool parse_integer(const char *text, int64_t min, int64_t max, int64_t *value, Error *error)
{
    return integer_read_part(text, strlen(text), min, max, value, error);
}

bool parse_boolean(const char *text, bool *value, Error *error)
{
    *value = word_same(text, "true") || word_same(text, "yes");
    if (*value || word_same(text, "false") || word_same(text, "no"))
        return true;
    return error_set(error, STATUS_USAGE, "'%.80s' is not true, false, yes or no", text);
}

bool parse_range(const char *text, int64_t min, int64_t max, Range *range, Error *error)
{
    const char *dots = strstr(text, "..");
    if (!dots) {
        if (parse_integer(text, min, max, &range->first, error)) {
            range->last = range->first;
            return true;
        }
        if (*text && strchr(text + 1, '-') && !text[strspn(text, DIGITS "- ")])
            error_format(error, STATUS_USAGE, "%s; a range is written 1..100", error->message);
        return false;
    }
    if (!integer_read_part(text, (size_t)(dots - text), min, max, &range->first, error) ||
        !parse_integer(dots + 2, min, max, &range->last, error))
        return error_prefix(error, "in the range '%.80s'", text);
    if (range->first > range->last)
        return error_set(error, STATUS_USAGE,
                         "the range '%.80s' runs backwards; write %" PRId64 "..%" PRId64, text,
                         range->last, range->first);
    return true;
}

/* Whether an item is the 000 of 1,000 or the 050 of 2,050..3,000. */
static bool looks_like_thousands(const Items *before, const char *item)
{
    if (!before->count || item[0] != '0' || strspn(item, DIGITS) != 3)
        return false;
    const char *previous = before->items[before->count - 1];
    return isdigit((unsigned char)previous[strlen(previous) - 1]);
}

size_t parse_item_length(const char *text)
{
    size_t length = 0;
    for (ptrdiff_t open = 0; text[length] && (open > 0 || text[length] != ','); length++)
        open += (text[length] == '(') - (text[length] == ')');
    return length;
}

static bool items_split(const char *text, Items *items, Error *error)
{
    size_t most = 1;
    for (const char *at = text; *at; at++)
        most += *at == ',';
    items->items = alloc_zeroed(most, sizeof *items->items);
    for (const char *at = text, *end = NULL; !end || *end; at = end + 1) {
        end = at + parse_item_length(at);
        char *item = word_trim(at, (size_t)(end - at));
        bool thousands = looks_like_thousands(items, item);
        items->items[items->count++] = item;
        if (!*item)
            return error_set(error, STATUS_USAGE, "the list '%.80s' has an empty item", text);
        if (thousands)
            return error_set(
                error, STATUS_USAGE,
                "'%.80s' is ambiguous: it could be a list or a thousand. Write 1000 or "
                "1_000 for a thousand, and a list with no leading zeros",
                text);
    }
    return true;
}

bool parse_items(const char *text, Items *items, Error *error)
{
    *items = (Items){0};
    char *list = word_trim(text, strlen(text));
    size_t length = strlen(list);
    bool bracketed = length >= 2 && list[0] == '[' && list[length - 1] == ']';
    if (bracketed)
        list[length - 1] = '\0';
    bool split = items_split(list + bracketed, items, error);
    free(list);
    if (!split)
        items_free(items);
    return split;
}

void items_free(Items *items)
{
    for (size_t i = 0; i < items->count; i++)
        free(items->items[i]);
    free(items->items);
    *items = (Items){0};
}

bool parse_ranges(const char *text, int64_t min, int64_t max, Ranges *ranges, Error *error)
{
    *ranges = (Ranges){0};
    Items items;
    if (!parse_items(text, &items, error))
        return false;
    *ranges = (Ranges){alloc_zeroed(items.count, sizeof(Range)), items.count};
    __int128 length = 0;
    bool read = true;
    for (size_t i = 0; read && i < items.count; i++) {
        Range *range = &ranges->ranges[i];
        read = parse_range(items.items[i], min, max, range, error);
        length += (__int128)range->last - range->first + 1;
    }
    if (read && length > INT64_MAX)
        read = error_set(error, STATUS_USAGE, "'%.80s' has more values than the limit of 2^63 - 1",
                         text);
    items_free(&items);
    if (!read)
        ranges_free(ranges);
    return read;
}

bool ranges_contain(const Ranges *ranges, int64_t value)
{
    for (size_t i = 0; i < ranges->range_count; i++)
        if (ranges->ranges[i].first <= value && value <= ranges->ranges[i].last)
            return true;
    return false;
}

int64_t ranges_length(const Ranges *ranges)
{
    int64_t length = 0;
    for (size_t i = 0; i < ranges->range_count; i++)
        length += ranges->ranges[i].last - ranges->ranges[i].first + 1;
    return length;
}

int64_t ranges_at(const Ranges *ranges, int64_t index)
{
    const Range *range = ranges->ranges;
    for (; index > range->last - range->first; range++)
        index -= range->last - range->first + 1;
    return range->first + index;
}

void ranges_free(Ranges *ranges)
{
    free(ranges->ranges);
    *ranges = (Ranges){0};
}
