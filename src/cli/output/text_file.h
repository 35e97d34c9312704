/* Reading a text file line by line, with any line ending. Failures are STATUS_USAGE, and name the
 * file, the line and the cause. */
#ifndef GAMECENSUS_CLI_OUTPUT_TEXT_FILE_H
#define GAMECENSUS_CLI_OUTPUT_TEXT_FILE_H

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

enum { TEXT_FILE_MAX_LINE = 1 << 16 };

typedef struct {
    FILE *stream;     /* feof says whether there are more lines */
    const char *path; /* borrowed */
    int64_t line_number;
    char line[TEXT_FILE_MAX_LINE + 1];
} TextFile;

bool text_file_open(TextFile *file, const char *path, Error *error);
void text_file_close(TextFile *file); /* after a failure too */

/* Leaves out the line's end, and all from the character `comment` on, unless that is NUL. */
bool text_file_read_line(TextFile *file, char comment, Error *error);

/* Puts the file and line before an error's message. Returns false. */
bool text_file_blame(const TextFile *file, Error *error);

#endif
