/* The comparisons of output_against, which says how they fail. */
#ifndef GAMECENSUS_CLI_OUTPUT_AGAINST_H
#define GAMECENSUS_CLI_OUTPUT_AGAINST_H

#include "cli/output/scan.h"

/* `view` is a sequence of the source. */
bool against_bfile(const RowSource *source, const View *view, const char *path, Error *error);

/* `view` is of a chess job's table `divide`, and the file is an engine's list of first moves with
 * their counts. Prints the moves on which the two disagree. */
bool against_divide(const RowSource *source, const View *view, const char *path, Error *error);

bool against_result(const Job *job, const StoredJob *stored, const char *path, Error *error);

#endif
