/* A check: some of a file's units, computed again by another kernel and compared.
 *
 * It is a job of its own, of kind "verify", so it is scheduled, stored and resumed like any other.
 * Its keys say what was sampled; its units keep the recomputed counters and a checksum of the rows;
 * and its one table has a CheckRow for each. */
#ifndef GAMECENSUS_RUN_RECOMPUTE_H
#define GAMECENSUS_RUN_RECOMPUTE_H

#include "run/run.h"
#include "run/stored.h"

typedef struct {
    const char *percent; /* a decimal number in (0, 100] */
    int64_t seed;        /* -1 for the check file's, or else a random one */
    double shorter_than; /* seconds: only units that took less are drawn; 0 for any */
    const char *among;   /* a list of numbers: only those units are drawn; NULL for any */
    const char *path;    /* of the check file, or NULL */
    const Observer *observer;
} CheckRequest;

typedef struct {
    int64_t unit;
    char first_kernel[16], kernel[16]; /* in the checked file, and in the check */
    char extent[128];                  /* "whole", or the corner in words */
    char verdict[8];                   /* "agrees" or "differs" */
} CheckRow;

/* Starts or resumes the check of a stored job that was opened with READ_VERIFY. `job` is the stored
 * job's, with the running keys to use. Fails as run_job does; a difference is recorded, not a
 * failure. */
bool recompute_sample(const Job *job, const StoredJob *checked, const CheckRequest *request,
                      Result *result, Error *error);

/* What a finished check found. */
typedef struct {
    size_t units, differing;
    size_t same_kernel;        /* units whose two kernels were the same */
    CheckRow first_difference; /* if any differ */
    char kernels[128];         /* those used, separated by commas */
    char corner[128];          /* the extent of a unit that was not rechecked whole, or empty */
    const char *seed;          /* owned by the stored job */
} CheckSummary;

bool recompute_summarise(const StoredJob *check, CheckSummary *summary, Error *error);

#endif
