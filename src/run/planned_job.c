#include "run/planned_job.h"

#include <assert.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "job/stored.h"
#include "run/background.h"
#include "run/stored.h"

/* Planning may pass the deadline by so many seconds. A file gets more, since the plan is its first
 * checkpoint, without which running the command again would get no further. */
static const double GRACE = 1, FILE_GRACE = 5;
static const double WATCH_EVERY = 0.05; /* seconds */

static void describe_keys(PlannedJob *planned)
{
    const Job *job = planned->workload.job;
    planned->keys = alloc_resize(planned->keys, job_key_count(job), sizeof *planned->keys);
    Pairs identity = job_identity(job);
    for (size_t i = 0; i < job_key_count(job); i++) {
        const Key *key = job_key(job, i);
        const char *text = job_text(job, key->name);
        if (text && *text)
            planned->keys[planned->header.attribute_count++] = (Attribute){
                .name = key->name,
                .text = text,
                .integer = key->type == KEY_INTEGER,
                .identity = pairs_find(&identity, key->name),
            };
    }
    pairs_free(&identity);
    planned->header.attributes = planned->keys;
}

static void describe(PlannedJob *planned)
{
    const Workload *workload = &planned->workload;
    planned->header = (Header){
        .kind = workload->kind->name,
        .plan = planned->stored ? planned->stored->header.plan : planned->fresh,
        .counters = workload->counters,
        .tables = workload->tables,
        .table_count = workload->table_count,
        .shard = {workload->options.shard_index, workload->options.shard_count},
    };
    describe_keys(planned);
}

static bool open_workload(PlannedJob *planned, const Job *job, Error *error)
{
    const StoredJob *stored = planned->stored;
    if (!workload_open(&planned->workload, job, stored ? &stored->header : NULL, error))
        return stored ? error_prefix(error, "%s", stored->path) : false;
    if (stored && planned->origin != PLAN_OF_SOURCE)
        planned->header = stored->header;
    else
        describe(planned);
    return true;
}

static bool resume(const PlannedJob *planned, Job *job, const char *path, Error *error)
{
    Job *theirs = job_from_file(planned->stored, error);
    bool readable = theirs && job_prepare(theirs, error);
    bool same = readable && job_resume(job, theirs, error);
    job_free(theirs);
    if (same || !readable)
        return same;
    if (planned->origin == PLAN_OF_FILE)
        return error_set(error, STATUS_USAGE,
                         "%s holds another job (%s); choose another file with -o", path,
                         error->message);
    return error_set(error, STATUS_USAGE,
                     "%s has the checkpoints of another job (%s); if that job is no longer wanted, "
                     "remove the folder %s.parts, and otherwise choose another file with -o",
                     path, error->message, path);
}

static bool find_own(PlannedJob *planned, Job *job, const char *path, Notice *notice, Error *error)
{
    if (access(path, F_OK) == 0) {
        planned->origin = PLAN_OF_FILE;
        planned->stored = stored_open(path, READ_FILE, NULL, error);
    } else if ((planned->stored = stored_open_lost(path, notice))) {
        planned->origin = PLAN_OF_PARTS;
    } else {
        return true;
    }
    return planned->stored && resume(planned, job, path, error);
}

static bool find_in_source(PlannedJob *planned, const Job *job, Notice *notice, Error *error)
{
    StoredJob *source = stored_open(job_source(job), READ_PARTS, notice, error);
    Job *theirs = source ? job_from_file(source, error) : NULL;
    if (theirs)
        job_take(theirs, job, "shard");
    bool readable = theirs && job_prepare(theirs, error);
    Error difference;
    if (readable && job_same(job, theirs, &difference)) {
        planned->stored = source;
        planned->origin = PLAN_OF_SOURCE;
    } else {
        stored_close(source);
    }
    job_free(theirs);
    return readable;
}

bool planned_find(PlannedJob *planned, Job *job, const char *path, bool from_source, Notice *notice,
                  Error *error)
{
    *planned = (PlannedJob){0};
    if (!job_prepare(job, error) || (path && !find_own(planned, job, path, notice, error)))
        return false;
    if (!planned->stored && from_source && job_source(job) &&
        !find_in_source(planned, job, notice, error))
        return false;
    return open_workload(planned, job, error);
}

/* The planner runs on a thread of its own, so that the caller's can watch the clock. */
typedef struct {
    Chore chore;
    PlannedJob *planned;
    StopFlag stop;
    Fraction done;
} Planner;

static bool plan(Chore *chore, Error *error)
{
    Planner *planner = (Planner *)chore;
    const Workload *workload = &planner->planned->workload;
    Plan *fresh = &planner->planned->fresh;
    Planning planning = {workload->options.units, &planner->stop, &planner->done};
    fresh->format = &workload->scheme->format;
    if (!workload->scheme->plan(workload->setup, &planning, fresh, error))
        return false;
    assert(plan_is_valid(fresh));
    return true;
}

static void observe(const Observer *observer, const Progress *progress)
{
    if (observer && observer->progress)
        observer->progress(observer->context, progress);
}

static bool plan_and_watch(PlannedJob *planned, const Deadline *deadline, double grace,
                           const Observer *observer, Error *error)
{
    Background *background = background_start(error);
    if (!background)
        return false;
    Planner planner = {{.work = plan}, .planned = planned};
    background_post(background, &planner.chore);
    const char *reason = NULL;
    for (double start = clock_seconds(); !background_collect(background, WATCH_EVERY);) {
        if (stopping_signal())
            reason = stopping_reason(stopping_signal());
        else if (deadline && clock_seconds() > deadline->time + grace)
            reason = deadline->reason;
        atomic_store(&planner.stop, reason != NULL);
        observe(observer, &(Progress){.planning = true,
                                      .cost = 1,
                                      .cost_done = fraction_get(&planner.done),
                                      .seconds = clock_seconds() - start});
    }
    background_end(background);
    observe(observer, &(Progress){.planning = true, .over = true});
    if (planner.chore.ok)
        return true;
    *error = planner.chore.error;
    if (error->status == STATUS_STOPPED)
        error_format(error, STATUS_STOPPED,
                     "stopped %s while planning, with %.0f%% of that done; nothing was written",
                     reason, 100 * fraction_get(&planner.done));
    return false;
}

/* The first release's parts have no copy of their plan, and may lack today's last columns. */
static bool follow_older_parts(PlannedJob *planned, const char *path, Error *error)
{
    if (!(planned->stored = stored_match_parts(path, &planned->header)))
        return true;
    planned->origin = PLAN_OF_PARTS;
    Job *job = job_copy(planned->workload.job);
    workload_close(&planned->workload);
    bool ok = open_workload(planned, job, error);
    job_free(job);
    return ok;
}

bool planned_cut(PlannedJob *planned, const char *path, const Deadline *deadline,
                 const Observer *observer, Error *error)
{
    if (planned->stored)
        return true;
    if (!plan_and_watch(planned, deadline, path ? FILE_GRACE : GRACE, observer, error))
        return false;
    planned->header.plan = planned->fresh;
    return !path || follow_older_parts(planned, path, error);
}

void planned_close(PlannedJob *planned)
{
    workload_close(&planned->workload);
    stored_close(planned->stored);
    plan_free(&planned->fresh);
    free(planned->keys);
}
