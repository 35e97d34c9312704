/* A later option of sbatch overrides an earlier one. So a command holds our defaults, then the
 * user's options, then what ties the jobs together, and last the script with its arguments. */
#include "cli/slurm/stage.h"

#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/slurm/limits.h"

const char *const stage_names[] = {"run", "merge", "verify"};

/* The value of the user's last --NAME or -LETTER (0 for none), or NULL. */
static const char *user_option(const Arguments *arguments, const char *name, char letter)
{
    const char *value = NULL;
    size_t length = strlen(name);
    for (size_t i = 0; i < arguments->rest_count; i++) {
        const char *word = arguments->rest[i];
        const char *next = i + 1 < arguments->rest_count ? arguments->rest[i + 1] : "";
        if (letter && word[0] == '-' && word[1] == letter) {
            value = word[2] ? word + 2 : next;
        } else if (strncmp(word, "--", 2) == 0 && strncmp(word + 2, name, length) == 0) {
            const char *end = word + 2 + length;
            if (*end == '=' || !*end)
                value = *end ? end + 1 : next;
        }
    }
    return value;
}

/* sbatch accepts a log that cannot be written, and the job then fails with no word. */
static bool check_log(const Arguments *arguments, const char *name, char letter, Error *error)
{
    const char *log = user_option(arguments, name, letter);
    if (!log)
        return true;
    const char *start = user_option(arguments, "chdir", 'D');
    char *path = start && *log != '/' ? alloc_printf("%s/%s", start, log) : alloc_printf("%s", log);
    const char *folder = dirname(path);
    bool pattern = strpbrk(folder, "%\\");
    bool good = pattern || access(log, W_OK) == 0 || access(folder, W_OK) == 0 ||
                error_set(error, STATUS_USAGE, "--%s %s: the folder %s is missing or read-only",
                          name, log, folder);
    free(path);
    return good;
}

bool stage_check_options(const Arguments *arguments, Error *error)
{
    if (arguments->rest_count && arguments->rest[0][0] != '-')
        return error_set(error, STATUS_USAGE,
                         "'%s' is no option of sbatch: for another script, use --script",
                         arguments->rest[0]);
    if (user_option(arguments, "array", 'a'))
        return error_set(error, STATUS_USAGE,
                         "sbatch's --array would leave shards unmerged: use --shards N");
    return check_log(arguments, "output", 'o', error) && check_log(arguments, "error", 'e', error);
}

/* The length of the file's path without ".h5". */
static int stem_length(const char *file)
{
    size_t length = strlen(file);
    return (int)(length > 3 && strcmp(file + length - 3, ".h5") == 0 ? length - 3 : length);
}

/* Slurm reads a log's name as a pattern in which %% is a percent sign. But in a name with a
 * backslash, \\ is a backslash and % is plain, so there the tasks of an array share one log.
 * A pattern cannot add, so the log of a task in a later array is named as FIRST+TASK. */
static void add_log(Words *words, const Submission *submission, StageJob job)
{
    const char *file = submission->file;
    char special = strchr(file, '\\') ? '\\' : '%';
    char *stem = alloc_zeroed(strlen(file) + 1, 2), *end = stem;
    for (int i = 0, length = stem_length(file); i < length; i++) {
        if (file[i] == special)
            *end++ = special;
        *end++ = file[i];
    }
    if (job.first_shard && special == '%')
        words_add(words, "--output=%s.%" PRId64 "+%%a-of-%" PRId64 ".log", stem, job.first_shard,
                  submission->shards);
    else if (job.stage == STAGE_RUN && submission->shards && special == '%')
        words_add(words, "--output=%s.%%a-of-%" PRId64 ".log", stem, submission->shards);
    else
        words_add(words, "--output=%s%s.log", stem, job.stage == STAGE_VERIFY ? ".check" : "");
    words_add(words, "--open-mode=append");
    free(stem);
}

static void add_name(Words *words, const Submission *submission, Stage stage)
{
    static const char *const suffixes[] = {"", "-merge", "-check"};
    const char *name = strrchr(submission->file, '/') + 1;
    words_add(words, "--job-name=%.*s%s", stem_length(name), name, suffixes[stage]);
}

/* Beyond `memory`, a rank needs room for the program, MPI, the launcher and page tables. */
static uint64_t megabytes_for(uint64_t memory)
{
    uint64_t megabytes = memory >> 20;
    return megabytes + megabytes / 32 + 256;
}

static bool takes_whole_nodes(const Submission *submission)
{
    return !job_text(submission->job, "threads") &&
           !user_option(submission->arguments, "cpus-per-task", 'c');
}

static void add_resources(Words *words, const Submission *submission, Stage stage)
{
    const Arguments *arguments = submission->arguments;
    const char *nodes = option_text(arguments, "nodes");
    const char *threads = stage == STAGE_MERGE ? "1" : job_text(submission->job, "threads");
    if (nodes && stage != STAGE_MERGE)
        words_add(words, "--nodes=%s", nodes);
    words_add(words, "--ntasks-per-node=1");

    bool whole = stage != STAGE_MERGE && takes_whole_nodes(submission);
    if (threads)
        words_add(words, "--cpus-per-task=%s", threads);
    else if (whole)
        words_add(words, "--exclusive");

    /* sbatch refuses --mem beside --mem-per-cpu. */
    if (!user_option(arguments, "mem-per-cpu", 0)) {
        if (job_text(submission->job, "memory"))
            words_add(words, "--mem=%" PRIu64 "M",
                      megabytes_for(job_size(submission->job, "memory")));
        else if (whole)
            words_add(words, "--mem=%" PRIu64 "%s", submission->node_memory,
                      submission->node_memory ? "M" : "");
    }

    int64_t seconds = submission->seconds;
    if (seconds)
        words_add(words, "--time=%" PRId64 "-%02d:%02d:%02d", seconds / 86400,
                  (int)(seconds / 3600 % 24), (int)(seconds / 60 % 60), (int)(seconds % 60));
}

static void add_ties(Words *words, const Submission *submission, StageJob job)
{
    int64_t shards_left = submission->shards - job.first_shard;
    if (job.stage == STAGE_RUN && submission->shards)
        words_add(words, "--array=0-%" PRId64,
                  (shards_left < submission->array_size ? shards_left : submission->array_size) -
                      1);
    if (submission->cluster) /* an id means nothing on another cluster */
        words_add(words, "--clusters=%s", submission->cluster);
    if (job.stage == STAGE_MERGE) {
        words_add(words, "--nodes=1");
        words_add(words, "--ntasks=1");
    }
    /* Only afterok keeps a cancelled job's successors from running. */
    if (job.after) {
        words_add(words, "--dependency=afterok:%s", job.after);
        words_add(words, "--kill-on-invalid-dep=yes");
    }
}

/* A file does not hand down its running keys, so they travel as flags. A check does not take the
 * run's kernel, from which its own must differ. */
static void add_running_keys(Words *words, const Job *job, Stage stage)
{
    for (size_t i = 0; i < job_key_count(job); i++) {
        const Key *key = job_key(job, i);
        if (key->role != ROLE_RUNNING || !job_given(job, key->name))
            continue;
        if (stage == STAGE_VERIFY && strcmp(key->name, "kernel") == 0)
            continue;
        words_add(words, "--%s", key->name);
        words_add(words, "%s", job_text(job, key->name));
    }
}

static void add_script(Words *words, const Submission *submission, StageJob job)
{
    Stage stage = job.stage;
    const char *checker = option_text(submission->arguments, "verify-kernel");
    const char *file = submission->file;
    words_add(words, "%s", submission->script);
    words_add(words, "--program=%s", submission->program);
    if (submission->chain && stage != STAGE_MERGE)
        words_add(words, "--link=%" PRId64 "/%" PRId64, job.link, submission->chain);
    if (submission->shards && stage != STAGE_VERIFY)
        words_add(words, "--shards=%" PRId64, submission->shards);
    if (job.first_shard)
        words_add(words, "--first-shard=%" PRId64, job.first_shard);
    words_add(words, "%s", stage_names[stage]);
    words_add(words, "%s", file);
    if (stage != STAGE_MERGE)
        add_running_keys(words, submission->job, stage);
    if (stage == STAGE_VERIFY) {
        words_add(words, "--sample");
        words_add(words, "%s", option_text(submission->arguments, "verify"));
    }
    if (stage == STAGE_VERIFY && checker) {
        words_add(words, "--kernel");
        words_add(words, "%s", checker);
    }
    words_add(words, "-o");
    if (stage == STAGE_VERIFY)
        words_add(words, "%.*s.check.h5", stem_length(file), file);
    else
        words_add(words, "%s", file);
}

Words stage_command(const Submission *submission, StageJob job)
{
    Words words = {0};
    words_add(&words, "sbatch");
    words_add(&words, "--parsable");
    add_name(&words, submission, job.stage);
    add_resources(&words, submission, job.stage);
    add_log(&words, submission, job);
    /* These repeat job.sbatch's own lines, for the sake of a site's script that sources it. */
    words_add(&words, "--export=ALL");
    words_add(&words, "--signal=B:USR1@20");
    words_add(&words, "%s", submission->chain ? "--no-requeue" : "--requeue");
    for (size_t i = 0; i < submission->arguments->rest_count; i++)
        words_add(&words, "%s", submission->arguments->rest[i]);
    add_ties(&words, submission, job);
    add_script(&words, submission, job);
    return words;
}

bool stage_learn_limits(Submission *submission, Error *error)
{
    const Arguments *arguments = submission->arguments;
    const char *clusters = user_option(arguments, "clusters", 'M');
    if (submission->shards && !(submission->array_size = limits_array_size(clusters)))
        return error_set(
            error, STATUS_USAGE,
            "--shards needs job arrays, which this cluster has turned off (MaxArraySize is 0)");
    if (!takes_whole_nodes(submission) || job_text(submission->job, "memory"))
        return true;
    Words first = stage_command(submission, (StageJob){.stage = STAGE_RUN, .link = 1});
    submission->node_memory =
        limits_node_memory(clusters, user_option(arguments, "partition", 'p'), &first);
    words_free(&first);
    return true;
}
