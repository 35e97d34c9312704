/* gamecensus merge: join the shards of a job into its result. */
#include "cli/command.h"
#include "run/run.h"

static bool merge_run(const Arguments *arguments, Error *error)
{
    const char *path = arguments->output;
    if (!path)
        return error_set(error, STATUS_USAGE, "merge needs -o FILE.h5, the result to write");
    ResultWriter *writer =
        writer_merge(path, arguments->operands, arguments->operand_count, cli_notice, error);
    if (!writer)
        return false;
    const StoredJob *stored = writer_stored(writer);
    bool done = stored->state == STATE_COMPLETE || run_finish(writer, error);
    if (done)
        cli_note("%s is complete; 'gamecensus export' prints it", path);
    done = done && run_verdict(stored, error);
    writer_close(writer);
    return done;
}

const Command merge_command = {
    .name = "merge",
    .usage = "SHARD.h5... -o FILE.h5",
    .help = "join the shards of a job into its result",
    .details =
        "Every shard must be finished and named once, in any order. They are left as they "
        "are.\nThe unfinished file of the whole job may be named too, or be the one to write.",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .output = "the result to write; if it exists, it must be the same job",
    .run = merge_run,
};
