/* The record of one start of a job. */
#ifndef GAMECENSUS_RUN_ATTEMPT_H
#define GAMECENSUS_RUN_ATTEMPT_H

#include "store/stored_job.h"

/* Describes this build, CPU, launch and Slurm job. */
Attempt attempt_describe(int threads);

#endif
