/* Integers, ranges, sizes and durations: an accepted value has one spelling, which stays as it is.
 */
#include "fuzz.h"

#include "job/job.h"

static void check_spelling(KeyType type, const char *text)
{
    const Key key = {"key", type, .min = INT64_MIN, .max = INT64_MAX};
    Error error;
    char *spelling = key_canonical(&key, text, &error);
    if (!fuzz_accepted(spelling != NULL, &error))
        return;
    char *again = key_canonical(&key, spelling, &error);
    assert(again && !strcmp(spelling, again));
    free(spelling);
    free(again);
}

static void check_ranges(const char *text)
{
    Ranges ranges;
    Error error;
    if (!parse_ranges(text, INT64_MIN, INT64_MAX, &ranges, &error))
        return;
    int64_t length = ranges_length(&ranges);
    assert(ranges_at(&ranges, length - 1) == ranges.ranges[ranges.range_count - 1].last);
    assert(ranges_contain(&ranges, ranges_at(&ranges, length / 2)));
    ranges_free(&ranges);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const KeyType types[] = {KEY_INTEGER, KEY_BOOLEAN, KEY_SIZE, KEY_DURATION,
                                    KEY_INTEGER_LIST};
    char *text = fuzz_text(bytes, size);
    for (size_t i = 0; i < LENGTH_OF(types); i++)
        check_spelling(types[i], text);
    check_ranges(text);
    free(text);
    return 0;
}
