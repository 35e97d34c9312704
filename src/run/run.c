#include "run/run.h"

#include <unistd.h>

#include "job/stored.h"
#include "run/master.h"
#include "run/resources.h"
#include "run/stored.h"

/* Opens the file if there is one, and holds the job against it. */
static bool meet_file(Job *job, const char *path, Record **record, Error *error)
{
    if (!path || access(path, F_OK) != 0)
        return true;
    *record = record_open(path, READ_FILE, NULL, error);
    if (!*record)
        return false;
    Workload stored;
    bool ok = stored_workload(*record, &stored, error);
    if (ok && !job_resume(job, stored.job, error))
        ok =
            error_set(error, STATUS_USAGE, "%s holds another job (%s); choose another file with -o",
                      path, error->message);
    workload_close(&stored);
    return ok;
}

static bool finish(const Workload *workload, Ledger *ledger, Error *error)
{
    const Record *record = ledger_record(ledger);
    if (record->state != STATE_PARTIAL)
        return true;
    if (record->header.shard.count || !workload->kind->gather)
        return ledger_finish(ledger, NULL, error);
    Plan plan = workload_plan_of(workload, record);
    Draft *rows = draft_new(ledger);
    if (workload->kind->gather(workload->setup, &plan, record->counters, draft_sink(rows), error))
        return ledger_finish(ledger, rows, error);
    draft_drop(rows);
    Error unused; /* the units are the evidence, so keep them if that can be done */
    ledger_checkpoint(ledger, &unused);
    return false;
}

static bool compute(const Job *job, const char *path, const Observer *observer, Result *result,
                    Error *error)
{
    Workload workload;
    Resources resources;
    Header fresh = {0};
    const Record *old = result->opened;
    const Header *header = old ? &old->header : &fresh;
    Dispatch dispatch = {
        .workload = &workload,
        .plan = &header->plan,
        .deadline = stopping_deadline(job),
        .observer = observer,
    };
    /* A job that cannot fit is refused before the time is spent to plan it. */
    bool ok =
        workload_open(&workload, job, error) && resources_choose(&workload, &resources, error) &&
        (old ? workload_adopt(&workload, old, error) : stored_header(&workload, &fresh, error)) &&
        (result->ledger = master_run(&dispatch, path, header, error)) &&
        finish(&workload, result->ledger, error);
    stored_header_free(&fresh);
    workload_close(&workload);
    return ok;
}

bool run_job(Job *job, const char *path, const Observer *observer, Result *result, Error *error)
{
    bool ok = meet_file(job, path, &result->opened, error);
    if (ok && result->opened && result->opened->state != STATE_PARTIAL) {
        ledger_tidy(result->opened);
        result->record = result->opened;
    } else if (ok && (ok = compute(job, path, observer, result, error))) {
        result->record = ledger_record(result->ledger);
    }
    return ok;
}

void result_close(Result *result)
{
    ledger_close(result->ledger);
    record_close(result->opened);
    *result = (Result){0};
}

/* The nodes' CPUs are unknown, so `auto` is taken to find the fastest kernel. */
static bool fits_memory_key(const Workload *workload, Error *error)
{
    if (!workload->kind->fits || !job_text(workload->job, "memory"))
        return true;
    int64_t forced = workload_find_kernel(workload, job_text(workload->job, "kernel"));
    uint64_t least;
    return workload->kind->fits(workload->setup, forced < 0 ? 0 : (size_t)forced,
                                job_size(workload->job, "memory"), &least, error);
}

static bool create(Workload *workload, const char *path, bool dry, Notice *notice, Error *error)
{
    Header header;
    Ledger *ledger = NULL;
    bool ok = stored_header(workload, &header, error) &&
              (dry || (ledger = ledger_open(path, &header, NULL, notice, error)));
    ledger_close(ledger);
    stored_header_free(&header);
    return ok;
}

bool run_create(Job *job, const char *path, bool dry, Notice *notice, State *state, Error *error)
{
    Record *record = NULL;
    Workload workload = {0};
    bool ok = meet_file(job, path, &record, error) && workload_open(&workload, job, error);
    *state = record ? record->state : STATE_PARTIAL;
    if (ok && *state == STATE_PARTIAL)
        ok = fits_memory_key(&workload, error) &&
             (record || create(&workload, path, dry, notice, error));
    workload_close(&workload);
    record_close(record);
    return ok;
}

bool run_finish(Ledger *ledger, Error *error)
{
    Workload workload;
    bool ok = stored_workload(ledger_record(ledger), &workload, error) &&
              finish(&workload, ledger, error);
    workload_close(&workload);
    return ok;
}

bool run_verdict(const Record *record, Error *error)
{
    if (record->state != STATE_COMPLETE)
        return true;
    Workload workload;
    bool ok = stored_workload(record, &workload, error);
    if (ok && workload.kind->verdict) {
        Plan plan = workload_plan_of(&workload, record);
        ok = workload.kind->verdict(workload.setup, &plan, record->counters, error);
    }
    workload_close(&workload);
    return ok;
}
