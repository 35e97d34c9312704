/* Progress on standard error: a bar on a terminal, and a line a minute in a log. */
#ifndef GAMECENSUS_CLI_PROGRESS_H
#define GAMECENSUS_CLI_PROGRESS_H

#include "job/job.h"
#include "run/observer.h"

typedef struct {
    bool quiet, terminal;
    bool begun, drawn, warned;
    double next; /* when to show more, in seconds since the start; 0 until that is set */
} Meter;

/* An observer that prints notices, and shows progress unless the job is `quiet`. Borrows `meter`.
 */
Observer progress_observer(Meter *meter, const Job *job);

#endif
