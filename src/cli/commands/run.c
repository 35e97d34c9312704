/* The run command, and the way from a job to its printed result. */
#include "cli/commands/run.h"

#include <stdlib.h>
#include <string.h>

#include "cli/load.h"
#include "cli/output/output.h"
#include "cli/output/view.h"
#include "cli/progress.h"
#include "run/run.h"

static bool print(const Job *job, const StoredJob *stored, Error *error)
{
    if (stored->state == STATE_COMPLETE)
        return output_result(job, stored, error) && run_verdict(stored, error);
    if (!job_boolean(job, "quiet"))
        cli_note("%s holds shard %s; 'gamecensus merge' joins the shards into the result",
                 stored->path, job_text(job, "shard"));
    return true;
}

/* Whether printing the job from a new file may read the table. */
static bool print_reads(const Job *job, const char *table)
{
    const Scheme *scheme = kind_new_scheme(job_kind(job), job_setup(job));
    View view;
    Error unused;
    bool reads = !view_make(job, scheme->tables, scheme->table_count, &view, &unused) ||
                 job_kind(job)->remark || kind_derived_table(job_kind(job), view.table->name) ||
                 !strcmp(table, view.table->name) ||
                 (view.summary && !strcmp(table, view.summary->name));
    view_free(&view);
    return reads;
}

bool run_and_print(Job *job, const char *output, Error *error)
{
    if (!output && job_text(job, "shard"))
        return error_set(error, STATUS_USAGE, "a shard has no result to print; save it with -o");
    Meter meter;
    Observer observer = progress_observer(&meter, job);
    observer.reads = print_reads;
    Result result = {0};
    bool ok = run_job(job, output, &observer, &result, error) && print(job, result.stored, error);
    result_close(&result);
    return ok;
}

static bool run(const Arguments *arguments, Error *error)
{
    char *output = NULL;
    Job *job = load_job(arguments->operands[0], arguments, &output, error);
    if (!job)
        return false;
    bool ok = run_and_print(job, output, error);
    job_free(job);
    free(output);
    return ok;
}

const Command run_command = {
    .name = "run",
    .usage = "JOB [KEYS] [-o FILE.h5]",
    .help = "start or resume a job, and print its result",
    .details = "JOB is a job file, a result or checkpoint, or a catalogued A-number.\n"
               "After a stop or a kill, the same command goes on from the last checkpoint.",
    .min_operands = 1,
    .max_operands = 1,
    .output = "the file to write or resume (JOB.h5 in the current folder)",
    .takes = TAKES_ALL,
    .parallel = true,
    .run = run,
};
