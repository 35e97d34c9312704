/* Jobs in their stored form, on a kind of the test's own. */
#include "testing.h"

#include <string.h>

#include "base/alloc.h"
#include "job/stored.h"

static const Key keys[] = {
    {"depth", KEY_INTEGER, ROLE_IDENTITY, .required = true, .help = "how deep", .max = 9},
    {"split", KEY_INTEGER, ROLE_IDENTITY, .adopted = true, .max = 9},
    {"width", KEY_INTEGER_LIST, ROLE_IDENTITY, .fallback = "1", .max = 9},
};

static const Table tables[] = {{.name = "first"}, {.name = "second"}};

static const Scheme scheme = {.tables = tables, .table_count = LENGTH_OF(tables)};
static int parses;

static Setup *prepare(Job *job, Error *error)
{
    (void)error;
    parses++;
    job_default(job, "split", "2");
    return alloc_zeroed(1, 1);
}

static const Kind kind = {.name = "toy",
                          .keys = keys,
                          .key_count = LENGTH_OF(keys),
                          .schemes = (const Scheme *const[]){&scheme, NULL},
                          .prepare = prepare,
                          .free_setup = free};

/* A prepared job, from keys and values in turn. */
#define JOB(...) make((const char *[]){__VA_ARGS__, NULL})

static Job *make(const char *const *words)
{
    Job *job = job_new(&kind);
    Error error;
    for (; *words; words += 2)
        assert_true(job_set(job, words[0], words[1], NULL, &error));
    assert_true(job_prepare(job, &error));
    return job;
}

static void test_a_job_comes_back_from_its_pairs(void **state)
{
    (void)state;
    Job *job = JOB("depth", "3", "memory", "1GiB", "where", "N=1, x = 2", "shard", "1/4");
    Pairs pairs = job_to_pairs(job);
    Error error;
    Job *back = job_from_pairs(&kind, &pairs, "f.h5", &error);
    assert_true(job_same(job, back, &error));
    assert_int_equal(job_size(back, "memory"), 1 << 30);
    assert_string_equal(job_item(back, "where", 1), "x=2");
    assert_true(job_given(back, "split"));
    assert_false(job_given(back, "width"));
    RunOptions options = job_run_options(back);
    assert_true(options.shard_index == 1 && options.shard_count == 4);

    pairs_add(&pairs, "novelty", "1");
    assert_null(job_from_pairs(&kind, &pairs, "f.h5", &error));
    assert_non_null(strstr(error.message, "f.h5 has the key 'novelty'"));
    pairs_free(&pairs);
    job_free(job);
    job_free(back);
}

static void test_identity_leaves_out_defaults_and_the_shard(void **state)
{
    (void)state;
    Job *job = JOB("depth", "3", "width", "1", "shard", "0/2", "threads", "2", "format", "csv");
    Pairs identity = job_identity(job);
    assert_int_equal(identity.count, 3);
    assert_string_equal(pairs_find(&identity, "kind"), "toy");
    assert_string_equal(pairs_find(&identity, "depth"), "3");
    assert_string_equal(pairs_find(&identity, "split"), "2");
    pairs_free(&identity);
    job_free(job);
}

static void test_resuming_adopts_and_inherits(void **state)
{
    (void)state;
    Job *stored = JOB("depth", "3", "split", "1", "units", "5", "threads", "2", "format", "bfile",
                      "column", "a", "add", "4");
    Job *same = JOB("depth", "3", "column", "b");
    Job *elsewhere = JOB("depth", "3", "table", "second");
    Job *other = JOB("depth", "4", "split", "2");
    Error error;

    assert_true(job_resume(same, stored, &error));
    assert_int_equal(job_integer(same, "split"), 1);
    assert_int_equal(job_integer(same, "add"), 4);
    assert_string_equal(job_text(same, "column"), "b");
    assert_null(job_text(same, "threads"));

    assert_true(job_resume(elsewhere, stored, &error));
    assert_null(job_text(elsewhere, "column"));
    assert_string_equal(job_text(elsewhere, "format"), "table");

    assert_false(job_resume(other, stored, &error));
    assert_string_equal(error.message, "depth is 3 there and 4 here; split is 1 there and 2 here");
    job_free(stored);
    job_free(same);
    job_free(elsewhere);
    job_free(other);
}

static void test_a_job_is_parsed_again_only_when_it_changes(void **state)
{
    (void)state;
    Error error;
    parses = 0;
    Job *job = JOB("depth", "3"), *copy = job_copy(job);
    assert_true(job_set(copy, "format", "csv", NULL, &error));
    assert_true(job_set(copy, "depth", "3", NULL, &error));
    assert_true(job_prepare(copy, &error));
    assert_ptr_equal(job_setup(copy), job_setup(job));
    assert_int_equal(parses, 1);

    assert_true(job_set(copy, "depth", "4", NULL, &error));
    assert_null(job_setup(copy));
    assert_true(job_prepare(copy, &error));
    assert_int_equal(parses, 2);
    job_free(job);
    job_free(copy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_job_comes_back_from_its_pairs),
        cmocka_unit_test(test_identity_leaves_out_defaults_and_the_shard),
        cmocka_unit_test(test_a_job_is_parsed_again_only_when_it_changes),
        cmocka_unit_test(test_resuming_adopts_and_inherits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
