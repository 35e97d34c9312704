/* Tables on standard output, as a job's output and sequence keys ask. */
#ifndef GAMECENSUS_CLI_OUTPUT_H
#define GAMECENSUS_CLI_OUTPUT_H

#include "base/table.h"
#include "cli/command.h"

/* Prints from the complete result in the file `path`, which was computed for `job`. */
bool output_result(const Job *job, const char *path, Error *error);

/* Compares the complete result in `path` with `other`: a b-file, whose terms are held against the
 * job's sequence, or another result, whose shared rows are compared. Says on standard output how
 * much agrees. A difference is STATUS_MISMATCH, and having nothing in common STATUS_USAGE. */
bool output_against(const Job *job, const char *path, const char *other, Error *error);

/* Prints rows held in memory, as the flags `format`, `column` and `where` ask. A command that uses
 * this sets `takes` to include TAKES_OUTPUT. With `format: table`, a single row is printed
 * downwards, one column a line. */
bool output_rows(const Arguments *arguments, const Table *table, const void *rows, size_t count,
                 Error *error);

#endif
