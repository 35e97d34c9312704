/* Each of verify's checks fails when it should: the toy kind goes wrong in ways that leave every
 * checksum right. */
#include <string.h>

#include "run/recompute.h"
#include "run/regather.h"
#include "run/stored.h"
#include "toy_kind.h"

static const Observer silent = {0};
static Error error;

static StoredJob *compute(Job *job, const char *path)
{
    Result result = {0};
    assert_true(run_job(job, path, &silent, &result, &error));
    result_close(&result);
    StoredJob *stored = stored_open(path, READ_VERIFY, NULL, &error);
    assert_non_null(stored);
    toy.computed = 0;
    return stored;
}

/* The summary's seed is not kept. On failure it has no units. */
static CheckSummary check(const Job *job, const StoredJob *stored, CheckRequest request)
{
    Result result = {0};
    CheckSummary summary = {0};
    request.observer = &silent;
    if (recompute_sample(job, stored, &request, &result, &error))
        assert_true(recompute_summarise(result.stored, &summary, &error));
    result_close(&result);
    return summary;
}

static CheckSummary check_all(Job *job)
{
    StoredJob *stored = compute(job, "toy.h5");
    CheckSummary summary = check(job, stored, (CheckRequest){.percent = "100"});
    stored_close(stored);
    assert_int_equal(remove("toy.h5"), 0);
    return summary;
}

static void a_sample_is_at_least_one_unit_and_uses_another_kernel(void **state)
{
    StoredJob *stored = compute(*state, "toy.h5");
    CheckSummary summary = check(*state, stored, (CheckRequest){.percent = "0.001"});
    assert_int_equal(summary.units, 1);
    assert_string_equal(summary.kernels, "slow");
    summary = check(*state, stored, (CheckRequest){.percent = "26"});
    assert_int_equal(summary.units, 6);
    assert_int_equal(summary.differing + summary.same_kernel, 0);
    assert_int_equal(toy.computed, 7);
    stored_close(stored);
}

static void the_other_kernel_is_chosen_for_each_unit(void **state)
{
    Result result = {0};
    toy.failing = 9;
    toy_set(*state, "threads", "1");
    toy_set(*state, "kernel", "slow");
    assert_false(run_job(*state, "toy.h5", &silent, &result, &error));
    result_close(&result);
    toy.failing = TOY_NONE;
    toy_set(*state, "kernel", "auto");
    CheckSummary summary = check_all(*state);
    assert_string_equal(summary.kernels, "slow, fast");
    assert_int_equal(summary.same_kernel, 0);
}

static void a_wrong_counter_or_row_is_found(void **state)
{
    toy.miscounted = 7;
    toy.miswritten = 11;
    toy.wrong_row = 9;
    CheckSummary summary = check_all(*state);
    assert_int_equal(summary.differing, 2);
    assert_int_equal(summary.first_difference.unit, 7);
}

static void a_corner_finds_what_lies_in_it(void **state)
{
    toy.corner = true;
    toy.miswritten = 11;
    toy.wrong_row = 9;
    CheckSummary summary = check_all(*state);
    assert_int_equal(summary.differing, 0);
    assert_string_equal(summary.corner, "three rows");
    toy.wrong_row = 1;
    assert_int_equal(check_all(*state).differing, 1);
}

static void a_check_resumes_with_its_own_seed(void **state)
{
    toy_set(*state, "threads", "1");
    toy.miscounted = 15;
    StoredJob *stored = compute(*state, "toy.h5");
    CheckRequest request = {.percent = "100", .seed = -1, .path = "check.h5"};
    toy.failing = 4;
    assert_int_equal(check(*state, stored, request).units, 0);
    toy.failing = TOY_NONE;
    toy.computed = 0;
    for (int i = 0; i < 2; i++) {
        assert_int_equal(check(*state, stored, request).differing, 1);
        assert_int_equal(toy.computed, 5);
    }
    request.percent = "50";
    assert_int_equal(check(*state, stored, request).units, 0);
    assert_non_null(strstr(error.message, "sample is 100 there and 50 here"));
    stored_close(stored);
}

static void a_check_belongs_to_the_values_that_it_checked(void **state)
{
    toy_set(*state, "shard", "0/2");
    CheckRequest request = {.percent = "100", .path = "check.h5"};
    StoredJob *right = compute(*state, "right.h5");
    toy.miscounted = 2;
    StoredJob *wrong = compute(*state, "wrong.h5");
    assert_int_equal(check(*state, right, request).units, 10);
    assert_int_equal(check(*state, wrong, request).units, 0);
    assert_int_equal(error.status, STATUS_USAGE);
    stored_close(right);
    stored_close(wrong);
}

static void results_that_are_not_the_sum_of_the_units_are_found(void **state)
{
    StoredJob *stored = compute(*state, "toy.h5");
    Workload workload;
    assert_true(workload_from_file(stored, &workload, &error));
    assert_true(regather_and_compare(&workload, stored, &error));
    toy.gather_error = 1;
    assert_false(regather_and_compare(&workload, stored, &error));
    assert_int_equal(error.status, STATUS_MISMATCH);
    assert_non_null(strstr(error.message, "row 0 of the table 'total'"));
    workload_close(&workload);
    stored_close(stored);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TOY_TEST(a_sample_is_at_least_one_unit_and_uses_another_kernel),
        TOY_TEST(the_other_kernel_is_chosen_for_each_unit),
        TOY_TEST(a_wrong_counter_or_row_is_found),
        TOY_TEST(a_corner_finds_what_lies_in_it),
        TOY_TEST(a_check_resumes_with_its_own_seed),
        TOY_TEST(a_check_belongs_to_the_values_that_it_checked),
        TOY_TEST(results_that_are_not_the_sum_of_the_units_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
