/* Queueing a job with sbatch. */
#ifndef GAMECENSUS_CLI_SLURM_SBATCH_H
#define GAMECENSUS_CLI_SLURM_SBATCH_H

#include "base/error.h"
#include "cli/slurm/client.h"

/* Owns both. */
typedef struct {
    char *id;
    char *cluster; /* NULL unless sbatch names one */
} Queued;

void queued_free(Queued *queued);

/* Fails with STATUS_USAGE unless sbatch is on PATH. */
bool sbatch_find(Error *error);

/* Runs a command that begins with "sbatch". All that it prints but the id goes to standard error.
 * Fails with STATUS_FAILED, and leaves `queued` empty. */
bool sbatch_call(const Words *command, Queued *queued, Error *error);

#endif
