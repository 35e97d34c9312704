/* The keys whose value is the text of a file that the user names. */
#ifndef GAMECENSUS_CLI_KEY_FILE_H
#define GAMECENSUS_CLI_KEY_FILE_H

#include "job/job.h"

/* Sets the key to the file's text. A relative path starts from the folder of `job_file`, or from
 * the current one if that is NULL. */
bool key_file_set(Job *job, const Key *key, const char *path, const char *job_file, Error *error);

#endif
