/* Threads that work on one task together, a phase at a time. They take a lock only to start and end
 * a phase, and all that is written in one phase may be read in the next. */
#ifndef GAMECENSUS_BASE_THREAD_TEAM_H
#define GAMECENSUS_BASE_THREAD_TEAM_H

#include <stddef.h>

#include "base/error.h"

typedef struct ThreadTeam ThreadTeam;

/* The caller is thread 0, and alone may use the team. NULL on failure. */
ThreadTeam *team_new(int threads, Error *error);
void team_free(ThreadTeam *team);

/* Calls `work` once on each thread, and waits for them all. */
void team_run(ThreadTeam *team, void (*work)(void *context, int thread), void *context);

/* The first member of whatever is to be put on a work list. */
typedef struct WorkItem {
    struct WorkItem *next;
} WorkItem;

/* A work list is an array of these, one for each thread. Only that thread adds to it. */
typedef struct {
    _Alignas(64) WorkItem *first;
} WorkLane;

static inline void work_lane_add(WorkLane *lane, WorkItem *item)
{
    item->next = lane->first;
    lane->first = item;
}

/* Calls `work` once for each item of a list, and leaves the list as it was. A thread goes through
 * its own lane and then helps with the others, so no one counter is shared by all. If a call
 * returns false, so does this, and the items that are left may be passed over. */
bool team_share(ThreadTeam *team, const WorkLane *list,
                bool (*work)(void *context, int thread, WorkItem *item), void *context);

#endif
