#include "run/recompute.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/parse.h"
#include "base/random.h"
#include "run/master/master.h"
#include "store/checksum.h"

static const Column columns[] = {
    COLUMN_OF(CheckRow, unit, COLUMN_INTEGER), COLUMN_OF(CheckRow, first_kernel, COLUMN_TEXT),
    COLUMN_OF(CheckRow, kernel, COLUMN_TEXT),  COLUMN_OF(CheckRow, extent, COLUMN_TEXT),
    COLUMN_OF(CheckRow, verdict, COLUMN_TEXT),
};
static const Table table = {"check", columns, LENGTH_OF(columns), .row_size = sizeof(CheckRow)};
static const UnitFormat format = {"sample-1", {"checked_unit"}, 1};

enum { KEY_COUNT = 8 }; /* the last is stored only when it is given */
static const char NOT_SET[] = "not set";

typedef struct {
    const StoredJob *checked;
    Workload workload;
    Header header;
    Attribute keys[KEY_COUNT];
    char values[DIGEST_TEXT_SIZE], seed[24], shorter_than[32];
    bool *listed; /* for each unit of the checked plan; NULL for any unit */
    char *among;  /* the same as a list, in one spelling for each set */
    Plan plan;    /* the sampled units as the kind defines them */
    Recheck *rechecks;
} Check;

static char *list_in_order(const bool *listed, size_t units)
{
    char *list = NULL;
    size_t length = 0;
    FILE *text = open_memstream(&list, &length);
    if (!text)
        alloc_exhausted();
    const char *comma = "";
    for (size_t unit = 0; unit < units; unit++) {
        if (!listed[unit])
            continue;
        if (unit == 0 || !listed[unit - 1])
            fprintf(text, "%s%zu", comma, unit);
        else if (unit + 1 == units || !listed[unit + 1])
            fprintf(text, "..%zu", unit);
        comma = ",";
    }
    if (fclose(text) != 0)
        alloc_exhausted();
    return list;
}

static bool read_among(Check *check, const char *list, Error *error)
{
    if (!list)
        return true;
    size_t units = check->checked->header.plan.unit_count;
    Ranges ranges;
    if (!parse_ranges(list, 0, (int64_t)units - 1, &ranges, error))
        return error_prefix(error, "--among takes the numbers of units");
    check->listed = alloc_zeroed(units, sizeof *check->listed);
    for (size_t i = 0; i < ranges.range_count; i++)
        for (int64_t unit = ranges.ranges[i].first; unit <= ranges.ranges[i].last; unit++)
            check->listed[unit] = true;
    ranges_free(&ranges);
    check->among = list_in_order(check->listed, units);
    return true;
}

static bool eligible(const Check *check, size_t unit, const CheckRequest *request)
{
    const StoredJob *checked = check->checked;
    return stored_done(checked, unit) && (!check->listed || check->listed[unit]) &&
           (!request->shorter_than || checked->outcomes[unit].seconds < request->shorter_than);
}

/* Fails if there are none, and tells of listed units that are not among them. */
static bool count_candidates(const Check *check, const CheckRequest *request, size_t *candidates,
                             Error *error)
{
    const StoredJob *checked = check->checked;
    size_t listed = 0, held = 0;
    *candidates = 0;
    for (size_t unit = 0; unit < checked->header.plan.unit_count; unit++) {
        if (check->listed && !check->listed[unit])
            continue;
        listed++;
        held += stored_done(checked, unit);
        *candidates += eligible(check, unit, request);
    }
    if (!*candidates)
        return error_set(error, STATUS_USAGE, "%s has no unit to sample%s%s", checked->path,
                         check->listed ? " in the list of --among" : "",
                         held ? "; raise --shorter-than" : "; its shard holds none");
    if (check->listed && *candidates < listed && request->observer->notice) {
        char *message =
            alloc_printf("--among: leaving out %zu of the %zu listed units (%zu in "
                         "other shards, %zu too long for --shorter-than)",
                         listed - *candidates, listed, listed - held, held - *candidates);
        request->observer->notice(message);
        free(message);
    }
    return true;
}

static void add_unit(Check *check, size_t number)
{
    const Unit *unit = &check->checked->header.plan.units[number];
    int64_t avoid = workload_find_kernel(&check->workload, check->checked->outcomes[number].kernel);
    check->rechecks[check->plan.unit_count] = (Recheck){number, avoid};
    check->workload.rechecked |= 1U << (avoid + 1);
    Unit entry = {.words = {(int64_t)number}, .cost = unit->cost, .memory = unit->memory};
    Error unused; /* a sample is no larger than its plan */
    plan_add(&check->plan, unit, &unused);
    plan_add(&check->header.plan, &entry, &unused);
}

/* Knuth's selection sampling: every set of that many units is equally likely. */
static bool draw_sample(Check *check, const CheckRequest *request, int64_t seed, Error *error)
{
    size_t candidates;
    if (!count_candidates(check, request, &candidates, error))
        return false;
    double share = (double)candidates * strtod(request->percent, NULL) / 100;
    size_t wanted = (size_t)fmax(1, ceil(share - 1e-9));
    check->rechecks = alloc_zeroed(wanted, sizeof *check->rechecks);
    Random random = {(uint64_t)seed};
    for (size_t unit = 0; check->plan.unit_count < wanted; unit++)
        if (eligible(check, unit, request) &&
            random_below(&random, candidates--) < wanted - check->plan.unit_count)
            add_unit(check, unit);
    return true;
}

/* A shard has no digest, so the units' own checksums tie the check to the values. */
static uint64_t sum_of_checksums(const StoredJob *stored)
{
    uint64_t sum = 0;
    for (size_t unit = 0; unit < stored->header.plan.unit_count; unit++)
        sum += stored_done(stored, unit) ? stored->outcomes[unit].checksum : 0;
    return sum;
}

static void describe(Check *check, const CheckRequest *request, int64_t seed)
{
    const StoredJob *checked = check->checked;
    if (checked->digest[0])
        memcpy(check->values, checked->digest, sizeof check->values);
    else
        snprintf(check->values, sizeof check->values, "%016" PRIx64, sum_of_checksums(checked));
    snprintf(check->seed, sizeof check->seed, "%" PRId64, seed);
    snprintf(check->shorter_than, sizeof check->shorter_than, "%gs", request->shorter_than);
    const Attribute keys[KEY_COUNT] = {
        {"checked-kind", checked->header.kind, .identity = true},
        {"checked-plan", checked->plan_digest, .identity = true},
        {"checked-digest", check->values, .identity = true},
        {"sample", request->percent, .identity = true},
        {"seed", check->seed, .integer = true, .identity = true},
        {"shorter-than", request->shorter_than ? check->shorter_than : "any", .identity = true},
        {"kernel", check->workload.options.kernel, .identity = true},
        {"among", check->among ? check->among : NOT_SET, .identity = true},
    };
    memcpy(check->keys, keys, sizeof keys);
    check->header = (Header){
        .kind = CHECK_KIND,
        .attributes = check->keys,
        .attribute_count = check->among ? KEY_COUNT : KEY_COUNT - 1,
        .plan = {.format = &format},
        .tables = &table,
        .table_count = 1,
    };
    CounterLayout *counters = &check->header.counters;
    if (checked->counter_length)
        counters->groups[counters->group_count++] =
            (CounterGroup){"counters", checked->counter_length};
    counters->groups[counters->group_count++] = (CounterGroup){"rows_and_corner", RECHECK_COUNTERS};
}

static const char *stored_text(const StoredJob *stored, const char *key)
{
    const Attribute *attribute = header_attribute(&stored->header, key);
    return attribute ? attribute->text : NOT_SET;
}

static bool is_same_check(const Check *check, const StoredJob *old, Error *error)
{
    if (strcmp(old->header.kind, CHECK_KIND) != 0)
        return error_set(error, STATUS_USAGE,
                         "%s holds a %s job and no check; choose another file with -o", old->path,
                         old->header.kind);
    for (const Attribute *key = check->keys; key < check->keys + KEY_COUNT; key++)
        if (strcmp(stored_text(old, key->name), key->text) != 0)
            return error_set(error, STATUS_USAGE,
                             "%s holds another check (%s is %.200s there and %.200s here); choose "
                             "another file with -o",
                             old->path, key->name, stored_text(old, key->name), key->text);
    return true;
}

static int64_t choose_seed(const CheckRequest *request, const StoredJob *old)
{
    if (request->seed >= 0)
        return request->seed;
    if (old)
        return strtoll(stored_text(old, "seed"), NULL, 10);
    uint32_t seed = 0;
    return getentropy(&seed, sizeof seed) == 0 ? seed : (uint32_t)getpid();
}

static bool sum_corner_rows(const Check *check, size_t unit, size_t kernel, size_t index,
                            RowSink *sink, Error *error)
{
    const Workload *workload = &check->workload;
    size_t size = workload->tables[index].row_size, count = 1;
    Cursor *cursor = cursor_open_unit(check->checked, index, unit);
    const void *rows;
    bool ok = true;
    while (count && (ok = cursor_next(cursor, &rows, &count, error)))
        for (const char *row = rows; row < (const char *)rows + count * size; row += size)
            if (!workload->scheme->in_corner ||
                workload->scheme->in_corner(workload->setup, kernel, index, row))
                sink->write(sink, index, row, 1, error);
    cursor_close(cursor);
    return ok;
}

static bool sum_corner(const Check *check, size_t unit, size_t kernel, uint64_t *sum, Error *error)
{
    const Workload *workload = &check->workload;
    RowsChecksum *checksum = rows_checksum_new(workload->tables, workload->table_count);
    bool ok = true;
    for (size_t i = 0; ok && i < workload->table_count; i++)
        ok = !workload->tables[i].from_units ||
             sum_corner_rows(check, unit, kernel, i, rows_checksum_sink(checksum), error);
    *sum = rows_checksum_end(checksum);
    return ok;
}

static bool judge(const Check *check, const StoredJob *stored, size_t index, CheckRow *row,
                  Error *error)
{
    const StoredJob *checked = check->checked;
    size_t unit = (size_t)stored->header.plan.units[index].words[0];
    size_t length = checked->counter_length;
    const Count *again = stored->counters + index * stored->counter_length, *extra = again + length;
    *row = (CheckRow){.unit = (int64_t)unit, .extent = "whole"};
    memcpy(row->first_kernel, checked->outcomes[unit].kernel, sizeof row->first_kernel);
    memcpy(row->kernel, stored->outcomes[index].kernel, sizeof row->kernel);

    uint64_t rows = checked->outcomes[unit].rows_checksum;
    bool same = true;
    if (extra[RECHECK_CORNER]) {
        int64_t kernel = workload_find_kernel(&check->workload, row->kernel);
        char extent[EXTENT_TEXT_SIZE] = "";
        if (kernel < 0 || !workload_corner(&check->workload, kernel, extent))
            return error_set(error, STATUS_FAILED, "another release began this check; start anew");
        memset(row->extent, 0, sizeof row->extent);
        snprintf(row->extent, sizeof row->extent, "%s", extent);
        if (!sum_corner(check, unit, kernel, &rows, error))
            return false;
    } else if (length) {
        same = memcmp(again, checked->counters + unit * length, length * sizeof *again) == 0;
    }
    same = same && extra[RECHECK_ROWS_CHECKSUM] == rows;
    snprintf(row->verdict, sizeof row->verdict, "%s", same ? "agrees" : "differs");
    return true;
}

static bool finish(const Check *check, ResultWriter *writer, Error *error)
{
    const StoredJob *stored = writer_stored(writer);
    if (stored->state == STATE_COMPLETE)
        return true;
    PendingRows *pending = pending_rows_new(writer);
    RowSink *sink = pending_rows_sink(pending);
    for (size_t i = 0; i < stored->wanted_count; i++) {
        CheckRow row;
        if (!judge(check, stored, i, &row, error) || !sink->write(sink, 0, &row, 1, error)) {
            pending_rows_drop(pending);
            return false;
        }
    }
    return writer_finish(writer, pending, error);
}

static bool resume(Check *check, const CheckRequest *request, Result *result, Error *error)
{
    const StoredJob *old = result->opened;
    int64_t seed = choose_seed(request, old);
    describe(check, request, seed);
    if (old && !is_same_check(check, old, error))
        return false;
    if (old && old->state == STATE_COMPLETE) {
        writer_tidy(old);
        result->stored = old;
        return true;
    }
    if (!draw_sample(check, request, seed, error))
        return false;
    Dispatch dispatch = {
        .workload = &check->workload,
        .plan = &check->plan,
        .rechecks = check->rechecks,
        .deadline = stopping_deadline(check->workload.options.time_limit),
        .observer = request->observer,
    };
    if (!resources_choose(&check->workload, &dispatch.resources, error))
        return false;
    result->writer = master_run(&dispatch, request->path, &check->header, error);
    if (!result->writer || !finish(check, result->writer, error))
        return false;
    result->stored = writer_stored(result->writer);
    return true;
}

bool recompute_sample(const Job *job, const StoredJob *checked, const CheckRequest *request,
                      Result *result, Error *error)
{
    if (request->path && access(request->path, F_OK) == 0 &&
        !(result->opened = stored_open(request->path, READ_FILE, NULL, error)))
        return false;
    Check check = {.checked = checked};
    bool ok = workload_open(&check.workload, job, &checked->header, error) &&
              read_among(&check, request->among, error) && resume(&check, request, result, error);
    free(check.listed);
    free(check.among);
    free(check.rechecks);
    plan_free(&check.plan);
    plan_free(&check.header.plan);
    workload_close(&check.workload);
    return ok;
}

static void tally(const CheckRow *row, CheckSummary *summary)
{
    summary->units++;
    summary->same_kernel += strcmp(row->kernel, row->first_kernel) == 0;
    if (strcmp(row->verdict, "agrees") != 0 && summary->differing++ == 0)
        summary->first_difference = *row;
    if (strcmp(row->extent, "whole") != 0)
        memcpy(summary->corner, row->extent, sizeof summary->corner);
    size_t used = strlen(summary->kernels);
    if (!strstr(summary->kernels, row->kernel))
        snprintf(summary->kernels + used, sizeof summary->kernels - used, "%s%s", used ? ", " : "",
                 row->kernel);
}

bool recompute_summarise(const StoredJob *check, CheckSummary *summary, Error *error)
{
    *summary = (CheckSummary){.seed = stored_text(check, "seed")};
    if (!header_expect(&check->header, &table, 1, &check->header.counters, error))
        return false;
    Cursor *cursor = cursor_open(check, 0, error);
    bool ok = cursor;
    const void *rows;
    for (size_t count = 1; ok && count && (ok = cursor_next(cursor, &rows, &count, error));)
        for (size_t i = 0; i < count; i++)
            tally((const CheckRow *)rows + i, summary);
    cursor_close(cursor);
    return ok;
}
