/* The reasons to stop a run early: a signal, the `time-limit` key, and the end of a Slurm job. */
#ifndef GAMECENSUS_RUN_RANK_STOPPING_H
#define GAMECENSUS_RUN_RANK_STOPPING_H

#include "base/stop.h"

/* The warnings of batch systems (SIGUSR1, SIGUSR2 and SIGXCPU) from now on ask for a stop, and
 * never end the process. */
void stopping_catch_warnings(void);
/* Whether SIGINT, SIGTERM and SIGHUP do the same. A second Ctrl-C ends the process regardless, and
 * under nohup SIGHUP stays ignored. */
void stopping_catch_interrupts(bool catch);
/* The signal that was caught, or 0. */
int stopping_signal(void);
/* Rises with that signal. */
const StopFlag *stopping_flag(void);
/* "by SIGTERM", for one of those. */
const char *stopping_reason(int signal);

typedef struct {
    double time; /* on the clock of clock_seconds; infinite for none */
    const char *reason;
    double own_time;  /* by `time-limit` alone */
    double slurm_end; /* in seconds since 1970, if that is what sets `time`; else 0 */
} Deadline;

/* For a run that begins now. Inside a Slurm job this may call squeue. */
Deadline stopping_deadline(double time_limit);
/* Slurm moves the end of a job that was suspended or given more time. So when that deadline comes,
 * this asks squeue, and may put it off. */
bool stopping_deadline_passed(Deadline *deadline);

#endif
