#include "run/workload.h"

#include <string.h>

#include "base/version.h"
#include "job/stored.h"
#include "store/checksum.h"

static const char BUILD[] = GAMECENSUS_VERSION " (" GAMECENSUS_COMMIT ")";

bool workload_open(Workload *workload, const Job *job, Error *error)
{
    *workload = (Workload){.job = job_copy(job), .kind = job_kind(job)};
    workload->setup = job_prepare(workload->job, error);
    if (workload->setup && workload->kind->counters)
        workload->counters = workload->kind->counters(workload->setup);
    return workload->setup;
}

void workload_close(Workload *workload)
{
    if (workload->setup)
        workload->kind->free_setup(workload->setup);
    if (workload->job)
        job_free(workload->job);
    *workload = (Workload){0};
}

bool workload_plan(Workload *workload, Plan *plan, Error *error)
{
    int64_t wanted = job_text(workload->job, "units") ? job_integer(workload->job, "units") : 0;
    bool ok = workload->kind->plan(workload->setup, wanted, plan, error);
    workload->scheme = plan->scheme;
    return ok;
}

static bool find_scheme(Workload *workload, const char *name, Error *error)
{
    for (size_t i = 0; i < workload->kind->scheme_count; i++) {
        workload->scheme = &workload->kind->schemes[i];
        if (strcmp(workload->scheme->name, name) == 0)
            return true;
    }
    return error_set(error, STATUS_USAGE,
                     "gamecensus %s does not know the unit scheme '%s'; use a newer release", BUILD,
                     name);
}

bool workload_adopt(Workload *workload, const StoredJob *stored, Error *error)
{
    const Kind *kind = workload->kind;
    if (find_scheme(workload, stored->header.plan.scheme->name, error) &&
        header_expect(&stored->header, kind->tables, kind->table_count, &workload->counters, error))
        return true;
    return error_prefix(error, "%s", stored->path);
}

Plan workload_plan_of(const Workload *workload, const StoredJob *stored)
{
    Plan plan = stored->header.plan;
    plan.scheme = workload->scheme;
    return plan;
}

/* The body is texts that end in NULs: the build, the scheme, then each key's name and value. */
Message *workload_encode(const Workload *workload)
{
    Pairs pairs = job_to_pairs(workload->job);
    size_t size = sizeof BUILD + strlen(workload->scheme->name) + 1;
    for (size_t i = 0; i < pairs.count; i++)
        size += strlen(pairs.items[i].name) + strlen(pairs.items[i].text) + 2;
    Message *message = message_new(MESSAGE_WORKLOAD, workload->unit_count, NULL, size);
    message->value = (int)workload->rechecked;
    char *end = stpcpy(stpcpy(message->body, BUILD) + 1, workload->scheme->name) + 1;
    for (size_t i = 0; i < pairs.count; i++)
        end = stpcpy(stpcpy(end, pairs.items[i].name) + 1, pairs.items[i].text) + 1;
    pairs_free(&pairs);
    return message;
}

static const char *next_text(const char *text)
{
    return text + strlen(text) + 1;
}

bool workload_decode(const Message *message, Workload *workload, Error *error)
{
    if (strcmp(message->body, BUILD) != 0)
        return error_set(error, STATUS_FAILED,
                         "it runs gamecensus %s and rank 0 runs %s; use one build on every node",
                         BUILD, message->body);
    const char *scheme = next_text(message->body), *end = message->body + message->size;
    Pairs pairs = {0};
    for (const char *name = next_text(scheme); name < end; name = next_text(next_text(name)))
        pairs_add(&pairs, name, next_text(name));
    Job *job = job_from_pairs(NULL, &pairs, NULL, error);
    pairs_free(&pairs);
    if (!job)
        return false;
    bool ok = workload_open(workload, job, error) && find_scheme(workload, scheme, error);
    job_free(job);
    workload->unit_count = message->unit;
    workload->rechecked = (unsigned)message->value;
    return ok;
}

size_t workload_counter_count(const Workload *workload)
{
    return counter_layout_length(&workload->counters) +
           (workload->rechecked ? RECHECK_COUNTERS : 0);
}

int64_t workload_find_kernel(const Workload *workload, const char *name)
{
    for (size_t i = 0; i < workload->kind->kernel_count; i++)
        if (strcmp(workload->kind->kernels[i].name, name) == 0)
            return (int64_t)i;
    return -1;
}

bool workload_kernel(const Workload *workload, int64_t avoid, size_t *kernel, Error *error)
{
    const char *asked = job_text(workload->job, "kernel");
    int64_t forced = workload_find_kernel(workload, asked);
    if (forced < 0 && avoid >= 0 && workload->kind->kernels[avoid].checker)
        forced = workload_find_kernel(workload, workload->kind->kernels[avoid].checker);
    for (*kernel = 0; *kernel < workload->kind->kernel_count; ++*kernel) {
        const Kernel *candidate = &workload->kind->kernels[*kernel];
        if (forced >= 0 ? (int64_t)*kernel != forced : (int64_t)*kernel == avoid)
            continue;
        if (!candidate->available || candidate->available())
            return true;
    }
    if (forced < 0)
        return error_set(error, STATUS_USAGE, "this CPU has no second kernel; force one");
    error_format(error, STATUS_USAGE, "this CPU cannot run the kernel '%s'; use 'auto'", asked);
    return job_blame(workload->job, "kernel", error);
}

bool workload_corner(const Workload *workload, size_t kernel, char extent[EXTENT_TEXT_SIZE])
{
    return workload->rechecked && workload->kind->corner &&
           workload->kind->corner(workload->setup, kernel, extent, EXTENT_TEXT_SIZE);
}

static bool recheck(const Workload *workload, Task task, Error *error)
{
    char extent[EXTENT_TEXT_SIZE];
    RowsChecksum *rows = rows_checksum_new(workload->kind->tables, workload->kind->table_count);
    task.rows = rows_checksum_sink(rows);
    task.corner = workload_corner(workload, task.kernel, extent);
    bool ok = workload->kind->compute(&task, error);
    Count *extra = task.counters + counter_layout_length(&workload->counters);
    extra[RECHECK_ROWS_CHECKSUM] = rows_checksum_end(rows);
    extra[RECHECK_CORNER] = task.corner;
    return ok;
}

bool workload_compute(const Workload *workload, int64_t avoid, Scratch *scratch, Task *task,
                      Error *error)
{
    if (!workload_kernel(workload, avoid, &task->kernel, error))
        return false;
    if (scratch->kernel != task->kernel)
        workload_free_scratch(workload, scratch);
    scratch->kernel = task->kernel;
    task->scratch = &scratch->data;
    task->setup = workload->setup;
    task->scheme = workload->scheme;
    return workload->rechecked ? recheck(workload, *task, error)
                               : workload->kind->compute(task, error);
}

void workload_free_scratch(const Workload *workload, Scratch *scratch)
{
    if (scratch->data && workload->kind->free_scratch)
        workload->kind->free_scratch(scratch->data);
    scratch->data = NULL;
}
