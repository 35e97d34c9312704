/* What the commands that compute have in common. */
#ifndef GAMECENSUS_CLI_COMMANDS_RUN_H
#define GAMECENSUS_CLI_COMMANDS_RUN_H

#include "job/job.h"

/* Computes or resumes the job in the file `output`, which may be NULL, showing its progress. Then
 * prints the result, and fails with STATUS_MISMATCH if the kind's verdict is against it. */
bool run_and_print(Job *job, const char *output, Error *error);

#endif
