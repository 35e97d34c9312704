/* The text of a job file, without what an editor or a web page has added to it. */
#ifndef GAMECENSUS_CLI_JOB_FILE_TEXT_H
#define GAMECENSUS_CLI_JOB_FILE_TEXT_H

#include <stddef.h>

#include "base/error.h"

/* Returns UTF-8, to be freed, in which every space is a plain one and the fences of Markdown are
 * comments. Each line keeps its number. NULL on failure; `path` is for the message. */
char *job_file_text(const unsigned char *bytes, size_t size, const char *path, Error *error);

/* The number, from 1, of the line that holds the byte at `offset`. */
size_t job_file_line(const char *text, size_t offset);

#endif
