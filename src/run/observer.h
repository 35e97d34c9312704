/* How a run tells its caller what is going on, since it prints nothing itself. */
#ifndef GAMECENSUS_RUN_OBSERVER_H
#define GAMECENSUS_RUN_OBSERVER_H

#include "job/job.h"
#include "store/stored_job.h"

typedef struct {
    size_t units, units_done, units_resumed; /* the last were done before this start */
    double cost, cost_done, cost_resumed;    /* the same, as the plan's estimates */
    double cost_under_way;                   /* done within the units that are not finished */
    double seconds;                          /* since this start */
    int threads;                             /* of all the ranks that have reported */
    bool saved;                              /* whether there is a file */
    bool planning;                           /* then only the costs and the seconds are set */
    bool over; /* this is the last call of planning, or of computing */
} Progress;

/* Any call may be NULL. All come from the calling thread. */
typedef struct {
    Notice *notice;
    void (*progress)(void *context, const Progress *progress); /* many times a second */
    void *context;
    /* Whether the caller will read a table of the result. A run without a file keeps no other. */
    bool (*reads)(const Job *job, const char *table);
} Observer;

#endif
