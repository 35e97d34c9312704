/* What a job will cost, from its plan and a timed sample of its units. */
#ifndef GAMECENSUS_RUN_ESTIMATE_H
#define GAMECENSUS_RUN_ESTIMATE_H

#include "run/resources.h"

typedef struct {
    size_t units, timed_units;
    double seconds;         /* of all the units, on one core of this CPU */
    double longest_seconds; /* of one unit */
    const char *kernel;
    Resources resources;  /* that a run on this host would take */
    uint64_t unit_memory; /* the most that one unit would like */
    uint64_t file_bytes;  /* before compression */
} Estimate;

/* Plans a prepared job, and computes for a few seconds at most. Writes nothing. */
bool estimate_job(const Job *job, Estimate *estimate, Error *error);

#endif
