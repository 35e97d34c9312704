#include "run/workload.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "base/version.h"
#include "job/stored.h"
#include "store/checksum.h"
#include "store/trimmer.h"

static const char BUILD[] = GAMECENSUS_VERSION " (" GAMECENSUS_COMMIT ")";

static void take_scheme(Workload *workload, const Scheme *scheme)
{
    assert(scheme->table_count <= SCHEME_MAX_TABLES);
    workload->scheme = scheme;
    workload->table_count = scheme->table_count;
    memcpy(workload->tables, scheme->tables, scheme->table_count * sizeof(Table));
    workload->counters = scheme->counters ? scheme->counters(workload->setup) : (CounterLayout){0};
}

static void keep_columns(Table *table, size_t count)
{
    if (count < table->column_count)
        table->row_size = table->columns[count].offset;
    table->column_count = count;
}

static bool take_stored_scheme(Workload *workload, const Header *header, Error *error)
{
    const Scheme *scheme = kind_scheme(workload->kind, header->plan.format->scheme);
    if (!scheme)
        return error_set(error, STATUS_USAGE,
                         "gamecensus %s does not know the unit scheme '%s'; use a newer release",
                         BUILD, header->plan.format->scheme);
    take_scheme(workload, scheme);
    bool known = header->table_count <= scheme->table_count &&
                 counter_layout_same(&header->counters, &workload->counters);
    for (size_t t = 0; known && t < header->table_count; t++)
        if ((known = table_extends(&scheme->tables[t], &header->tables[t])))
            keep_columns(&workload->tables[t], header->tables[t].column_count);
    workload->table_count = known ? header->table_count : 0;
    return known || error_set(error, STATUS_USAGE,
                              "gamecensus %s does not know some of the stored columns or counters; "
                              "use a newer release",
                              BUILD);
}

bool workload_open(Workload *workload, const Job *job, const Header *header, Error *error)
{
    *workload = (Workload){.job = job_copy(job), .kind = job_kind(job)};
    if (!job_prepare(workload->job, error))
        return false;
    workload->setup = job_setup(workload->job);
    workload->options = job_run_options(workload->job);
    if (header)
        return take_stored_scheme(workload, header, error);
    take_scheme(workload, kind_new_scheme(workload->kind, workload->setup));
    return true;
}

void workload_close(Workload *workload)
{
    job_free(workload->job);
    *workload = (Workload){0};
}

/* Takes the scheme's rows, and passes on as much of them as the workload's tables hold. */
static Trimmer trimmer_for(const Workload *workload, RowSink *onward)
{
    Trimmer trimmer =
        trimmer_make(workload->scheme->tables, workload->tables, workload->table_count, onward);
    trimmer.dropped = workload->unread;
    return trimmer;
}

bool workload_gather(const Workload *workload, const StoredJob *stored, RowSink *rows, Error *error)
{
    Trimmer trimmer = trimmer_for(workload, rows);
    return !workload->scheme->gather ||
           workload->scheme->gather(workload->setup, &stored->header.plan, stored->counters,
                                    &trimmer.sink, error);
}

/* The start of a MESSAGE_WORKLOAD. Texts that end in NULs follow: the scheme, then each key's name
 * and value. */
typedef struct {
    char build[128]; /* first, so that another build can read it */
    size_t table_count, column_counts[SCHEME_MAX_TABLES];
    unsigned unread, rechecked;
    size_t unit_count;
    bool saves_states;
} Preamble;

Message *workload_encode(const Workload *workload)
{
    Pairs pairs = job_to_pairs(workload->job);
    const char *scheme = workload->scheme->format.scheme;
    size_t size = sizeof(Preamble) + strlen(scheme) + 1;
    for (size_t i = 0; i < pairs.count; i++)
        size += strlen(pairs.items[i].name) + strlen(pairs.items[i].text) + 2;
    Message *message = message_new(MESSAGE_WORKLOAD, 0, NULL, size);
    Preamble *preamble = (Preamble *)message->body;
    snprintf(preamble->build, sizeof preamble->build, "%s", BUILD);
    preamble->table_count = workload->table_count;
    for (size_t t = 0; t < workload->table_count; t++)
        preamble->column_counts[t] = workload->tables[t].column_count;
    preamble->saves_states = workload->saves_states;
    preamble->unread = workload->unread;
    preamble->rechecked = workload->rechecked;
    preamble->unit_count = workload->unit_count;
    char *end = stpcpy(message->body + sizeof *preamble, scheme) + 1;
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
    const Preamble *preamble = (const Preamble *)message->body;
    if (strcmp(preamble->build, BUILD) != 0)
        return error_set(error, STATUS_FAILED,
                         "it runs gamecensus %s and rank 0 runs %s; use one build on every node",
                         BUILD, preamble->build);
    const char *scheme = message->body + sizeof *preamble, *end = message->body + message->size;
    Pairs pairs = {0};
    for (const char *name = next_text(scheme); name < end; name = next_text(next_text(name)))
        pairs_add(&pairs, name, next_text(name));
    Job *job = job_from_pairs(NULL, &pairs, NULL, error);
    pairs_free(&pairs);
    bool ok = job && workload_open(workload, job, NULL, error);
    job_free(job);
    if (!ok)
        return false;
    take_scheme(workload, kind_scheme(workload->kind, scheme));
    workload->table_count = preamble->table_count;
    for (size_t t = 0; t < workload->table_count; t++)
        keep_columns(&workload->tables[t], preamble->column_counts[t]);
    workload->saves_states = preamble->saves_states;
    workload->unread = preamble->unread;
    workload->rechecked = preamble->rechecked;
    workload->unit_count = preamble->unit_count;
    return true;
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
    const char *asked = workload->options.kernel;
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
    return workload->rechecked && workload->scheme->corner &&
           workload->scheme->corner(workload->setup, kernel, extent, EXTENT_TEXT_SIZE);
}

static bool compute(const Workload *workload, Task task, Error *error)
{
    Trimmer trimmer = trimmer_for(workload, task.rows);
    task.rows = &trimmer.sink;
    task.unread = workload->unread | ~0U << workload->table_count;
    return workload->scheme->compute(&task, error);
}

static bool recheck(const Workload *workload, Task task, Error *error)
{
    char extent[EXTENT_TEXT_SIZE];
    RowsChecksum *rows = rows_checksum_new(workload->tables, workload->table_count);
    task.rows = rows_checksum_sink(rows);
    task.corner = workload_corner(workload, task.kernel, extent);
    bool ok = compute(workload, task, error);
    Count *extra = task.counters + counter_layout_length(&workload->counters);
    extra[RECHECK_ROWS_CHECKSUM] = rows_checksum_end(rows);
    extra[RECHECK_CORNER] = task.corner;
    return ok;
}

bool workload_saves(const Workload *workload, size_t kernel)
{
    return workload->saves_states && workload->scheme->saves(workload->setup, kernel);
}

bool workload_compute(const Workload *workload, Scratch *scratch, Task *task, Error *error)
{
    if (scratch->kernel != task->kernel)
        workload_free_scratch(workload, scratch);
    scratch->kernel = task->kernel;
    task->scratch = &scratch->data;
    task->setup = workload->setup;
    return workload->rechecked ? recheck(workload, *task, error) : compute(workload, *task, error);
}

void workload_free_scratch(const Workload *workload, Scratch *scratch)
{
    if (scratch->data && workload->scheme->free_scratch)
        workload->scheme->free_scratch(scratch->data);
    scratch->data = NULL;
}
