/* Asking a cluster what it allows. Where it does not answer, nothing is limited, and sbatch has the
 * last word. `clusters` is the value for --clusters, or NULL for the usual one. */
#ifndef GAMECENSUS_CLI_SLURM_LIMITS_H
#define GAMECENSUS_CLI_SLURM_LIMITS_H

#include <stdint.h>

#include "cli/slurm/client.h"

/* The most tasks that an array may have; 0 if arrays are turned off. */
int64_t limits_array_size(const char *clusters);

/* The value of --mem, in megabytes, that asks for all the memory that a job may have on a whole
 * node. It is 0 unless MaxMemPerNode or MaxMemPerCPU holds some back. `partitions` is the value of
 * --partition; if that is NULL, Slurm is asked where it would put the job of the command `sbatch`.
 */
uint64_t limits_node_memory(const char *clusters, const char *partitions, const Words *sbatch);

#endif
