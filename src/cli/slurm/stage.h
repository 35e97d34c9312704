/* The sbatch command for each Slurm job of a submission. */
#ifndef GAMECENSUS_CLI_SLURM_STAGE_H
#define GAMECENSUS_CLI_SLURM_STAGE_H

#include "cli/command.h"
#include "cli/slurm/client.h"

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
    int64_t array_size;    /* the most shards in one array */
    uint64_t node_memory;  /* the value of --mem for a whole node */
    char *cluster;         /* that took the first job, if sbatch named it */
} Submission;

/* One call of sbatch. */
typedef struct {
    Stage stage;
    int64_t link;        /* from 1 */
    int64_t first_shard; /* of its array */
    const char *after;   /* the ids that it waits for, with ':' between them, or NULL */
} StageJob;

/* Refuses with STATUS_USAGE those of the user's sbatch options that would lose the jobs later. */
bool stage_check_options(const Arguments *arguments, Error *error);

/* Asks Slurm for `array_size` and `node_memory`, where the submission needs them. Refuses shards
 * with STATUS_USAGE on a cluster without arrays. */
bool stage_learn_limits(Submission *submission, Error *error);

Words stage_command(const Submission *submission, StageJob job);

#endif
