/* Running a job from start to result. Only the master calls these. */
#ifndef GAMECENSUS_RUN_RUN_H
#define GAMECENSUS_RUN_RUN_H

#include "job/job.h"
#include "run/observer.h"
#include "store/writer.h"

/* A finished job or shard. Starts zeroed. */
typedef struct {
    const StoredJob *stored;
    ResultWriter *writer; /* the stored job's owner is one of these */
    StoredJob *opened;
} Result;

/* Starts or resumes a prepared job in the file `path`, or with no file where that is NULL. Computes
 * nothing if the file is finished. An existing file lends the job its adopted, output and sequence
 * keys, and another job's file is refused with STATUS_USAGE. STATUS_STOPPED follows a checkpoint.
 * A shard of a job that was read from a file takes that file's plan. A launch can run one job. */
bool run_job(Job *job, const char *path, const Observer *observer, Result *result, Error *error);
void result_close(Result *result);

/* Writes the job and its plan to `path` and computes nothing, for a run on other nodes: so the job
 * is held against its `memory` key, but not against this host. A file that exists is left alone,
 * even while it runs, and treated as by run_job. Gives the file's state. With `dry`, makes the same
 * checks of the job and writes nothing. */
bool run_create(Job *job, const char *path, bool dry, Notice *notice, State *state, Error *error);

/* Gathers and finishes a writer that holds all its units, as after writer_merge. */
bool run_finish(ResultWriter *writer, Error *error);

/* The kind's verdict on a finished stored job: STATUS_MISMATCH for a finding. A shard has none. */
bool run_verdict(const StoredJob *stored, Error *error);

#endif
