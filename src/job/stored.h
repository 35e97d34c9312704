/* A job as it is stored or sent to other ranks, and the rules for meeting a stored job again. */
#ifndef GAMECENSUS_JOB_STORED_H
#define GAMECENSUS_JOB_STORED_H

#include "base/pairs.h"
#include "job/job.h"

/* `kind` and then every key, with an empty text for one that has no value. Call it after the
 * kind's `prepare`, which fills in defaults. Release with pairs_free. */
Pairs job_to_pairs(const Job *job);

/* What a plan's digest covers: `kind` and the identity keys but `shard`, in the order of the key
 * table. Keys at their fixed default are left out, so that a release may add keys without changing
 * the digests of old jobs. Release with pairs_free. */
Pairs job_identity(const Job *job);

/* The inverse of job_to_pairs, running keys included. A key that the list lacks has its default,
 * and a key counts as given unless it has its fixed default. `origin` names the file, or is NULL.
 * `kind` is NULL for the registered kind that the list names. NULL on failure, with STATUS_USAGE.
 */
Job *job_from_pairs(const Kind *kind, const Pairs *pairs, const char *origin, Error *error);

/* Fails with STATUS_USAGE and a list of the differences unless the identities are equal: "depth is
 * 9 there and 10 here", `there` being `stored`. Both jobs have been prepared. */
bool job_same(const Job *job, const Job *stored, Error *error);

/* For a run that finds its file already there. Takes from `stored` the adopted keys and the output
 * and sequence keys that `job` was not given, then answers as job_same. Both jobs have been
 * prepared, and on success `job` still is. */
bool job_resume(Job *job, const Job *stored, Error *error);

/* Whether the format is bfile or data. */
bool job_prints_sequence(const Job *job);

/* Inherited columns, conditions and sequence keys describe one table, so they are forgotten when
 * the user asks for another. The first call says whether `table`, which may be NULL, is another. */
bool job_leaves_table(const Job *job, const char *table);
void job_forget_table(Job *job);

#endif
