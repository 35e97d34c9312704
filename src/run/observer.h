/* How a run tells its caller what is going on, since it prints nothing itself. */
#ifndef GAMECENSUS_RUN_OBSERVER_H
#define GAMECENSUS_RUN_OBSERVER_H

#include "store/stored_job.h"

typedef struct {
    size_t units, units_done, units_resumed; /* the last were done before this start */
    double cost, cost_done, cost_resumed;    /* the same, as the plan's estimates */
    double seconds;                          /* since this start */
    int threads;                             /* of all the ranks that have reported */
    bool saved;                              /* whether there is a file */
    bool over;                               /* this is the last call */
} Progress;

/* Either call may be NULL. Both come from the calling thread. */
typedef struct {
    Notice *notice;
    void (*progress)(void *context, const Progress *progress); /* many times a second */
    void *context;
} Observer;

#endif
