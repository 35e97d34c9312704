/* Numbers, ranges, sizes and durations as people type them. */
#include "testing.h"

#include <string.h>

#include "base/alloc.h"
#include "base/word.h"
#include "job/job.h"

typedef struct {
    const char *typed, *expected; /* a spelling, or part of a message */
} Case;

static void assert_spellings(KeyType type, const Case *cases, size_t count)
{
    const Key key = {"key", type, .min = INT64_MIN, .max = INT64_MAX};
    for (size_t i = 0; i < count; i++) {
        Error error;
        char *spelling = key_canonical(&key, cases[i].typed, &error);
        assert_string_equal(spelling ? spelling : error.message, cases[i].expected);
        free(spelling);
    }
}

static void assert_refusals(KeyType type, const Case *cases, size_t count)
{
    const Key key = {"key", type, .min = 0, .max = INT64_MAX};
    for (size_t i = 0; i < count; i++) {
        Error error;
        assert_null(key_canonical(&key, cases[i].typed, &error));
        assert_int_equal(error.status, STATUS_USAGE);
        if (!strstr(error.message, cases[i].expected))
            fail_msg("'%s' gave: %s", cases[i].typed, error.message);
    }
}

static void test_integers(void **state)
{
    (void)state;
    const Case good[] = {
        {"0", "0"},
        {" +12 ", "12"},
        {"-0", "0"},
        {"\u22123", "-3"},
        {"1_000_000", "1000000"},
        {"1e6", "1000000"},
        {"1E+06", "1000000"},
        {"2.5e6", "2500000"},
        {"100e-2", "1"},
        {"5.0", "5"},
        {"0e999999999", "0"},
        {"9007199254740993e3", "9007199254740993000"}, /* no double holds it */
        {"9223372036854775807", "9223372036854775807"},
        {"-9223372036854775808", "-9223372036854775808"},
    };
    const Case bad[] = {
        {"", "not a whole number"},
        {"ten", "not a whole number"},
        {"0x10", "not a whole number"},
        {"1__0", "not a whole number"},
        {"1e", "not a whole number"},
        {"1 000", "not a whole number"},
        {"2.5", "fractional"},
        {"1e-1", "fractional"},
        {"-1", "negative"},
        {"07", "leading zero"},
        {"000", "leading zero"},
        {"1,000", "thousand"},
        {"1.000", "thousands"},
        {"9223372036854775808", "limit is 9223372036854775807"},
        {"1e999999999", "out of range"},
        {"18446744073709551617", "out of range"},
    };
    assert_spellings(KEY_INTEGER, good, LENGTH_OF(good));
    assert_refusals(KEY_INTEGER, bad, LENGTH_OF(bad));
}

static void test_lists(void **state)
{
    (void)state;
    const Case good[] = {
        {"3", "3"},       {"[1, 2, 5]", "1,2,5"}, {" 1 .. 1e2 , 7", "1..100,7"},
        {"1..1", "1..1"}, {"-5..-1", "-5..-1"},   {"1,100", "1,100"},
    };
    const Case bad[] = {
        {"5..1", "backwards"},      {"1,000", "a list or a thousand"},
        {"1..1,000", "a thousand"}, {"1,,2", "empty item"},
        {"[]", "empty item"},       {"1..", "in the range"},
        {"1...5", "in the range"},  {"1-100", "1..100"},
        {"1,07", "leading zero"},   {"0..9223372036854775807", "more values than the limit"},
    };
    assert_spellings(KEY_INTEGER_LIST, good, LENGTH_OF(good));
    assert_refusals(KEY_INTEGER_LIST, bad, LENGTH_OF(bad));
}

static void test_sizes(void **state)
{
    (void)state;
    const Case good[] = {{"4G", "4G"},       {"4GiB", "4G"},    {" 4 gb", "4G"},
                         {"4096M", "4G"},    {"1.5G", "1536M"}, {"1_000K", "1000K"},
                         {"1025B", "1025B"}, {"1024P", "1024P"}};
    const Case bad[] = {
        {"4096", "unit"},   {"G", "unit"},          {"-4G", "unit"},
        {"4X", "unit"},     {"1,5G", "unit"},       {"4G4M", "unit"},
        {"1-024M", "unit"}, {"0G", "out of range"}, {"99999999999P", "out of range"}};
    assert_spellings(KEY_SIZE, good, LENGTH_OF(good));
    assert_refusals(KEY_SIZE, bad, LENGTH_OF(bad));
}

static void test_durations(void **state)
{
    (void)state;
    const Case good[] = {{"90m", "5400s"},      {"1h30m", "5400s"},        {"1 H 30 min", "5400s"},
                         {"01:30:00", "5400s"}, {"2-00:00:00", "172800s"}, {"48:00:00", "172800s"},
                         {"0.5s", "0.5s"},      {"20ms", "0.02s"},         {"0s", "0s"}};
    const Case bad[] = {
        {"4:00", "hours or minutes"}, {"90", "unit"},  {"1h30", "unit"},    {"30m1h", "unit"},
        {"00:61:00", "unit"},         {"-1s", "unit"}, {"2-12:00", "unit"}, {"99999d", "limit"}};
    assert_spellings(KEY_DURATION, good, LENGTH_OF(good));
    assert_refusals(KEY_DURATION, bad, LENGTH_OF(bad));
}

static void test_booleans(void **state)
{
    (void)state;
    const Case good[] = {{"yes", "true"}, {" TRUE", "true"}, {"No", "false"}, {"false", "false"}};
    const Case bad[] = {{"maybe", "yes or no"}, {"", "yes or no"}};
    assert_spellings(KEY_BOOLEAN, good, LENGTH_OF(good));
    assert_refusals(KEY_BOOLEAN, bad, LENGTH_OF(bad));
}

static void test_ranges_number_their_values_in_order(void **state)
{
    (void)state;
    const int64_t expected[] = {7, -1, 0, 1, 2, 2};
    Ranges ranges;
    Error error;
    assert_true(parse_ranges("7,-1..2,2", -1, 7, &ranges, &error));
    assert_int_equal(ranges_length(&ranges), LENGTH_OF(expected));
    for (size_t i = 0; i < LENGTH_OF(expected); i++)
        assert_int_equal(ranges_at(&ranges, (int64_t)i), expected[i]);
    assert_true(ranges_contain(&ranges, 0));
    assert_false(ranges_contain(&ranges, 3));
    ranges_free(&ranges);
}

static void test_quantities_in_messages(void **state)
{
    (void)state;
    char text[QUANTITY_TEXT_SIZE];
    assert_string_equal(format_size(0, text), "0B");
    assert_string_equal(format_size(3ULL << 29, text), "1.5G");
    assert_string_equal(format_size(UINT64_MAX, text), "16E");
    assert_string_equal(format_duration(0.26, text), "0.3s");
    assert_string_equal(format_duration(59.7, text), "1m00s");
    assert_string_equal(format_duration(7500, text), "2h05m");
    assert_string_equal(format_duration(90000, text), "1d01h");
    assert_string_equal(format_duration(3.2e9, text), "101 years");
}

static const char *closest(const char *typed)
{
    static const char *const words[] = {"depth", "split-depth", "s", "threads", "time-limit"};
    Guess guess = {.typed = typed};
    for (size_t i = 0; i < LENGTH_OF(words); i++)
        assert_false(guess_offer(&guess, words[i]));
    return guess.closest ? guess.closest : "none";
}

static void test_words(void **state)
{
    (void)state;
    assert_true(word_same(" Split_Depth", "split-depth"));
    assert_true(word_same("MIS\u00c8RE", "misere"));
    assert_true(word_same("mise\u0300re", "misere"));
    assert_string_equal(closest("dept"), "depth");
    assert_string_equal(closest("detph"), "depth");
    assert_string_equal(closest("time"), "time-limit");
    assert_string_equal(closest("q"), "none");
    assert_string_equal(closest("colour"), "none");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_integers),
        cmocka_unit_test(test_lists),
        cmocka_unit_test(test_sizes),
        cmocka_unit_test(test_durations),
        cmocka_unit_test(test_booleans),
        cmocka_unit_test(test_ranges_number_their_values_in_order),
        cmocka_unit_test(test_quantities_in_messages),
        cmocka_unit_test(test_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
