/* Reading a b-file: a term to a line, as an index and a value. Failures are STATUS_USAGE, and name
 * the file, the line and the cause. */
#ifndef GAMECENSUS_CLI_OUTPUT_BFILE_H
#define GAMECENSUS_CLI_OUTPUT_BFILE_H

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

enum { BFILE_MAX_LINE = 1 << 16 };

/* Set `file` and `path`, which are borrowed, and zero the rest. */
typedef struct {
    FILE *file;
    const char *path;
    bool ended;
    int64_t count; /* of the terms read */
    /* The latest term. Its value has no plus sign or leading zero. */
    int64_t index, line_number;
    const char *value;
    char line[BFILE_MAX_LINE + 1];
} Bfile;

/* Reads the next term, or sets `ended`. */
bool bfile_next(Bfile *bfile, Error *error);

#endif
