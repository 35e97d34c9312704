/* An accepted suite has one spelling, which is read back to the same suite. */
#include "fuzz.h"

#include "kinds/chess/suite.h"

static void check(const char *text, SuiteReading reading)
{
    Error error;
    Suite *suite = suite_read(text, reading, &error);
    if (!fuzz_accepted(suite != NULL, &error))
        return;
    char *spelling = suite_spell(suite);
    Suite *again = suite_read(spelling, reading, &error);
    assert(again && again->deepest == suite->deepest);
    char *second = suite_spell(again);
    assert(!strcmp(spelling, second));
    free(spelling);
    free(second);
    suite_free(suite);
    suite_free(again);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = fuzz_text(bytes, size);
    check(text, (SuiteReading){.mirror = true, .depth = -1});
    check(text, (SuiteReading){.x_fen = true, .depth = 3});
    free(text);
    return 0;
}
