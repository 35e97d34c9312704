/* Running one of Slurm's commands. No shell is involved, so every word stays text. */
#ifndef GAMECENSUS_CLI_SLURM_CLIENT_H
#define GAMECENSUS_CLI_SLURM_CLIENT_H

#include <stdbool.h>
#include <stddef.h>

#include "base/alloc.h"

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

/* Runs the command and returns its standard output, to be freed, with its standard error too if
 * `both`. Sets *succeeded. Returns NULL, with errno set, if it cannot be started.
 *
 * Inside a Slurm job, the command does not get the variables that describe that job and its ranks:
 * sbatch would hand them on to the new job. */
char *slurm_run(const Words *command, bool both, bool *succeeded);

#endif
