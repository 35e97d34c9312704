/* What every C test includes: cmocka, the knob for longer random tests, and a skip with a reason.
 */
#ifndef GAMECENSUS_TESTS_TESTING_H
#define GAMECENSUS_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Random tests multiply their number of cases by this: GAMECENSUS_EFFORT, or 1. */
static inline long testing_effort(void)
{
    const char *effort = getenv("GAMECENSUS_EFFORT");
    return effort ? strtol(effort, NULL, 10) : 1;
}

/* Skips the test, in the words with which pytest does, so that scripts/test lists it. */
#define testing_skip(format, ...)                                                                  \
    do {                                                                                           \
        print_message("SKIPPED [1] unit/%s:%d: " format "\n", strrchr("/" __FILE__, '/') + 1,      \
                      __LINE__, ##__VA_ARGS__);                                                    \
        skip();                                                                                    \
        abort(); /* skip does not return, but is not declared so */                                \
    } while (0)

#endif
