#include "run/master.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "run/attempt.h"
#include "run/checkpoints.h"
#include "run/schedule.h"
#include "run/thread_pool.h"
#include "run/transport.h"

typedef struct {
    const Dispatch *dispatch;
    ResultWriter *writer;
    Schedule *schedule;
    ThreadPool *pool;
    Checkpoints *checkpoints;
    Progress progress;
    double started;
    int signal; /* that a worker caught */
} Master;

static void deliver(Master *master, int rank, Message *message)
{
    if (rank == 0)
        thread_pool_post(master->pool, message);
    else
        transport_send(rank, message);
}

static void hand_out(Master *master)
{
    const Dispatch *dispatch = master->dispatch;
    double now = clock_seconds();
    size_t unit;
    for (int rank = 0; rank < transport_size(); rank++) {
        while (schedule_next(master->schedule, rank, now, &unit)) {
            Assignment assignment = {dispatch->plan->units[unit],
                                     dispatch->rechecks ? dispatch->rechecks[unit].avoid : -1};
            deliver(master, rank,
                    message_new(MESSAGE_ASSIGN, unit, &assignment, sizeof assignment));
        }
    }
}

static bool take_rows(Master *master, const Message *message, Error *error)
{
    if (schedule_is_finished(master->schedule, message->unit))
        return true;
    Copy *copy = schedule_find(master->schedule, message->rank, message->unit);
    if (!copy->pending)
        copy->pending = pending_rows_new(master->writer);
    checkpoints_note_rows(master->checkpoints, message->size);
    RowSink *sink = pending_rows_sink(copy->pending);
    size_t row_size = master->dispatch->workload->tables[message->value].row_size;
    return sink->write(sink, message->value, message->body, message->size / row_size, error);
}

static bool take_result(Master *master, const Message *message, PendingRows *rows, Error *error)
{
    Finished finished = {
        .unit = message->unit,
        .counters = (const Count *)message->body,
        .seconds = message->seconds,
        .rank = message->rank,
        .kernel = master->dispatch->workload->kind->kernels[message->value].name,
    };
    if (!writer_accept(master->writer, &finished, rows, error))
        return false;
    master->progress.units_done++;
    master->progress.cost_done += master->dispatch->plan->units[message->unit].cost;
    if (schedule_finish(master->schedule, message->unit, message->seconds))
        for (int rank = 0; rank < transport_size(); rank++)
            if (schedule_find(master->schedule, rank, message->unit))
                deliver(master, rank, message_new(MESSAGE_CANCEL, message->unit, NULL, 0));
    return true;
}

/* By now the file has been written, which STATUS_USAGE would deny. */
static bool take_error(const Message *message, Error *error)
{
    message_to_error(message, error);
    if (error->status != STATUS_MISMATCH)
        error->status = STATUS_FAILED;
    return transport_size() > 1 ? error_prefix(error, "rank %d", message->rank) : false;
}

static bool take_answer(Master *master, const Message *message, Error *error)
{
    PendingRows *rows = schedule_find(master->schedule, message->rank, message->unit)->pending;
    schedule_release(master->schedule, message->rank, message->unit);
    bool needed = !schedule_is_finished(master->schedule, message->unit);
    if (needed && message->type == MESSAGE_DONE)
        return take_result(master, message, rows, error);
    pending_rows_drop(rows);
    if (!needed)
        return true;
    const Recheck *rechecks = master->dispatch->rechecks;
    take_error(message, error);
    return error_prefix(error, "unit %zu", rechecks ? rechecks[message->unit].unit : message->unit);
}

static void take_capacity(Master *master, const Message *message)
{
    const Capacity *capacity = (const Capacity *)message->body;
    schedule_enlist(master->schedule, message->rank, capacity->units, capacity->unit_threads);
    master->progress.threads += capacity->units * capacity->unit_threads;
}

static void take_progress(Master *master, const Message *message)
{
    const UnitProgress *moved = (const UnitProgress *)message->body;
    for (size_t i = 0; i < message->size / sizeof *moved; i++)
        schedule_advance(master->schedule, moved[i].unit, moved[i].done);
}

static bool take(Master *master, const Message *message, Error *error)
{
    switch (message->type) {
    case MESSAGE_READY:
        take_capacity(master, message);
        return true;
    case MESSAGE_PROGRESS:
        take_progress(master, message);
        return true;
    case MESSAGE_ROWS:
        return take_rows(master, message, error);
    case MESSAGE_DONE:
    case MESSAGE_FAILED:
        return take_answer(master, message, error);
    case MESSAGE_SIGNAL:
        master->signal = message->value;
        return true;
    default:
        return take_error(message, error);
    }
}

static bool take_all(Master *master, Error *error)
{
    MessageQueue arrived = STAILQ_HEAD_INITIALIZER(arrived);
    transport_poll(&arrived);
    thread_pool_collect(master->pool, STAILQ_EMPTY(&arrived) ? transport_pause() : 0, &arrived);
    bool ok = true;
    for (Message *message; ok && (message = message_pop(&arrived)); free(message))
        ok = take(master, message, error);
    message_clear(&arrived);
    return ok;
}

static bool may_go_on(const Master *master, Error *error)
{
    const Progress *progress = &master->progress;
    int signal = stopping_signal() ? stopping_signal() : master->signal;
    if (!signal && clock_seconds() < master->dispatch->deadline.time)
        return true;
    const char *advice = "run the same command again to go on";
    if (!progress->saved)
        advice = "nothing is saved without -o";
    else if (!signal && progress->units_done == progress->units_resumed)
        advice = "no unit finished in that time, so allow more when you run the command again";
    return error_set(error, STATUS_STOPPED, "stopped %s with %zu of %zu units done; %s",
                     signal ? stopping_reason(signal) : master->dispatch->deadline.reason,
                     progress->units_done, progress->units, advice);
}

static void observe(Master *master)
{
    const Observer *observer = master->dispatch->observer;
    master->progress.seconds = clock_seconds() - master->started;
    master->progress.cost_under_way = schedule_under_way(master->schedule);
    if (observer->progress)
        observer->progress(observer->context, &master->progress);
}

static bool work(Master *master, Error *error)
{
    while (take_all(master, error)) {
        if (!schedule_unfinished(master->schedule))
            return checkpoints_flush(master->checkpoints, true, error);
        if (!may_go_on(master, error))
            break;
        if (!checkpoints_keep_up(master->checkpoints, error))
            return false;
        if (!checkpoints_are_behind(master->checkpoints))
            hand_out(master);
        observe(master);
    }
    /* This comes before all else: a launcher may kill us moments after its signal. */
    Error failure;
    if (!checkpoints_flush(master->checkpoints, false, &failure) && error->status == STATUS_STOPPED)
        *error = failure;
    return false;
}

static void halt(Master *master)
{
    for (int rank = 0; rank < transport_size(); rank++) {
        if (rank > 0)
            transport_send(rank, message_new(MESSAGE_HALT, 0, NULL, 0));
        size_t count;
        const Copy *copies = schedule_copies(master->schedule, rank, &count);
        for (size_t i = 0; i < count; i++)
            pending_rows_drop(copies[i].pending);
    }
    thread_pool_end(master->pool);
    master->progress.over = true;
    observe(master);
}

static Schedule *schedule_the_rest(const Plan *plan, const StoredJob *stored, Progress *progress)
{
    size_t *todo = alloc_zeroed(plan->unit_count, sizeof *todo), count = 0;
    for (size_t unit = 0; unit < plan->unit_count; unit++) {
        if (!shard_owns(stored->header.shard, unit))
            continue;
        progress->cost += plan->units[unit].cost;
        if (stored_done(stored, unit))
            progress->cost_resumed += plan->units[unit].cost;
        else
            todo[count++] = unit;
    }
    progress->cost_done = progress->cost_resumed;
    progress->units = stored->wanted_count;
    progress->units_done = progress->units_resumed = stored->done_count;
    progress->saved = stored->path;
    Schedule *schedule = schedule_new(plan, todo, count, transport_size());
    free(todo);
    return schedule;
}

static void warn_of_binding(const Observer *observer, int threads)
{
    int cores = resources_cores();
    if (!observer->notice || !getenv("OMPI_COMM_WORLD_SIZE") || cores > 1 || threads == 1)
        return;
    char *message = alloc_printf("%d threads share one core; if mpirun bound them to it, add "
                                 "'--bind-to none'",
                                 threads);
    observer->notice(message);
    free(message);
}

static bool compute_the_rest(const Dispatch *dispatch, ResultWriter *writer, Error *error)
{
    const StoredJob *stored = writer_stored(writer);
    Workload *workload = dispatch->workload;
    if (dispatch->head_start && !writer_take_units(writer, dispatch->head_start, error))
        return false;
    workload->unit_count = stored->wanted_count - stored->done_count;
    if (!workload->unit_count)
        return true;
    Resources resources;
    if (!resources_choose(workload, &resources, error))
        return false;
    warn_of_binding(dispatch->observer, resources.threads);
    Attempt attempt = attempt_describe(&resources);
    Master master = {.dispatch = dispatch, .writer = writer};
    bool ok = writer_begin(writer, &attempt, error) &&
              (master.checkpoints =
                   checkpoints_start(writer, workload->options.checkpoint_every, error)) &&
              (master.pool = thread_pool_start(workload, &resources, error));
    if (ok) {
        for (int rank = 1; rank < transport_size(); rank++)
            transport_send(rank, workload_encode(workload));
        master.schedule = schedule_the_rest(dispatch->plan, stored, &master.progress);
        master.started = clock_seconds();
        ok = work(&master, error);
        halt(&master);
        schedule_free(master.schedule);
    }
    checkpoints_end(master.checkpoints);
    return ok;
}

ResultWriter *master_run(const Dispatch *dispatch, const char *path, const Header *header,
                         Error *error)
{
    Resources resources;
    if (!resources_choose(dispatch->workload, &resources, error))
        return NULL;
    stopping_catch_interrupts(true);
    ResultWriter *writer =
        writer_open(path, header, stopping_flag(), dispatch->observer->notice, error);
    if (writer && !compute_the_rest(dispatch, writer, error)) {
        writer_close(writer);
        return NULL;
    }
    stopping_catch_interrupts(!writer);
    return writer;
}
