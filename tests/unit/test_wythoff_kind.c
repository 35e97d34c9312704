/* The checks of the `wythoff` kind fail when they should. No job can make them, so these tests hand
 * it games that are not what they claim to be. */
#include <string.h>

#include "base/alloc.h"
#include "kinds/wythoff/setup.h"
#include "testing.h"

extern const Kind wythoff_kind;

typedef struct {
    RowSink sink;
    char summary[512]; /* the last row */
    Count counters[2 * DIFFERS_LENGTH];
    Task task;
    Error error;
} Fixture;

static bool keep_summary(RowSink *sink, size_t table, const void *rows, size_t count, Error *error)
{
    (void)count, (void)error;
    if (table == WYTHOFF_SUMMARY)
        memcpy(((Fixture *)sink)->summary, rows, wythoff_tables[table].row_size);
    return true;
}

static const char *cell(const Fixture *fixture, const char *name)
{
    const Column *column = wythoff_tables[WYTHOFF_SUMMARY].columns;
    while (strcmp(column->name, name) != 0)
        column++;
    return fixture->summary + column->offset;
}

static int set_up(void **state)
{
    Fixture *fixture = *state = alloc_zeroed(1, sizeof *fixture);
    Job *job = job_new(&wythoff_kind);
    fixture->sink.write = keep_summary;
    fixture->task = (Task){.setup = wythoff_prepare(job, &fixture->error),
                           .memory = 1 << 24,
                           .counters = fixture->counters + DIFFERS_LENGTH,
                           .rows = &fixture->sink};
    job_free(job);
    return 0;
}

static int tear_down(void **state)
{
    wythoff_free_setup((Setup *)((Fixture *)*state)->task.setup);
    free(*state);
    return 0;
}

static void test_a_difference_is_recorded_and_judged(void **state)
{
    Fixture *fixture = *state;
    Plan plan = {.unit_count = 2};
    WythoffConfig config = {wythoff_game(WYTHOFF_ODD_ARBITRARY, false, 1, 1, 1), .size = 50};
    assert_true(wythoff_compute_config(&fixture->task, 6, &config, &fixture->error));
    assert_string_equal(cell(fixture, "formula"), "agrees");
    assert_true(wythoff_kind.schemes[0]->verdict(NULL, &plan, fixture->counters, &fixture->error));

    config.game.name = WYTHOFF_ODD_EVEN; /* in which (0, 1) is P too */
    for (int64_t number = 7; number < 9; number++)
        assert_true(wythoff_compute_config(&fixture->task, number, &config, &fixture->error));
    assert_string_equal(cell(fixture, "formula"), "differs");
    assert_memory_equal(cell(fixture, "differs_x"), &(int64_t){0}, sizeof(int64_t));
    assert_memory_equal(cell(fixture, "differs_y"), &(int64_t){1}, sizeof(int64_t));
    assert_false(wythoff_kind.schemes[0]->verdict(NULL, &plan, fixture->counters, &fixture->error));
    assert_int_equal(fixture->error.status, STATUS_MISMATCH);
    assert_non_null(strstr(fixture->error.message, "config 7 at (0, 1)"));
    assert_non_null(strstr(fixture->error.message, "2 in number"));
}

/* The fast solver reads a remainder equal to the modulus as 0; the literal one never meets it. */
static void assert_corner_fails(Fixture *fixture, MoveSet x_moves, int64_t size, const char *what)
{
    WythoffConfig config = {wythoff_game(WYTHOFF_CUSTOM, false, 1, 1, 1), size, size,
                            .grundy_size = size};
    config.game.x_moves = x_moves;
    fixture->task.corner = false;
    assert_true(wythoff_compute_config(&fixture->task, 3, &config, &fixture->error));
    fixture->task.corner = true;
    assert_false(wythoff_compute_config(&fixture->task, 3, &config, &fixture->error));
    assert_int_equal(fixture->error.status, STATUS_MISMATCH);
    assert_non_null(strstr(fixture->error.message, what));
}

static void test_a_corner_shows_that_the_solvers_differ(void **state)
{
    assert_corner_fails(*state, (MoveSet){2, 2, {1, 2}}, 10, "outcome of (2, 0)");
    assert_corner_fails(*state, (MoveSet){3, 2, {1, 3}}, 4, "Grundy value");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(test_a_difference_is_recorded_and_judged, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(test_a_corner_shows_that_the_solvers_differ, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
