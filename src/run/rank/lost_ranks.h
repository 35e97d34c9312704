/* Which ranks have died, where MPI lets the others outlive them: under `mpirun --with-ft ulfm` of
 * Open MPI 5. Any other launcher ends every rank with the first. Only the main thread may call. */
#ifndef GAMECENSUS_RUN_RANK_LOST_RANKS_H
#define GAMECENSUS_RUN_RANK_LOST_RANKS_H

#include "run/message.h"

/* Once MPI has started. Where it can, makes MPI's calls return their errors from now on. */
void lost_ranks_watch(int size);

/* Gives a rank up, because a message to or from it has failed. */
void lost_ranks_add(int rank);
bool lost_ranks_has(int rank);
bool lost_ranks_any(void);

/* Asks MPI for deaths, and appends one MESSAGE_LOST for each rank lost since the last call. */
void lost_ranks_poll(MessageQueue *arrived);

#endif
