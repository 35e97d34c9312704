/* What a job will cost, from its plan and a timed sample of its units. */
#ifndef GAMECENSUS_RUN_ESTIMATE_H
#define GAMECENSUS_RUN_ESTIMATE_H

#include "run/observer.h"
#include "run/rank/resources.h"

typedef struct {
    size_t units, timed_units;
    size_t units_left; /* that the job's file has not finished */
    double seconds_left;
    double seconds;         /* of all the units, on one core of this CPU */
    double longest_seconds; /* of one unit */
    const char *kernel;
    Resources resources;  /* that a run on this host would take */
    uint64_t unit_memory; /* the most that one unit would like */
    uint64_t file_bytes;  /* before compression */
} Estimate;

/* Takes the plan of the file that the job was read from, or else plans it, which the observer (or
 * NULL) may watch. Then computes for a few seconds, or up to a minute for a job of hours. Writes
 * nothing. */
bool estimate_job(Job *job, const Observer *observer, Estimate *estimate, Error *error);

#endif
