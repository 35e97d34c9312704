/* The plan command. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "cli/load.h"
#include "cli/output/output.h"
#include "cli/progress.h"
#include "run/estimate.h"

typedef char Quantity[QUANTITY_TEXT_SIZE];

typedef struct {
    int64_t units;
    Quantity core_hours, longest_unit, memory, file_size, kernel;
    int64_t threads;
    Quantity time;
    int64_t timed_units, units_left;
    Quantity core_hours_left;
    int64_t nodes;
} PlanRow;

static const Column columns[] = {
    COLUMN_OF(PlanRow, units, COLUMN_INTEGER),
    COLUMN_OF(PlanRow, core_hours, COLUMN_TEXT),
    COLUMN_OF(PlanRow, longest_unit, COLUMN_TEXT),
    COLUMN_OF(PlanRow, memory, COLUMN_TEXT),
    COLUMN_OF(PlanRow, file_size, COLUMN_TEXT),
    COLUMN_OF(PlanRow, kernel, COLUMN_TEXT),
    COLUMN_OF(PlanRow, threads, COLUMN_INTEGER),
    COLUMN_OF(PlanRow, time, COLUMN_TEXT),
    COLUMN_OF(PlanRow, timed_units, COLUMN_INTEGER),
    COLUMN_OF(PlanRow, units_left, COLUMN_INTEGER),
    COLUMN_OF(PlanRow, core_hours_left, COLUMN_TEXT),
    COLUMN_OF(PlanRow, nodes, COLUMN_INTEGER),
};
static const Table table = {"plan", columns, LENGTH_OF(columns), .row_size = sizeof(PlanRow)};

static void format_hours(double seconds, Quantity text)
{
    double hours = seconds / 3600;
    int decimals = hours > 0 ? (int)fmin(9, fmax(0, 2 - floor(log10(hours)))) : 0; /* 3 figures */
    snprintf(text, sizeof(Quantity), "%.*f", decimals, hours);
}

static PlanRow describe(const Estimate *estimate)
{
    int threads = estimate->resources.threads;
    PlanRow row = {
        .units = (int64_t)estimate->units,
        .threads = threads,
        .timed_units = (int64_t)estimate->timed_units,
        .units_left = (int64_t)estimate->units_left,
    };
    format_hours(estimate->seconds, row.core_hours);
    format_hours(estimate->seconds_left, row.core_hours_left);
    snprintf(row.kernel, sizeof row.kernel, "%s", estimate->kernel);
    int at_once = estimate->resources.pooled ? 1 : threads; /* units on a rank */
    double longest = estimate->longest_seconds * at_once / threads;
    double time = fmax(estimate->seconds / threads, longest);
    format_duration(longest, row.longest_unit);
    format_duration(time, row.time);
    format_size(estimate->unit_memory * (uint64_t)at_once, row.memory);
    /* With more, a rank's share of the work would come too near to the longest unit. */
    row.nodes = longest > 0 ? (int64_t)fmax(1, time / longest / 1.5) : 1;
    format_size(estimate->file_bytes, row.file_size);
    return row;
}

/* `column` and `where` speak of the estimate here, and not of the job's tables. */
static Job *load(const Arguments *arguments, Error *error)
{
    Arguments own = *arguments;
    own.keys = (Pairs){0};
    for (size_t i = 0; i < arguments->keys.count; i++) {
        const Pair *key = &arguments->keys.items[i];
        if (strcmp(key->name, "column") != 0 && strcmp(key->name, "where") != 0)
            pairs_add(&own.keys, key->name, key->text);
    }
    Job *job = load_job(arguments->operands[0], &own, NULL, error);
    pairs_free(&own.keys);
    return job;
}

static bool plan(const Arguments *arguments, Error *error)
{
    Job *job = load(arguments, error);
    if (!job)
        return false;
    Estimate estimate;
    Meter meter;
    Observer observer = progress_observer(&meter, job);
    bool ok = estimate_job(job, &observer, &estimate, error);
    job_free(job);
    if (!ok)
        return false;
    if (estimate.units && !estimate.timed_units)
        cli_note("every unit is too long to time, so the times are the planner's own guess");
    PlanRow row = describe(&estimate);
    return output_rows(arguments, &table, &row, 1, error);
}

const Command plan_command = {
    .name = "plan",
    .usage = "JOB [KEYS]",
    .help = "estimate a job's units, core-hours, memory and file size",
    .details = "Times a few units on this CPU, for some seconds, and writes nothing.\n"
               "The memory and the time are for one rank with the threads shown, and\n"
               "'nodes' is how many such ranks the job can keep busy.\n"
               "For a result or checkpoint it describes the stored plan, and what is left of it.",
    .min_operands = 1,
    .max_operands = 1,
    .takes = TAKES_ALL,
    .run = plan,
};
