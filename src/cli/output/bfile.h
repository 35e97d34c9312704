/* Reading a b-file: a term to a line, as an index and a value. Failures are STATUS_USAGE, and name
 * the file, the line and the cause. */
#ifndef GAMECENSUS_CLI_OUTPUT_BFILE_H
#define GAMECENSUS_CLI_OUTPUT_BFILE_H

#include "cli/output/text_file.h"

/* Open `file`, and zero the rest. */
typedef struct {
    TextFile file;
    bool ended;
    int64_t count; /* of the terms read */
    /* The latest term. Its value has no plus sign or leading zero. */
    int64_t index;
    const char *value;
} Bfile;

/* Reads the next term, or sets `ended`. */
bool bfile_next(Bfile *bfile, Error *error);

#endif
