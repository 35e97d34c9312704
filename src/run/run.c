#include "run/run.h"

#include <unistd.h>

#include "job/stored.h"
#include "run/master.h"
#include "run/resources.h"
#include "run/stored.h"

/* Opens the file if there is one, and holds the job against it. */
static bool meet_file(Job *job, const char *path, StoredJob **stored, Error *error)
{
    if (!path || access(path, F_OK) != 0)
        return true;
    *stored = stored_open(path, READ_FILE, NULL, error);
    if (!*stored)
        return false;
    Workload theirs;
    bool ok = workload_from_file(*stored, &theirs, error);
    if (ok && !job_resume(job, theirs.job, error))
        ok =
            error_set(error, STATUS_USAGE, "%s holds another job (%s); choose another file with -o",
                      path, error->message);
    workload_close(&theirs);
    return ok;
}

static bool finish(const Workload *workload, ResultWriter *writer, Error *error)
{
    const StoredJob *stored = writer_stored(writer);
    if (stored->state != STATE_PARTIAL)
        return true;
    if (stored->header.shard.count || !workload->scheme->gather)
        return writer_finish(writer, NULL, error);
    PendingRows *rows = pending_rows_new(writer);
    if (workload_gather(workload, stored, pending_rows_sink(rows), error))
        return writer_finish(writer, rows, error);
    pending_rows_drop(rows);
    Error unused; /* the units are the evidence, so keep them if that can be done */
    writer_checkpoint(writer, &unused);
    return false;
}

static bool compute(const Job *job, const char *path, const Observer *observer, Result *result,
                    Error *error)
{
    Workload workload;
    Resources resources;
    Header fresh = {0};
    const StoredJob *old = result->opened;
    const Header *header = old ? &old->header : &fresh;
    Dispatch dispatch = {
        .workload = &workload,
        .plan = &header->plan,
        .deadline = stopping_deadline(job_run_options(job).time_limit),
        .observer = observer,
    };
    /* A job that cannot fit is refused before the time is spent to plan it. */
    bool ok = workload_open(&workload, job, old ? header : NULL, error) &&
              resources_choose(&workload, &resources, error) &&
              (old || header_plan(&workload, &fresh, error)) &&
              (result->writer = master_run(&dispatch, path, header, error)) &&
              finish(&workload, result->writer, error);
    header_plan_free(&fresh);
    workload_close(&workload);
    return ok;
}

bool run_job(Job *job, const char *path, const Observer *observer, Result *result, Error *error)
{
    bool ok = meet_file(job, path, &result->opened, error);
    if (ok && result->opened && result->opened->state != STATE_PARTIAL) {
        writer_tidy(result->opened);
        result->stored = result->opened;
    } else if (ok && (ok = compute(job, path, observer, result, error))) {
        result->stored = writer_stored(result->writer);
    }
    return ok;
}

void result_close(Result *result)
{
    writer_close(result->writer);
    stored_close(result->opened);
    *result = (Result){0};
}

/* The nodes' CPUs are unknown, so `auto` is taken to find the fastest kernel. */
static bool fits_memory_key(const Workload *workload, Error *error)
{
    if (!workload->scheme->fits || !workload->options.memory)
        return true;
    int64_t forced = workload_find_kernel(workload, workload->options.kernel);
    uint64_t least;
    return workload->scheme->fits(workload->setup, forced < 0 ? 0 : (size_t)forced,
                                  workload->options.memory, &least, error);
}

static bool create(Workload *workload, const char *path, bool dry, Notice *notice, Error *error)
{
    Header header;
    ResultWriter *writer = NULL;
    bool ok = header_plan(workload, &header, error) &&
              (dry || (writer = writer_open(path, &header, NULL, notice, error)));
    writer_close(writer);
    header_plan_free(&header);
    return ok;
}

bool run_create(Job *job, const char *path, bool dry, Notice *notice, State *state, Error *error)
{
    StoredJob *stored = NULL;
    Workload workload = {0};
    bool ok = meet_file(job, path, &stored, error) &&
              workload_open(&workload, job, stored ? &stored->header : NULL, error);
    *state = stored ? stored->state : STATE_PARTIAL;
    if (ok && *state == STATE_PARTIAL)
        ok = fits_memory_key(&workload, error) &&
             (stored || create(&workload, path, dry, notice, error));
    workload_close(&workload);
    stored_close(stored);
    return ok;
}

bool run_finish(ResultWriter *writer, Error *error)
{
    Workload workload;
    bool ok = workload_from_file(writer_stored(writer), &workload, error) &&
              finish(&workload, writer, error);
    workload_close(&workload);
    return ok;
}

bool run_verdict(const StoredJob *stored, Error *error)
{
    if (stored->state != STATE_COMPLETE)
        return true;
    Workload workload;
    bool ok = workload_from_file(stored, &workload, error);
    if (ok && workload.scheme->verdict)
        ok =
            workload.scheme->verdict(workload.setup, &stored->header.plan, stored->counters, error);
    workload_close(&workload);
    return ok;
}
