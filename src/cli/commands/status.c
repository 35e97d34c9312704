/* gamecensus status: how far jobs have come. It only reads, so they may be running. */
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "cli/output/output.h"
#include "store/checkpoint/lock.h"

typedef char Quantity[QUANTITY_TEXT_SIZE];

typedef struct {
    char file[PATH_MAX];
    char kind[16], state[16], shard[48];
    int64_t units_done, units;
    Quantity percent_done, core_hours, time_left;
    int64_t attempts;
    char last_start[24];
    char lock[HOLDER_TEXT_SIZE + 64];
    int64_t saved_seconds;
} StatusRow;

static const Column columns[] = {
    COLUMN_OF(StatusRow, file, COLUMN_TEXT),
    COLUMN_OF(StatusRow, kind, COLUMN_TEXT),
    COLUMN_OF(StatusRow, state, COLUMN_TEXT),
    COLUMN_OF(StatusRow, shard, COLUMN_TEXT),
    COLUMN_OF(StatusRow, units_done, COLUMN_INTEGER),
    COLUMN_OF(StatusRow, units, COLUMN_INTEGER),
    COLUMN_OF(StatusRow, percent_done, COLUMN_TEXT),
    COLUMN_OF(StatusRow, core_hours, COLUMN_TEXT),
    COLUMN_OF(StatusRow, time_left, COLUMN_TEXT),
    COLUMN_OF(StatusRow, attempts, COLUMN_INTEGER),
    COLUMN_OF(StatusRow, last_start, COLUMN_TEXT),
    COLUMN_OF(StatusRow, lock, COLUMN_TEXT),
    COLUMN_OF(StatusRow, saved_seconds, COLUMN_INTEGER),
};
static const Table table = {"status", columns, LENGTH_OF(columns), .row_size = sizeof(StatusRow)};

/* Work by the planner's estimates, and the time that the finished share really took. */
typedef struct {
    double done, left, largest_left, seconds;
    size_t units_done;
} Work;

/* With an `attempt`, leaves out the units that others finished. */
static Work weigh(const StoredJob *stored, const Attempt *attempt)
{
    Work work = {0};
    double *shares = alloc_zeroed(stored->header.plan.unit_count, sizeof *shares);
    for (size_t i = 0; i < stored->headway_count; i++) {
        shares[stored->headway[i].unit] = stored->headway[i].done;
        work.seconds += stored->headway[i].seconds;
    }
    for (size_t unit = 0; unit < stored->header.plan.unit_count; unit++) {
        double cost = stored->header.plan.units[unit].cost;
        if (stored_done(stored, unit)) {
            if (attempt && &stored->attempts[stored->outcomes[unit].attempt] != attempt)
                continue;
            work.units_done++;
            work.done += cost;
            work.seconds += stored->outcomes[unit].seconds;
        } else if (shard_owns(stored->header.shard, unit)) {
            double left = cost * (1 - shares[unit]);
            work.done += cost - left;
            work.left += left;
            work.largest_left = fmax(work.largest_left, left);
        }
    }
    free(shares);
    return work;
}

/* NULL if there is none. After a merge it need not be the last. */
static const Attempt *latest_attempt(const StoredJob *stored)
{
    const Attempt *latest = NULL;
    for (size_t i = 0; i < stored->attempt_count; i++)
        if (!latest || strcmp(stored->attempts[i].time, latest->time) >= 0)
            latest = &stored->attempts[i];
    return latest;
}

enum { PACE_UNITS = 10 }; /* the time of fewer is too uneven to go by */

/* The time left goes by the latest attempt, if any, since a job may have moved to other nodes. */
static void describe_work(const StoredJob *stored, const Attempt *latest, StatusRow *row)
{
    Work work = weigh(stored, NULL), pace = weigh(stored, latest);
    if (pace.units_done < PACE_UNITS)
        pace = work;
    /* Never 100 too early. */
    bool finished = stored->done_count == stored->wanted_count;
    double percent = !finished ? fmin(99.9, 100 * work.done / (work.done + work.left)) : 100;
    snprintf(row->percent_done, sizeof row->percent_done, "%.1f", percent);
    snprintf(row->core_hours, sizeof row->core_hours, "%.4f", work.seconds / 3600);
    row->saved_seconds = (int64_t)ceil(work.seconds);
    if (finished) {
        format_duration(0, row->time_left);
    } else if (pace.done > 0 && latest) {
        double cores = fmax(1, (double)latest->ranks * (double)latest->threads);
        double longest = work.largest_left / fmax(1, (double)latest->unit_threads);
        format_duration(fmax(work.left / cores, longest) * pace.seconds / pace.done,
                        row->time_left);
    } else {
        snprintf(row->time_left, sizeof row->time_left, "unknown");
    }
}

static void describe_lock(const char *path, StatusRow *row)
{
    Holder holder;
    char who[HOLDER_TEXT_SIZE];
    Quantity silence;
    if (!lock_holder(path, &holder))
        snprintf(row->lock, sizeof row->lock, "none");
    else if (holder.dead)
        snprintf(row->lock, sizeof row->lock, "%s (ended)", lock_describe(&holder, who));
    else if (holder.silence > LOCK_SILENCE_SECONDS)
        snprintf(row->lock, sizeof row->lock, "%s (silent for %s)", lock_describe(&holder, who),
                 format_duration(holder.silence, silence));
    else
        lock_describe(&holder, row->lock);
}

static bool describe(const char *path, StatusRow *row, Error *error)
{
    StoredJob *stored = stored_open(path, READ_PARTS, cli_notice, error);
    if (!stored)
        return false;
    Shard shard = stored->header.shard;
    snprintf(row->file, sizeof row->file, "%s", path);
    snprintf(row->kind, sizeof row->kind, "%s", stored->header.kind);
    snprintf(row->state, sizeof row->state, "%s", state_name(stored->state));
    snprintf(row->shard, sizeof row->shard, "%" PRId64 "/%" PRId64, shard.index,
             shard.count ? shard.count : 1);
    row->units_done = (int64_t)stored->done_count;
    row->units = (int64_t)stored->wanted_count;
    row->attempts = (int64_t)stored->attempt_count;
    const Attempt *latest = latest_attempt(stored);
    snprintf(row->last_start, sizeof row->last_start, "%s", latest ? latest->time : "never");
    describe_work(stored, latest, row);
    describe_lock(path, row);
    stored_close(stored);
    return true;
}

/* A file that cannot be read sets the exit status, but does not hide the others. */
static bool status_run(const Arguments *arguments, Error *error)
{
    StatusRow *rows = alloc_zeroed(arguments->operand_count, sizeof *rows);
    size_t count = 0;
    Status status = STATUS_OK;
    for (size_t i = 0; i < arguments->operand_count; i++) {
        if (describe(arguments->operands[i], &rows[count], error)) {
            count++;
        } else {
            cli_notice(error->message);
            status = error->status;
        }
    }
    bool printed = !count || output_rows(arguments, &table, rows, count, error);
    free(rows);
    return printed && (status == STATUS_OK || error_set(error, status, "%s", ""));
}

const Command status_command = {
    .name = "status",
    .usage = "FILE.h5... [KEYS]",
    .help = "show how far jobs have come, and who is running them",
    .details = "Counts what has been checkpointed, and does not disturb a running job.\n"
               "The time left assumes the cores of the latest attempt, and its pace once it has\n"
               "finished ten units. Until then it assumes the pace of the whole job.",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .takes = TAKES_OUTPUT,
    .run = status_run,
};
