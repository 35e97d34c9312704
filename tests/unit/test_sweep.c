#include "testing.h"

#include <string.h>

#include "base/random.h"
#include "job/sweep.h"

static void numbers_blocks_with_the_last_axis_fastest(void **state)
{
    (void)state;
    const int64_t lengths[2][3] = {{2, 1, 3}, {2, 4, 1}};
    Sweep sweep = {0};
    Error error;
    assert_true(sweep_add_block(&sweep, lengths[0], 3, &error));
    assert_true(sweep_add_block(&sweep, lengths[1], 3, &error));

    int64_t config = 0, places[SWEEP_MAX_AXES];
    for (size_t block = 0; block < 2; block++)
        for (int64_t a = 0; a < lengths[block][0]; a++)
            for (int64_t b = 0; b < lengths[block][1]; b++)
                for (int64_t c = 0; c < lengths[block][2]; c++) {
                    assert_int_equal(sweep_locate(&sweep, config++, places), block);
                    assert_true(places[0] == a && places[1] == b && places[2] == c);
                }
    assert_int_equal(sweep.config_count, config);
    sweep_free(&sweep);
}

static void refuses_too_many_configurations(void **state)
{
    (void)state;
    Sweep sweep = {0};
    Error error;
    assert_false(sweep_add_block(&sweep, (int64_t[]){INT64_MAX, INT64_MAX, 4}, 3, &error));
    assert_int_equal(error.status, STATUS_USAGE);
    assert_non_null(strstr(error.message, "100000000"));
    assert_true(sweep_add_block(&sweep, (int64_t[]){SWEEP_MAX_CONFIGS}, 1, &error));
    assert_false(sweep_add_block(&sweep, (int64_t[]){1}, 1, &error));
    sweep_free(&sweep);
}

/* Mostly cheap, and now and then dearer than all the rest. */
static Unit erratic_estimate(const void *seed, int64_t config)
{
    Random random = {*(const uint64_t *)seed + (uint64_t)config};
    return (Unit){.cost = random_below(&random, 100) ? 1e-4 : 50, .memory = 7, .row_bytes = 3};
}

static void units_tile_the_sweep_and_honour_the_wish(void **state)
{
    (void)state;
    Random random = {1};
    for (long round = 0; round < 200 * testing_effort(); round++) {
        uint64_t seed = random_next(&random);
        int64_t count = 1 + (int64_t)random_below(&random, 500);
        int64_t wanted = (int64_t)random_below(&random, 600), first, end = 0;
        Sweep sweep = {0};
        Plan plan = {0};
        Error error;
        assert_true(sweep_add_block(&sweep, &count, 1, &error));
        assert_true(sweep_plan(&sweep, erratic_estimate, &seed, &(Planning){.wanted = wanted},
                               &plan, &error));
        assert_in_range(plan.unit_count, wanted < count ? wanted : count, count);
        for (size_t i = 0; i < plan.unit_count; i++) {
            int64_t previous_end = end;
            assert_true(sweep_unit_range(&sweep, &plan.units[i], &first, &end, &error));
            assert_int_equal(first, previous_end);
            assert_int_equal(plan.units[i].memory, 7);
            assert_int_equal(plan.units[i].row_bytes, 3 * (end - first));
            assert_true(plan.units[i].cost <= 30 || end - first == 1);
        }
        assert_int_equal(end, count);
        assert_false(sweep_unit_range(&sweep, &(Unit){.words = {count, 1}}, &first, &end, &error));
        plan_free(&plan);
        sweep_free(&sweep);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_blocks_with_the_last_axis_fastest),
        cmocka_unit_test(refuses_too_many_configurations),
        cmocka_unit_test(units_tile_the_sweep_and_honour_the_wish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
