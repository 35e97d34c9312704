/* Files of published data, which lie outside the repository. */
#ifndef GAMECENSUS_TESTS_SHARED_FILE_H
#define GAMECENSUS_TESTS_SHARED_FILE_H

#include "testing.h"

#include <stdio.h>

/* Opens one for reading, or skips the test. */
static inline FILE *shared_open(const char *name)
{
    const char *folder = getenv("GAMECENSUS_SHARED");
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder ? folder : "../shared", name);
    FILE *file = fopen(path, "r");
    if (!file) {
        skip();
        abort(); /* skip does not return, but is not declared so */
    }
    return file;
}

#endif
