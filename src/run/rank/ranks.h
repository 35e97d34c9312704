/* The processes of one launch. Rank 0, the master, alone reads arguments and files and prints; the
 * others compute what it sends them. Without a launcher there is only this process.
 *
 *     if (ranks_join(count, words, &error)) {
 *         if (ranks_is_master()) ...the command, which may run one job...
 *         else ranks_serve();
 *     }
 *     ...print any error, flush the output...
 *     return ranks_leave(status, notice);
 */
#ifndef GAMECENSUS_RUN_RANK_RANKS_H
#define GAMECENSUS_RUN_RANK_RANKS_H

#include "store/stored_job.h"

/* Collective. `words` are the program's arguments. Refuses a launch that started separate copies of
 * rank 0, or ranks with different words. */
bool ranks_join(int count, char **words, Error *error);
bool ranks_is_master(void);

/* A worker's whole life: returns when the master leaves. Its errors go to the master. */
void ranks_serve(void);

/* Collective, and the last call of a process. Returns `status`; or, if some rank stays silent for
 * ten seconds, says so and ends them all with it. Does nothing in a process that has not joined. */
int ranks_leave(int status, Notice *notice);

#endif
