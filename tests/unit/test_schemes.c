/* A kind that gains a column, a table and a second scheme still serves its older files. */
#include <fcntl.h>
#include <string.h>

#include "cli/output/output.h"
#include "run/recompute.h"
#include "run/regather.h"
#include "toy_kind.h"

static const Observer silent = {0};

typedef struct {
    int64_t unit, value, twice;
} WideRow;

static const Column wide_columns[] = {COLUMN_OF(WideRow, unit, COLUMN_INTEGER),
                                      COLUMN_OF(WideRow, value, COLUMN_INTEGER),
                                      COLUMN_OF(WideRow, twice, COLUMN_INTEGER)};
static const Table wide_tables[] = {
    {"total", wide_columns, 3, sizeof(WideRow), .from_units = false},
    {"left", wide_columns, 3, sizeof(WideRow), .from_units = true},
    {"right", wide_columns, 3, sizeof(WideRow), .from_units = true},
    {"novelty", wide_columns, 3, sizeof(WideRow), .from_units = true},
};

typedef struct {
    RowSink sink;
    RowSink *onward;
} Widener;

static bool widen(RowSink *sink, size_t table, const void *rows, size_t count, Error *error)
{
    RowSink *onward = ((Widener *)sink)->onward;
    const ToyRow *row = rows;
    (void)count; /* the toy writes one at a time */
    WideRow wide = {row->unit, row->value, 2 * row->value};
    return onward->write(onward, table, &wide, 1, error) &&
           (table != TOY_LEFT || onward->write(onward, TOY_RIGHT + 1, &wide, 1, error));
}

static bool compute_wide(const Task *task, Error *error)
{
    Widener widener = {{widen}, task->rows};
    Task narrow = *task;
    narrow.rows = &widener.sink;
    return toy_compute(&narrow, error);
}

static bool gather_wide(const Setup *setup, const Plan *plan, const Count *counters, RowSink *rows,
                        Error *error)
{
    return toy_gather(setup, plan, counters, &(&(Widener){{widen}, rows})->sink, error);
}

/* The second scheme numbers its units backwards. */
static bool compute_backwards(const Task *task, Error *error)
{
    Task forwards = *task;
    forwards.unit =
        &(Unit){.words = {((const ToySetup *)task->setup)->count - 1 - task->unit->words[0]}};
    return compute_wide(&forwards, error);
}

static const Scheme *const first_release[] = {&toy_scheme, NULL};

static void make_the_later_release(void)
{
    static Scheme older, newer;
    static const Scheme *const schemes[] = {&newer, &older, NULL};
    older = toy_scheme;
    older.tables = wide_tables;
    older.table_count = LENGTH_OF(wide_tables);
    older.compute = compute_wide;
    older.gather = gather_wide;
    newer = older;
    newer.format = (UnitFormat){"toy-2", {"from_the_end"}, 1};
    newer.compute = compute_backwards;
    older.plan = NULL;
    toy_kind.schemes = schemes;
}

static bool run(Job *job, const char *path, Error *error)
{
    Result result = {0};
    bool ok = run_job(job, path, &silent, &result, error);
    result_close(&result);
    return ok;
}

static const char *printed(const Job *job, const StoredJob *stored)
{
    static char text[256];
    Error error;
    fflush(stdout);
    int original = dup(STDOUT_FILENO), file = open("printed", O_RDWR | O_CREAT | O_TRUNC, 0600);
    dup2(file, STDOUT_FILENO);
    bool ok = output_result(job, stored, &error);
    fflush(stdout);
    dup2(original, STDOUT_FILENO);
    assert_true(ok);
    memset(text, 0, sizeof text);
    assert_true(pread(file, text, sizeof text - 1, 0) > 0);
    close(file);
    close(original);
    return text;
}

/* Returns the digest. */
static const char *assert_verifies_and_prints(Job *job, const char *path, const char *expected)
{
    static char digest[DIGEST_TEXT_SIZE];
    Error error;
    Workload workload;
    Result check = {0};
    CheckSummary summary;
    StoredJob *stored = stored_open(path, READ_VERIFY, NULL, &error);
    assert_non_null(stored);
    assert_true(workload_from_file(stored, &workload, &error));
    assert_true(regather_and_compare(&workload, stored, &error));
    CheckRequest request = {.percent = "100", .observer = &silent};
    assert_true(recompute_sample(job, stored, &request, &check, &error));
    assert_true(recompute_summarise(check.stored, &summary, &error));
    assert_true(summary.units == 20 && summary.differing == 0);
    assert_string_equal(printed(job, stored), expected);
    memcpy(digest, stored->digest, sizeof digest);
    result_close(&check);
    workload_close(&workload);
    stored_close(stored);
    return digest;
}

static void older_files_resume_verify_and_print(void **state)
{
    static const char old_total[] = "unit,value\n-1,2470\n";
    Error error;
    toy_kind.schemes = first_release;
    toy_set(*state, "format", "csv");
    toy_set(*state, "threads", "1");
    assert_true(run(*state, "finished.h5", &error));
    toy.failing = 7;
    assert_false(run(*state, "partial.h5", &error));
    assert_false(run(*state, "lost.h5", &error));
    assert_int_equal(unlink("lost.h5"), 0);
    toy.failing = TOY_NONE;

    make_the_later_release();
    char digest[DIGEST_TEXT_SIZE];
    memcpy(digest, assert_verifies_and_prints(*state, "finished.h5", old_total), sizeof digest);
    for (const char *const *path = (const char *const[]){"partial.h5", "lost.h5", NULL}; *path;
         path++) {
        toy.computed = 0;
        assert_true(run(*state, *path, &error));
        assert_int_equal(toy.computed, 8);
        assert_string_equal(assert_verifies_and_prints(*state, *path, old_total), digest);
    }
    assert_true(run(*state, "new.h5", &error));
    assert_verifies_and_prints(*state, "new.h5", "unit,value,twice\n-1,2470,4940\n");
}

static void an_earlier_release_refuses_what_it_does_not_know(void **state)
{
    Error error;
    make_the_later_release();
    toy.failing = 7;
    assert_false(run(*state, "new.h5", &error));
    toy_kind.schemes = first_release;
    assert_false(run(*state, "new.h5", &error));
    assert_non_null(strstr(error.message, "does not know the unit scheme 'toy-2'"));

    Scheme narrow = toy_scheme;
    narrow.format.scheme = "toy-2";
    toy_kind.schemes = (const Scheme *const[]){&narrow, NULL};
    assert_false(run(*state, "new.h5", &error));
    assert_int_equal(error.status, STATUS_USAGE);
    assert_non_null(strstr(error.message, "does not know some of the stored columns"));
    toy_kind.schemes = first_release;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TOY_TEST(older_files_resume_verify_and_print),
        TOY_TEST(an_earlier_release_refuses_what_it_does_not_know),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
