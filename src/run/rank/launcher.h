/* What a launcher has told this process, before any MPI is started. */
#ifndef GAMECENSUS_RUN_RANK_LAUNCHER_H
#define GAMECENSUS_RUN_RANK_LAUNCHER_H

#include "base/error.h"

/* Whether there may be other ranks, so that MPI must be started. */
bool launcher_needs_mpi(void);

/* Refuses with STATUS_USAGE a launch of which MPI has joined only `ranks` processes. */
bool launcher_check(int ranks, Error *error);

/* For each CPU that the system may have, 1 if this process may run on it and otherwise 0. To be
 * freed. *count is the same for all the processes of a node. */
int *launcher_affinity(int *count);

#endif
