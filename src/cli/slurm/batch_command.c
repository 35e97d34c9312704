/* gamecensus batch-command: tells job.sbatch what to run, and which file that will write, so that
 * the script need not understand a command line. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "cli/arguments.h"
#include "cli/load.h"

static void print_word(const char *word)
{
    fwrite(word, 1, strlen(word) + 1, stdout);
}

static void print_flags(const Pairs *flags)
{
    for (size_t i = 0; i < flags->count; i++)
        printf("--%s=%s%c", flags->items[i].name, flags->items[i].text, '\0');
}

/* FILE.I-of-N.h5 for FILE.h5, to be freed. */
static char *shard_file(const char *file, int64_t index, int64_t count)
{
    size_t length = strlen(file);
    length -= length > 3 && !strcmp(file + length - 3, ".h5") ? 3 : 0;
    return alloc_printf("%.*s.%" PRId64 "-of-%" PRId64 ".h5", (int)length, file, index, count);
}

/* A task of an array runs the shard of its number. A shard that -o does not name lies beside the
 * file of the whole job. Returns the file to write, to be freed, or NULL on failure. */
static char *settle_run(const Arguments *batch, Arguments *run, Error *error)
{
    const char *name = run->operands[0];
    char *file = NULL, *shard = NULL;
    Job *job = load_job(name, run, &file, error);
    if (!job)
        return NULL;
    RunOptions own = job_run_options(job);
    if (!own.shard_count && option_text(batch, "task")) {
        int64_t task = option_integer(batch, "task"), count = option_integer(batch, "shards");
        char *key = alloc_printf("%" PRId64 "/%" PRId64, task, count);
        pairs_add(&run->keys, "shard", key);
        free(key);
        shard = shard_file(file, task, count);
    } else if (!run->output && load_is_result(name) && strcmp(file, name) != 0) {
        shard = shard_file(name, own.shard_index, own.shard_count);
    }
    job_free(job);
    if (shard)
        free(file);
    return shard ? shard : file;
}

static bool describe(const Arguments *batch, Arguments *inner, Error *error)
{
    const char *name = inner->command->name;
    char *file = NULL;
    if (!strcmp(name, "run"))
        file = settle_run(batch, inner, error);
    else if (inner->output)
        file = alloc_printf("%s", inner->output);
    else
        error_format(error, STATUS_USAGE, "in a batch job, %s needs -o FILE.h5", name);
    if (!file)
        return false;
    print_word(file);
    print_word(name);
    int64_t shards = strcmp(name, "merge") == 0 ? option_integer(batch, "shards") : 0;
    for (int64_t i = 0; i < shards; i++) {
        char *shard = shard_file(file, i, shards);
        print_word(shard);
        free(shard);
    }
    for (size_t i = 0; !shards && i < inner->operand_count; i++)
        print_word(inner->operands[i]);
    print_flags(&inner->options);
    print_flags(&inner->keys);
    print_word("-o");
    print_word(file);
    free(file);
    return true;
}

static bool batch_command_run(const Arguments *batch, Error *error)
{
    const char *first = batch->rest_count ? batch->rest[0] : "";
    bool named = !strcmp(first, "run") || !strcmp(first, "verify") || !strcmp(first, "merge");
    Command command;
    Arguments inner = {0};
    bool done = command_find(named ? first : "run", &command, error) &&
                arguments_parse(&command, (int)batch->rest_count - named, batch->rest + named,
                                &inner, error) &&
                describe(batch, &inner, error);
    arguments_free(&inner);
    return done;
}

static const Key options[] = {
    {"task", KEY_INTEGER, .max = PLAN_MAX_UNITS, .help = "this job's number in its array"},
    {"shards", KEY_INTEGER, .min = 1, .max = PLAN_MAX_UNITS, .help = "how many shards there are"},
};

const Command batch_command = {
    .name = "batch-command",
    .usage = "[--task I] [--shards N] -- [run|verify|merge] ARGUMENTS",
    .help = "serve the batch script",
    .details = "Prints the file that a command will write and then the command's words, each\n"
               "followed by a NUL.",
    .options = options,
    .option_count = LENGTH_OF(options),
    .passes_on = true,
    .internal = true,
    .run = batch_command_run,
};
