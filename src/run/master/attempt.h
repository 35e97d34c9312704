/* The record of one start of a job. */
#ifndef GAMECENSUS_RUN_MASTER_ATTEMPT_H
#define GAMECENSUS_RUN_MASTER_ATTEMPT_H

#include "run/rank/resources.h"

/* Describes this build, CPU, launch and Slurm job. */
Attempt attempt_describe(const Resources *resources);

#endif
