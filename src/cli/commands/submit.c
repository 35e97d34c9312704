/* gamecensus submit: writes a job's file, and queues the Slurm jobs that finish it. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands/verify.h"
#include "cli/load.h"
#include "cli/slurm/sbatch.h"
#include "cli/slurm/stage.h"
#include "run/run.h"

enum { MAX_DAYS = 3650 };

static const Key options[] = {
    {.name = "nodes",
     .type = KEY_INTEGER,
     .min = 1,
     .max = 100000,
     .help = "nodes for each job, with one rank on each"},
    {.name = "time", .type = KEY_DURATION, .help = "Slurm's time limit for each attempt"},
    {.name = "shards",
     .type = KEY_INTEGER,
     .min = 1,
     .max = 10000,
     .help = "run as an array of so many shards, and merge them"},
    {.name = "verify",
     .type = KEY_TEXT,
     .normalise = verify_normalise_percent,
     .help = "afterwards recompute this percentage of the units"},
    {.name = "verify-kernel",
     .type = KEY_TEXT,
     .help = "the kernel with which --verify recomputes"},
    {.name = "chain",
     .type = KEY_INTEGER,
     .min = 1,
     .max = 1000,
     .help = "queue so many jobs one after another, instead of requeueing"},
    {.name = "script", .type = KEY_TEXT, .help = "a site's batch script, instead of job.sbatch"},
    {.name = "dry-run", .type = KEY_BOOLEAN, .help = "print the sbatch commands; write nothing"},
};

static bool read_time(Submission *submission, Error *error)
{
    const char *text = option_text(submission->arguments, "time");
    double seconds;
    if (!text)
        return true;
    if (!parse_duration(text, &seconds, error))
        return error_prefix(error, "--time");
    if (seconds <= 0 || seconds > MAX_DAYS * 86400.0)
        return error_set(error, STATUS_USAGE, "--time must be above 0 and at most %d days",
                         MAX_DAYS);
    submission->seconds = (int64_t)ceil(seconds);
    return true;
}

/* A misspelt name would otherwise show only when the whole run is over. */
static bool check_verify_kernel(const Submission *submission, Error *error)
{
    const char *name = option_text(submission->arguments, "verify-kernel");
    if (!name)
        return true;
    if (!option_text(submission->arguments, "verify"))
        return error_set(error, STATUS_USAGE, "--verify-kernel needs --verify PERCENT");
    return load_check_kernel(job_kind(submission->job), name, error) ||
           error_prefix(error, "--verify-kernel");
}

/* Takes the path, whose file need not exist, and returns it from the root. NULL on failure. */
static char *make_absolute(char *path, Error *error)
{
    if (*path == '/')
        return path;
    char *folder = getcwd(NULL, 0);
    char *absolute = folder ? alloc_printf("%s/%s", folder, path) : NULL;
    if (!absolute)
        error_format(error, STATUS_USAGE, "the current folder: %s", strerror(errno));
    free(folder);
    free(path);
    return absolute;
}

/* The real path of a readable file, to be freed. NULL on failure. */
static char *find_file(const char *path, Error *error)
{
    char *real = access(path, R_OK) == 0 ? realpath(path, NULL) : NULL;
    if (!real)
        error_format(error, STATUS_USAGE, "cannot read %s: %s", path, strerror(errno));
    return real;
}

static char *find_script(const Arguments *arguments, Error *error)
{
    if (option_text(arguments, "script"))
        return find_file(option_text(arguments, "script"), error);
    char *path = data_path("slurm/job.sbatch", error);
    char *real = path ? find_file(path, error) : NULL;
    free(path);
    return real;
}

static bool read_submission(Submission *submission, Error *error)
{
    const Arguments *arguments = submission->arguments;
    submission->array_size = submission->shards = option_integer(arguments, "shards");
    submission->chain = option_integer(arguments, "chain");
    submission->job = load_job(arguments->operands[0], arguments, &submission->file, error);
    if (!submission->job)
        return false;
    if (job_text(submission->job, "shard") && submission->shards)
        return error_set(error, STATUS_USAGE, "--shards cannot split a job that has a 'shard' key");
    return read_time(submission, error) && check_verify_kernel(submission, error) &&
           stage_check_options(arguments, error) &&
           (submission->file = make_absolute(submission->file, error)) &&
           (submission->script = find_script(arguments, error)) &&
           (submission->program = find_file("/proc/self/exe", error));
}

/* The jobs queued so far. */
typedef struct {
    Submission *submission;
    Words ids;
    char *awaited; /* the ids that end the last stage, with ':' between them; NULL at first */
} Queue;

static bool queue_job(Queue *queue, StageJob job, Error *error)
{
    Submission *submission = queue->submission;
    Words command = stage_command(submission, job);
    Queued queued = {0};
    if (option_boolean(submission->arguments, "dry-run")) {
        words_print(&command);
        queued.id = alloc_printf("JOB%zu", queue->ids.count + 1);
    } else if (sbatch_call(&command, &queued, error)) {
        puts(queued.id);
        fflush(stdout);
    }
    words_free(&command);
    if (!queued.id)
        return error_prefix(error, "cannot queue the %s job", stage_names[job.stage]);
    words_add(&queue->ids, "%s", queued.id);
    if (queued.cluster && !submission->cluster) {
        submission->cluster = alloc_printf("%s", queued.cluster);
        cli_note("the jobs are on the cluster %s", queued.cluster);
    }
    queued_free(&queued);
    return true;
}

/* Queues the links of a chain, or a single job. Returns the last id, or NULL on failure. */
static const char *queue_chain(Queue *queue, StageJob job, Error *error)
{
    int64_t chain = queue->submission->chain, links = chain && job.stage != STAGE_MERGE ? chain : 1;
    for (job.link = 1; job.link <= links; job.link++) {
        if (!queue_job(queue, job, error))
            return NULL;
        job.after = queue->ids.items[queue->ids.count - 1];
    }
    return job.after;
}

/* Shards that do not fit in one array go into several, side by side. */
static bool queue_stage(Queue *queue, Stage stage, Error *error)
{
    const Submission *submission = queue->submission;
    StageJob job = {.stage = stage, .after = queue->awaited};
    char *ends = NULL;
    const char *end;
    do {
        if (!(end = queue_chain(queue, job, error)))
            break;
        char *longer = alloc_printf("%s%s%s", ends ? ends : "", ends ? ":" : "", end);
        free(ends);
        ends = longer;
        job.first_shard += submission->array_size;
    } while (stage == STAGE_RUN && job.first_shard < submission->shards);
    free(queue->awaited);
    queue->awaited = ends;
    return end;
}

static void list_queued(const Queue *queue)
{
    fputs("gamecensus: these jobs are already queued; to withdraw them: scancel", stderr);
    if (queue->submission->cluster)
        fprintf(stderr, " --clusters=%s", queue->submission->cluster);
    for (size_t i = 0; i < queue->ids.count; i++)
        fprintf(stderr, " %s", queue->ids.items[i]);
    fputc('\n', stderr);
}

static bool queue_all(Submission *submission, State state, Error *error)
{
    Queue queue = {.submission = submission};
    bool good = true;
    if (state != STATE_PARTIAL)
        cli_note("%s is already complete", submission->file);
    else
        good = queue_stage(&queue, STAGE_RUN, error) &&
               (!submission->shards || queue_stage(&queue, STAGE_MERGE, error));
    if (good && option_text(submission->arguments, "verify"))
        good = queue_stage(&queue, STAGE_VERIFY, error);
    if (!good && queue.ids.count)
        list_queued(&queue);
    words_free(&queue.ids);
    free(queue.awaited);
    return good;
}

static bool submit(const Arguments *arguments, Error *error)
{
    Submission submission = {.arguments = arguments};
    bool dry = option_boolean(arguments, "dry-run");
    State state;
    bool good = read_submission(&submission, error) &&
                (dry || (sbatch_find(error) && stage_learn_limits(&submission, error))) &&
                run_create(submission.job, submission.file, dry, cli_notice, &state, error) &&
                queue_all(&submission, state, error);
    job_free(submission.job);
    free(submission.file);
    free(submission.script);
    free(submission.program);
    free(submission.cluster);
    return good;
}

const Command submit_command = {
    .name = "submit",
    .usage = "JOB [KEYS] [-o FILE.h5] [OPTIONS] [-- SBATCH-OPTIONS]",
    .help = "queue a job on Slurm, to run until it is done",
    .details = "Writes FILE.h5 at once, and prints the id of each Slurm job. Each node gets one\n"
               "rank, with `threads` cores and room for `memory`, or else the whole node.\n"
               "The log is FILE.log.",
    .min_operands = 1,
    .max_operands = 1,
    .output = "the result file (default: the job's name, with .h5)",
    .options = options,
    .option_count = LENGTH_OF(options),
    .takes = TAKES_ALL,
    .passes_on = true,
    .run = submit,
};
