/* Job files: one flat YAML mapping of `kind` and that kind's keys. Failures are STATUS_USAGE, and
 * name the file, the line and the cause. */
#ifndef GAMECENSUS_CLI_JOB_FILE_H
#define GAMECENSUS_CLI_JOB_FILE_H

#include "job/job.h"

enum { JOB_FILE_MAX_BYTES = 1 << 20 };

/* Both give the job as written, not yet prepared. NULL on failure. */
Job *job_file_read(const char *path, Error *error);
Job *job_file_parse(const unsigned char *bytes, size_t size, const char *path, Error *error);

#endif
