/* The two comparisons of output_against, which says how they fail. */
#ifndef GAMECENSUS_CLI_OUTPUT_AGAINST_H
#define GAMECENSUS_CLI_OUTPUT_AGAINST_H

#include "cli/output/scan.h"

/* `view` is a sequence of the source. */
bool against_bfile(const RowSource *source, const View *view, const char *path, Error *error);

bool against_result(const Job *job, const StoredJob *stored, const char *path, Error *error);

#endif
