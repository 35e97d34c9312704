/* What every C test includes: cmocka, and the knob for longer random tests. */
#ifndef GAMECENSUS_TESTS_TESTING_H
#define GAMECENSUS_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

/* Random tests multiply their number of cases by this: GAMECENSUS_EFFORT, or 1. */
static inline long testing_effort(void)
{
    const char *effort = getenv("GAMECENSUS_EFFORT");
    return effort ? strtol(effort, NULL, 10) : 1;
}

#endif
