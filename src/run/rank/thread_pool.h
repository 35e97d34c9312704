/* The threads of one rank that compute units: one for each unit at a time, so only one where units
 * are pooled and start threads of their own. The rank's main thread posts them the master's
 * messages and collects theirs, beginning with a MESSAGE_READY. A thread that writes rows faster
 * than they are collected is made to wait, so a pool holds a few megabytes of them at most. */
#ifndef GAMECENSUS_RUN_RANK_THREAD_POOL_H
#define GAMECENSUS_RUN_RANK_THREAD_POOL_H

#include "run/rank/resources.h"

typedef struct ThreadPool ThreadPool;

/* Borrows the workload. NULL if the threads cannot be started. */
ThreadPool *thread_pool_start(const Workload *workload, const Resources *resources, Error *error);

/* Takes any of the master's messages about units. */
void thread_pool_post(ThreadPool *pool, Message *message);

/* Appends the pool's messages, waiting up to `seconds` for the first. */
void thread_pool_collect(ThreadPool *pool, double seconds, MessageQueue *reports);

/* Drops all work, waits for the threads and frees the pool. Accepts NULL. */
void thread_pool_end(ThreadPool *pool);

#endif
