/* Running a job from start to result. Only the master of a team calls these. */
#ifndef GAMECENSUS_RUN_RUN_H
#define GAMECENSUS_RUN_RUN_H

#include "kinds/job.h"
#include "run/observer.h"
#include "store/ledger.h"

/* A finished job or shard. Starts zeroed. */
typedef struct {
    const Record *record;
    Ledger *ledger; /* the record's owner is one of these */
    Record *opened;
} Result;

/* Starts or resumes a prepared job in the file `path`, or with no file where that is NULL. Computes
 * nothing if the file is finished. An existing file lends the job its adopted, output and sequence
 * keys, and another job's file is refused with STATUS_USAGE. STATUS_STOPPED follows a checkpoint.
 * A team can run one job. */
bool run_job(Job *job, const char *path, const Observer *observer, Result *result, Error *error);
void result_close(Result *result);

/* Refuses what would fail on any node: a job that does not fit its `memory` key, or has no plan.
 * Then writes the job and its plan, and computes nothing. With `shards` 0 the job goes to paths[0]
 * as it is; otherwise its shard I goes to paths[I]. A file that exists must hold that job already,
 * and is left alone, even while it runs; if one does not, nothing is written. */
bool run_create(const Job *job, const char *const *paths, int64_t shards, Notice *notice,
                Error *error);
/* The same, but writes nothing. */
bool run_validate(const Job *job, const char *const *paths, int64_t shards, Error *error);

/* Gathers and finishes a ledger that holds all its units, as after ledger_merge. */
bool run_finish(const Job *job, Ledger *ledger, Error *error);

/* The kind's verdict on a finished record of the job: STATUS_MISMATCH for a finding. A shard has
 * none. */
bool run_verdict(const Job *job, const Record *record, Error *error);

#endif
