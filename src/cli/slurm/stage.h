/* The sbatch command for each Slurm job of a submission. */
#ifndef GAMECENSUS_CLI_SLURM_STAGE_H
#define GAMECENSUS_CLI_SLURM_STAGE_H

#include "cli/command.h"
#include "cli/slurm/sbatch.h"

/* Each stage waits for the one before it. */
typedef enum { STAGE_RUN, STAGE_MERGE, STAGE_VERIFY } Stage;
extern const char *const stage_names[]; /* their commands */

/* The paths are absolute, since a job may start in another folder. */
typedef struct {
    const Arguments *arguments;
    Job *job;
    char *file;
    char *script;
    char *program;
    int64_t seconds;       /* the time limit; 0 leaves it to the script or the partition */
    int64_t shards, chain; /* 0 for none */
} Submission;

/* Refuses with STATUS_USAGE those of the user's sbatch options that would lose the jobs later. */
bool stage_check_options(const Arguments *arguments, Error *error);

/* The command for job `link` (from 1) of a stage. `after` is the id that it waits for, or NULL. */
Words stage_command(const Submission *submission, Stage stage, int64_t link, const char *after);

#endif
