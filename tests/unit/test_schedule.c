/* The order in which units go out, on a pretended clock. */
#include "run/master/schedule.h"
#include "testing.h"

enum { NO_UNIT = -1 };

static Plan plan;

static Schedule *schedule_of(const double *costs, size_t count, size_t repeats, int ranks)
{
    Error error;
    plan_free(&plan);
    size_t *todo = calloc(count * repeats, sizeof *todo);
    for (size_t i = 0; i < count * repeats; i++) {
        assert_true(plan_add(&plan, &(Unit){.cost = costs[i % count]}, &error));
        todo[i] = i;
    }
    Schedule *schedule = schedule_new(&plan, todo, count * repeats, ranks);
    free(todo);
    for (int rank = 0; rank < ranks; rank++)
        schedule_enlist(schedule, rank, 1, 1);
    return schedule;
}

static long next(Schedule *schedule, int rank, double now)
{
    size_t unit;
    return schedule_next(schedule, rank, now, &unit) ? (long)unit : NO_UNIT;
}

static bool answer(Schedule *schedule, int rank, size_t unit, double seconds)
{
    schedule_release(schedule, rank, unit);
    return schedule_finish(schedule, unit, seconds);
}

static void long_units_go_largest_first_one_to_a_thread(void **state)
{
    (void)state;
    Schedule *schedule = schedule_of((double[]){10, 40, 20, 40, 30}, 5, 1, 1);
    const long order[] = {1, 3, 4, 2, 0};
    for (size_t i = 0; i < 5; i++) {
        assert_int_equal(next(schedule, 0, 0), order[i]);
        assert_int_equal(next(schedule, 0, 0), NO_UNIT);
        assert_false(answer(schedule, 0, order[i], 30));
    }
    assert_int_equal(schedule_unfinished(schedule), 0);
    schedule_free(schedule);
}

/* The most units that one thread holds at once, if each takes `seconds`. */
static size_t deepest_queue(double estimate, double seconds)
{
    Schedule *schedule = schedule_of(&estimate, 1, 1000, 1);
    size_t deepest = 0, count;
    while (schedule_unfinished(schedule)) {
        while (next(schedule, 0, 0) != NO_UNIT)
            continue;
        const Copy *copies = schedule_copies(schedule, 0, &count);
        deepest = count > deepest ? count : deepest;
        answer(schedule, 0, copies[0].unit, seconds);
    }
    schedule_free(schedule);
    return deepest;
}

static void short_units_queue_by_their_measured_time(void **state)
{
    (void)state;
    assert_in_range(deepest_queue(0.008, 0.008), 45, 55);
    assert_in_range(deepest_queue(60, 0.008), 45, 55);
    assert_int_equal(deepest_queue(0.008, 60), 1);
}

static void each_overdue_period_adds_one_copy(void **state)
{
    (void)state;
    Schedule *schedule = schedule_of((double[]){10}, 1, 1, 4);
    schedule_enlist(schedule, 0, 2, 1);
    assert_int_equal(next(schedule, 0, 0), 0);
    assert_int_equal(next(schedule, 1, 29), NO_UNIT);
    assert_int_equal(next(schedule, 0, 31), NO_UNIT); /* though it has an idle thread */
    assert_int_equal(next(schedule, 1, 31), 0);
    assert_int_equal(next(schedule, 2, 31), NO_UNIT);
    assert_int_equal(next(schedule, 2, 60), NO_UNIT);
    assert_int_equal(next(schedule, 2, 62), 0);
    assert_true(answer(schedule, 1, 0, 10));
    assert_int_equal(next(schedule, 3, 1000), NO_UNIT);
    assert_int_equal(schedule_unfinished(schedule), 0);
    schedule_free(schedule);
}

static void a_silent_rank_loses_its_whole_queue(void **state)
{
    (void)state;
    Schedule *schedule = schedule_of((double[]){0.001}, 1, 500, 2);
    for (int i = 0; i < 50; i++)
        answer(schedule, 1, next(schedule, 1, 0), 0.001);
    size_t held = 0;
    while (next(schedule, 1, 0) != NO_UNIT)
        held++;
    assert_true(held > 10);
    for (long unit; (unit = next(schedule, 0, 1)) != NO_UNIT;)
        assert_false(answer(schedule, 0, unit, 0.001));
    assert_int_equal(schedule_unfinished(schedule), held);
    for (long unit; (unit = next(schedule, 0, 3)) != NO_UNIT;)
        assert_true(answer(schedule, 0, unit, 0.001));
    assert_int_equal(schedule_unfinished(schedule), 0);
    schedule_free(schedule);
}

static void a_pooled_rank_takes_one_unit_and_is_expected_sooner(void **state)
{
    (void)state;
    Schedule *schedule = schedule_of((double[]){1000, 500}, 2, 1, 3);
    for (int rank = 0; rank < 3; rank++)
        schedule_enlist(schedule, rank, 1, 100);
    assert_int_equal(next(schedule, 0, 0), 0);
    assert_int_equal(next(schedule, 0, 0), NO_UNIT);
    assert_int_equal(next(schedule, 1, 0), 1);
    assert_int_equal(next(schedule, 2, 14), NO_UNIT);
    assert_int_equal(next(schedule, 2, 16), 1); /* three times 5 s have passed */
    schedule_free(schedule);
}

static void work_under_way_counts_each_unit_once(void **state)
{
    (void)state;
    Schedule *schedule = schedule_of((double[]){8, 4}, 2, 1, 1);
    assert_int_equal(next(schedule, 0, 0), 0);
    schedule_advance(schedule, 0, 0.5);
    schedule_advance(schedule, 0, 0.25); /* a slower copy */
    schedule_advance(schedule, 1, 0.25);
    assert_true(schedule_under_way(schedule) == 5);
    answer(schedule, 0, 0, 8);
    schedule_advance(schedule, 0, 0.75);
    assert_true(schedule_under_way(schedule) == 1);
    schedule_free(schedule);
}

static void a_lost_ranks_units_go_out_first_and_once(void **state)
{
    (void)state;
    Schedule *schedule = schedule_of((double[]){40, 30, 20, 10}, 4, 1, 3);
    schedule_enlist(schedule, 1, 2, 4);
    assert_int_equal(next(schedule, 1, 0), 0);
    assert_int_equal(next(schedule, 1, 0), 1);
    assert_int_equal(schedule_lose(schedule, 1), 8);
    assert_int_equal(next(schedule, 1, 0), NO_UNIT);
    for (long unit = 0; unit < 3; unit++) {
        assert_int_equal(next(schedule, 0, 0), unit);
        assert_false(answer(schedule, 0, unit, 1));
    }

    /* An overdue unit that another rank holds too is left to that rank. */
    assert_int_equal(next(schedule, 2, 0), 3);
    assert_int_equal(next(schedule, 0, 1000), 3);
    schedule_lose(schedule, 2);
    answer(schedule, 0, 3, 1);
    assert_int_equal(next(schedule, 0, 1000), NO_UNIT);
    assert_int_equal(schedule_unfinished(schedule), 0);
    schedule_free(schedule);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_units_go_largest_first_one_to_a_thread),
        cmocka_unit_test(short_units_queue_by_their_measured_time),
        cmocka_unit_test(each_overdue_period_adds_one_copy),
        cmocka_unit_test(a_pooled_rank_takes_one_unit_and_is_expected_sooner),
        cmocka_unit_test(work_under_way_counts_each_unit_once),
        cmocka_unit_test(a_silent_rank_loses_its_whole_queue),
        cmocka_unit_test(a_lost_ranks_units_go_out_first_and_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
