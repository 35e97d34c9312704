/* Who computes which unit, and when: the master's bookkeeping, free of threads, messages and
 * clocks. Units go out largest first. Once all are out, each period that a unit is overdue adds one
 * copy of it on another rank, and the first result wins. */
#ifndef GAMECENSUS_RUN_MASTER_SCHEDULE_H
#define GAMECENSUS_RUN_MASTER_SCHEDULE_H

#include "base/plan.h"

typedef struct Schedule Schedule;

/* A unit in the hands of a rank. */
typedef struct {
    size_t unit;
    /* These are the caller's, and NULL at first. */
    struct PendingRows *pending;
    struct StateWriter *saving;
    struct StateReader *resuming;
} Copy;

/* Borrows the plan. `todo` lists the numbers of the units to compute. */
Schedule *schedule_new(const Plan *plan, const size_t *todo, size_t todo_count, int ranks);
void schedule_free(Schedule *schedule);

/* A rank gets no unit before this call. It computes so many at once, with so many threads each. */
void schedule_enlist(Schedule *schedule, int rank, int units, int unit_threads);

/* The rank is gone, and gets no more. Its units go out again first, unless another rank has a copy.
 * Returns the number of its threads. */
int schedule_lose(Schedule *schedule, int rank);

/* Hands the rank a unit, if it should have one more at time `now`. */
bool schedule_next(Schedule *schedule, int rank, double now, size_t *unit);

/* A rank's copies, valid until its next unit is handed out or released. */
Copy *schedule_copies(Schedule *schedule, int rank, size_t *count);
Copy *schedule_find(Schedule *schedule, int rank, size_t unit); /* NULL if it holds none */

/* The rank has answered for its copy, in whatever way. */
void schedule_release(Schedule *schedule, int rank, size_t unit);
/* Some copy of the unit has got that far, from 0 to 1. */
void schedule_advance(Schedule *schedule, size_t unit, double done);
/* The cost of the furthest that each unfinished unit has got. */
double schedule_under_way(const Schedule *schedule);
/* Records a unit's first result, which took so many core-seconds. Returns whether other copies of
 * it were handed out. */
bool schedule_finish(Schedule *schedule, size_t unit, double seconds);

bool schedule_is_finished(const Schedule *schedule, size_t unit);
size_t schedule_unfinished(const Schedule *schedule);

#endif
