/* The threads of one rank that compute units. The rank's main thread posts them the master's
 * messages and collects theirs, beginning with a MESSAGE_READY. A thread that writes rows faster
 * than they are collected is made to wait, so a crew holds a few megabytes of them at most. */
#ifndef GAMECENSUS_RUN_THREAD_POOL_H
#define GAMECENSUS_RUN_THREAD_POOL_H

#include "run/resources.h"

typedef struct Crew Crew;

/* Borrows the workload. NULL if the threads cannot be started. */
Crew *crew_start(const Workload *workload, const Resources *resources, Error *error);

/* Takes a MESSAGE_ASSIGN or MESSAGE_CANCEL. */
void crew_post(Crew *crew, Message *message);

/* Appends the crew's messages, waiting up to `seconds` for the first. */
void crew_collect(Crew *crew, double seconds, MessageQueue *reports);

/* Drops all work, waits for the threads and frees the crew. Accepts NULL. */
void crew_end(Crew *crew);

#endif
