/* Calling sbatch. No shell is involved, so every word stays text. */
#ifndef GAMECENSUS_CLI_SLURM_SBATCH_H
#define GAMECENSUS_CLI_SLURM_SBATCH_H

#include <stddef.h>

#include "base/alloc.h"
#include "base/error.h"

/* An argument vector. Empty when zeroed. */
typedef struct {
    char **items; /* owned; ended by NULL once there is one */
    size_t count;
} Words;

/* Appends a word, and takes it. */
void words_take(Words *words, char *word);
#define words_add(words, ...) words_take(words, alloc_printf(__VA_ARGS__))
void words_free(Words *words);

/* Writes the words to standard output as one command for a POSIX shell. */
void words_print(const Words *words);

/* Fails with STATUS_USAGE unless sbatch is on PATH. */
bool sbatch_find(Error *error);

/* Runs a command that begins with "sbatch", and returns the job's id, to be freed. All else that it
 * prints goes to standard error. NULL on failure, with STATUS_FAILED. */
char *sbatch_call(const Words *command, Error *error);

#endif
