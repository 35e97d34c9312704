/* From the command line to a Job. Every job returned here has its flags and `to` applied, is
 * prepared, and has output keys that
 * can be printed. Release it with job_free. NULL on failure. */
#ifndef GAMECENSUS_CLI_LOAD_H
#define GAMECENSUS_CLI_LOAD_H

#include "cli/command.h"
#include "store/stored_job.h"

/* From the flags alone, for a command that names its `kind`. */
Job *load_flags(const Arguments *arguments, Error *error);

/* From JOB (a job file, a result or checkpoint, or an A-number) and the flags. A stored job keeps
 * all but its running keys. `output`, unless NULL, receives the file to write, to be freed: that of
 * -o, else a stored JOB itself, else NAME.h5 or NAME.I-of-N.h5 in the current folder. */
Job *load_job(const char *name, const Arguments *arguments, char **output, Error *error);

/* From the job stored in a file and the flags, for a command that computes nothing new:
 * `to` only drops rows, and a flag that would change the identity is refused. */
Job *load_with_flags(const StoredJob *stored, const Arguments *arguments, Error *error);

/* The stored job just as it is, running keys included. Its output keys are not checked. */
Job *load_stored(const StoredJob *stored, Error *error);

/* Whether a file is meant as a result or checkpoint, by its name or its first bytes. */
bool load_is_result(const char *path);

/* Refuses a name that is neither "auto" nor one of the kind's kernels. */
bool load_check_kernel(const Kind *kind, const char *name, Error *error);

#endif
