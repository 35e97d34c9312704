/* From a value as it was typed to its one spelling, for each type of key. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/expression/expression.h"
#include "base/word.h"
#include "job/job.h"

static char *canonical_integer(const Key *key, const char *text, Error *error)
{
    int64_t value;
    if (!parse_integer(text, key->min, key->max, &value, error))
        return NULL;
    return alloc_printf("%" PRId64, value);
}

static char *canonical_boolean(const char *text, Error *error)
{
    bool value;
    if (!parse_boolean(text, &value, error))
        return NULL;
    return alloc_printf("%s", value ? "true" : "false");
}

static char *canonical_word(const Key *key, const char *text, Error *error)
{
    Guess guess = {.typed = text};
    for (const char *const *choice = key->choices; *choice; choice++)
        if (guess_offer(&guess, *choice))
            return alloc_printf("%s", *choice);
    guess_explain(&guess, "value", error);
    return NULL;
}

static char *canonical_size(const char *text, Error *error)
{
    uint64_t amount;
    if (!parse_size(text, &amount, error))
        return NULL;
    const char *letter = "BKMGTP";
    for (; amount % 1024 == 0 && letter[1]; letter++)
        amount /= 1024;
    return alloc_printf("%" PRIu64 "%c", amount, *letter);
}

/* To the microsecond. A shorter time is rounded up, since 0 may stand for no limit. */
static char *canonical_duration(const char *text, Error *error)
{
    double seconds;
    if (!parse_duration(text, &seconds, error))
        return NULL;
    char *digits = alloc_printf("%.6f", seconds > 0 && seconds < 1e-6 ? 1e-6 : seconds);
    size_t length = strlen(digits);
    while (digits[length - 1] == '0')
        length--;
    length -= digits[length - 1] == '.';
    char *canonical = alloc_printf("%.*ss", (int)length, digits);
    free(digits);
    return canonical;
}

static char *canonical_text(const Key *key, const char *text, Error *error)
{
    return key->normalise ? key->normalise(text, error) : alloc_printf("%s", text);
}

static char *canonical_expression(const Key *key, const char *text, Error *error)
{
    Expression *expression = expression_parse(text, key->names, error);
    char *canonical = expression ? alloc_printf("%s", expression_text(expression)) : NULL;
    expression_free(expression);
    return canonical;
}

static char *canonical_expressions(const Key *key, const char *text, Error *error)
{
    Expressions list;
    if (!expressions_parse(text, key->names, &list, error))
        return NULL;
    char *canonical = expressions_text(&list, error);
    expressions_free(&list);
    return canonical;
}

/* 1..1 stays a range, because it says which key a sweep runs through. */
static char *canonical_range(const Key *key, const char *text, Error *error)
{
    Range range;
    if (!parse_range(text, key->min, key->max, &range, error))
        return NULL;
    if (!strstr(text, ".."))
        return alloc_printf("%" PRId64, range.first);
    return alloc_printf("%" PRId64 "..%" PRId64, range.first, range.last);
}

static char *items_join(const Items *items)
{
    size_t size = 1;
    for (size_t i = 0; i < items->count; i++)
        size += strlen(items->items[i]) + 1;
    char *list = alloc_zeroed(size, 1), *end = list;
    for (size_t i = 0; i < items->count; i++)
        end = stpcpy(stpcpy(end, i ? "," : ""), items->items[i]);
    return list;
}

static char *canonical_list(const Key *key, const char *text,
                            char *(*canonical_item)(const Key *, const char *, Error *),
                            Error *error)
{
    Items items;
    if (!parse_items(text, &items, error))
        return NULL;
    bool valid = true;
    for (size_t i = 0; valid && i < items.count; i++) {
        char *item = canonical_item(key, items.items[i], error);
        free(items.items[i]);
        items.items[i] = item;
        valid = item != NULL;
    }
    char *list = valid ? items_join(&items) : NULL;
    items_free(&items);
    return list;
}

static char *canonical_integers(const Key *key, const char *text, Error *error)
{
    Ranges ranges; /* only to hold their total length to its limit */
    if (!parse_ranges(text, key->min, key->max, &ranges, error))
        return NULL;
    ranges_free(&ranges);
    return canonical_list(key, text, canonical_range, error);
}

char *key_canonical(const Key *key, const char *text, Error *error)
{
    switch (key->type) {
    case KEY_INTEGER:
        return canonical_integer(key, text, error);
    case KEY_BOOLEAN:
        return canonical_boolean(text, error);
    case KEY_WORD:
        return canonical_word(key, text, error);
    case KEY_SIZE:
        return canonical_size(text, error);
    case KEY_DURATION:
        return canonical_duration(text, error);
    case KEY_EXPRESSION:
        return canonical_expression(key, text, error);
    case KEY_EXPRESSIONS:
        return canonical_expressions(key, text, error);
    case KEY_INTEGER_LIST:
        return canonical_integers(key, text, error);
    case KEY_WORD_LIST:
        return canonical_list(key, text, canonical_word, error);
    case KEY_TEXT_LIST:
        return canonical_list(key, text, canonical_text, error);
    case KEY_TEXT:
        break;
    }
    return canonical_text(key, text, error);
}
