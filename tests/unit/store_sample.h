/* A made-up job for the store's tests, whose every value follows from a unit's number. */
#ifndef GAMECENSUS_TESTS_STORE_SAMPLE_H
#define GAMECENSUS_TESTS_STORE_SAMPLE_H

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/checkpoint/disk.h"
#include "store/writer.h"
#include "testing.h"

#define assert_done(call)                                                                          \
    do {                                                                                           \
        if (!(call))                                                                               \
            fail_msg("%s", error.message);                                                         \
    } while (0)

#define assert_refused(call, expected, words)                                                      \
    do {                                                                                           \
        assert_false(call);                                                                        \
        if (error.status != (expected) || !strstr(error.message, words))                           \
            fail_msg("status %d: %s", error.status, error.message);                                \
    } while (0)

typedef struct {
    int64_t unit, n;
    char word[16];
} Step;

typedef struct {
    char total[COUNT_TEXT_SIZE];
} Sum;

enum { STEPS, SUMS, COUNTERS = 3 };

static const Column step_columns[] = {COLUMN_OF(Step, unit, COLUMN_INTEGER),
                                      COLUMN_OF(Step, n, COLUMN_INTEGER),
                                      COLUMN_OF(Step, word, COLUMN_TEXT)};
static const Column sum_columns[] = {COLUMN_OF(Sum, total, COLUMN_COUNT)};
static const Table sample_tables[] = {
    {"steps", step_columns, LENGTH_OF(step_columns), sizeof(Step), .from_units = true},
    {"sums", sum_columns, LENGTH_OF(sum_columns), sizeof(Sum), .from_units = false},
};
static const UnitFormat sample_format = {"sample-1", {"length"}, 1};
static const Attribute sample_keys[] = {
    {"size", "-7", .integer = true, .identity = true},
    {"play", "misère", .identity = true},
    {"column", "", .identity = false},
};

static Error error;
static size_t notice_count;

static inline void count_notice(const char *message)
{
    assert_non_null(strstr(message, "damaged"));
    notice_count++;
}

/* Unit u has (u % 4) * `scale` rows. Release the plan with plan_free. */
static inline Header sample_header(size_t unit_count, int64_t scale)
{
    Header header = {
        .kind = "sample",
        .attributes = sample_keys,
        .attribute_count = LENGTH_OF(sample_keys),
        .plan = {.format = &sample_format},
        .counters = {{{"plays", 2}, {"mates", 1}}, 2},
        .tables = sample_tables,
        .table_count = LENGTH_OF(sample_tables),
    };
    for (size_t u = 0; u < unit_count; u++)
        assert_done(
            plan_add(&header.plan, &(Unit){.words = {(int64_t)u % 4 * scale}, .cost = 1}, &error));
    return header;
}

static inline Count sample_counter(size_t unit, size_t index)
{
    return ((Count)(unit + 1) << 70) + unit * 1000003 + index;
}

static inline Step sample_step(size_t unit, int64_t n)
{
    Step step = {.unit = (int64_t)unit, .n = n * n - 5};
    memset(step.word, 'a' + (int)(unit % 26), (size_t)n % sizeof step.word);
    return step;
}

static inline void sample_write(PendingRows *pending, size_t unit, int64_t first, int64_t end)
{
    RowSink *sink = pending_rows_sink(pending);
    for (int64_t n = first; n < end; n++) {
        Step step = sample_step(unit, n);
        assert_done(sink->write(sink, STEPS, &step, 1, &error));
    }
}

static inline bool sample_accept(ResultWriter *writer, size_t unit, PendingRows *pending)
{
    Count counters[COUNTERS];
    for (size_t i = 0; i < COUNTERS; i++)
        counters[i] = sample_counter(unit, i);
    return writer_accept(writer, &(Finished){unit, counters, 0.5, 3, "plain"}, pending, &error);
}

static inline int64_t sample_length(const StoredJob *stored, size_t unit)
{
    return stored->header.plan.units[unit].words[0];
}

/* Computes the units in [first, end) that the ledger still wants. */
static inline void sample_compute(ResultWriter *writer, size_t first, size_t end)
{
    const StoredJob *stored = writer_stored(writer);
    for (size_t unit = first; unit < end; unit++) {
        if (stored_done(stored, unit) || !shard_owns(stored->header.shard, unit))
            continue;
        PendingRows *pending = pending_rows_new(writer);
        sample_write(pending, unit, 0, sample_length(stored, unit));
        assert_done(sample_accept(writer, unit, pending));
    }
}

static inline ResultWriter *sample_open(const char *path, const Header *header)
{
    ResultWriter *writer = writer_open(path, header, NULL, count_notice, &error);
    assert_done(writer);
    assert_done(writer_begin(writer, &(Attempt){.version = "1", .ranks = 4, .threads = 2}, &error));
    return writer;
}

static inline void sample_finish(ResultWriter *writer)
{
    const StoredJob *stored = writer_stored(writer);
    sample_compute(writer, 0, stored->header.plan.unit_count);
    PendingRows *gathered = stored->header.shard.count ? NULL : pending_rows_new(writer);
    for (size_t i = 0; gathered && i < COUNTERS; i++) {
        Count total = 0;
        for (size_t unit = 0; unit < stored->done_count; unit++)
            total += stored->counters[unit * COUNTERS + i];
        Sum sum;
        count_format(total, sum.total);
        assert_done(
            pending_rows_sink(gathered)->write(pending_rows_sink(gathered), SUMS, &sum, 1, &error));
    }
    assert_done(writer_finish(writer, gathered, &error));
}

static inline void sample_run(const char *path, const Header *header)
{
    ResultWriter *writer = sample_open(path, header);
    sample_finish(writer);
    writer_close(writer);
}

/* Asserts that the cursor gives exactly the steps of the units [unit, end), and closes it. */
static inline void assert_steps(Cursor *cursor, const StoredJob *stored, size_t unit, size_t end)
{
    const Step *rows = NULL;
    size_t left = 0;
    for (; unit < end; unit++) {
        for (int64_t n = 0; n < sample_length(stored, unit); n++, left--) {
            if (!left)
                assert_done(cursor_next(cursor, (const void **)&rows, &left, &error) && left);
            Step step = sample_step(unit, n);
            assert_memory_equal(rows++, &step, sizeof step);
        }
    }
    assert_int_equal(left, 0);
    assert_done(cursor_next(cursor, (const void **)&rows, &left, &error));
    assert_int_equal(left, 0);
    cursor_close(cursor);
}

static inline void assert_counters(const StoredJob *stored)
{
    for (size_t unit = 0; unit < stored->header.plan.unit_count; unit++)
        for (size_t i = 0; stored_done(stored, unit) && i < COUNTERS; i++)
            assert_true(stored->counters[unit * COUNTERS + i] == sample_counter(unit, i));
}

/* Asserts that a record is complete and holds what sample_finish computes. */
static inline void assert_sample(const StoredJob *stored)
{
    size_t unit_count = stored->header.plan.unit_count, count;
    assert_int_equal(stored->done_count, unit_count);
    assert_counters(stored);
    Cursor *cursor = cursor_open(stored, STEPS, &error);
    assert_done(cursor);
    assert_steps(cursor, stored, 0, unit_count);
    const Sum *sums;
    assert_done(cursor = cursor_open(stored, SUMS, &error));
    assert_done(cursor_next(cursor, (const void **)&sums, &count, &error));
    assert_int_equal(count, COUNTERS);
    for (size_t i = 0; i < COUNTERS; i++) {
        Count total = 0;
        char text[COUNT_TEXT_SIZE];
        for (size_t unit = 0; unit < unit_count; unit++)
            total += sample_counter(unit, i);
        assert_string_equal(sums[i].total, count_format(total, text));
    }
    cursor_close(cursor);
}

static inline void assert_sample_file(const char *path)
{
    StoredJob *stored = stored_open(path, READ_VERIFY, NULL, &error);
    assert_done(stored);
    assert_sample(stored);
    stored_close(stored);
}

/* How many files in a folder have names that begin and end so. */
static inline size_t count_files(const char *folder, const char *prefix, const char *suffix)
{
    Arena paths = {0};
    assert_done(disk_list(folder, prefix, suffix, &paths, &error));
    size_t count = paths.count;
    arena_free(&paths);
    return count;
}

/* Each test works in a folder of its own. */
static inline int enter_scratch(void **folder)
{
    const char *base = getenv("TMPDIR");
    *folder = alloc_printf("%s/gamecensus-test-XXXXXX", base ? base : P_tmpdir);
    notice_count = 0;
    return !mkdtemp(*folder) || chdir(*folder);
}

static inline int remove_entry(const char *path, const struct stat *info, int type, struct FTW *at)
{
    (void)info;
    (void)type;
    (void)at;
    return remove(path);
}

static inline int remove_tree(const char *path)
{
    return nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static inline int leave_scratch(void **folder)
{
    int failed = chdir("/") || remove_tree(*folder);
    free(*folder);
    return failed;
}

#define scratch_test(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

#endif
