/* The move-prefix scheme: however a job is cut, its units add up to the whole tree. */
#include "testing.h"

#include "base/alloc.h"
#include "games/chess/fen.h"
#include "games/chess/reference.h"
#include "kinds/chess/prefix.h"
#include "random_position.h"

static const ChessPace pace = {1e-8, 0.5};
static Error error;

typedef struct {
    RowSink sink;
    ChessCountsRow counts[CHESS_MAX_DEPTH + 1];
    ChessDivideRow divide[MAX_MOVES];
    size_t lengths[2];
} Result;

static bool keep_row(RowSink *sink, size_t table, const void *rows, size_t count, Error *unused)
{
    (void)unused;
    Result *result = (Result *)sink;
    assert_int_equal(count, 1);
    if (table == CHESS_COUNTS)
        result->counts[result->lengths[table]++] = *(const ChessCountsRow *)rows;
    else
        result->divide[result->lengths[table]++] = *(const ChessDivideRow *)rows;
    return true;
}

static bool count_literally(const Task *task, const Position *position, int depth, Count plays[],
                            Count mates[], Error *failure)
{
    if (((const ChessSetup *)task->setup)->game == GAME_PERFT)
        return reference_perft(position, depth, NULL, plays, failure);
    return reference_mirror(position, depth, NULL, plays, mates, failure);
}

/* Returns every unit's counters, to be freed. */
static Count *compute_all(const ChessSetup *setup, const Plan *plan)
{
    CounterLayout layout = chess_prefix_counters(setup);
    size_t length = counter_layout_length(&layout);
    Count *counters = alloc_zeroed(plan->unit_count * length, sizeof *counters);
    for (size_t i = 0; i < plan->unit_count; i++) {
        assert_true(plan->units[i].cost > 0);
        assert_in_range(plan->units[i].words[PREFIX_LENGTH], 0, setup->split_depth);
        Task task = {.setup = setup, .unit = &plan->units[i], .counters = &counters[i * length]};
        assert_true(chess_prefix_compute(&task, count_literally, &error));
    }
    return counters;
}

static void run(const ChessSetup *setup, int64_t wanted, Result *result)
{
    Plan plan = {0};
    *result = (Result){.sink = {keep_row}};
    assert_true(chess_prefix_plan(setup, pace, &(Planning){.wanted = wanted}, &plan, &error));
    Count *counters = compute_all(setup, &plan);
    assert_true(chess_prefix_gather(setup, &plan, counters, &result->sink, &error));
    free(counters);
    plan_free(&plan);
}

static void expect_any_cut_agrees(ChessSetup setup)
{
    static Result whole, cut;
    run(&setup, 0, &whole);
    Count plays[CHESS_MAX_DEPTH + 1], mates[CHESS_MAX_DEPTH + 1] = {0};
    assert_true(
        count_literally(&(Task){.setup = &setup}, &setup.start, setup.depth, plays, mates, &error));
    assert_int_equal(whole.lengths[CHESS_COUNTS], setup.depth + 1);
    for (int n = 0; n <= setup.depth; n++) {
        char text[COUNT_TEXT_SIZE];
        assert_string_equal(whole.counts[n].plays, count_format(plays[n], text));
        assert_string_equal(whole.counts[n].mates, count_format(mates[n], text));
    }
    assert_int_equal(whole.lengths[CHESS_DIVIDE], setup.divide && setup.depth ? plays[1] : 0);
    for (setup.split_depth = 1; setup.split_depth <= setup.depth; setup.split_depth++) {
        run(&setup, setup.split_depth == 3 ? 1500 : 0, &cut);
        assert_memory_equal(&cut, &whole, sizeof whole);
    }
}

static ChessSetup setup_of(ChessGame game, const char *fen, int depth)
{
    ChessSetup setup = {.game = game, .depth = depth, .divide = true};
    assert_true(fen_parse(fen, &setup.start, &error));
    return setup;
}

static void random_jobs_agree_at_every_split_depth(void **state)
{
    (void)state;
    Random random = {4};
    for (long i = 0; i < 8 * testing_effort(); i++) {
        bool mirror = i & 4;
        expect_any_cut_agrees((ChessSetup){
            .game = mirror ? GAME_MIRROR : GAME_PERFT,
            .start = mirror ? random_symmetric_position(&random) : random_position(&random),
            .depth = (int)(i & 3),
            .divide = i % 3,
        });
    }
}

static void lines_that_end_early_are_counted_once(void **state)
{
    (void)state;
    expect_any_cut_agrees(setup_of(GAME_PERFT, "k7/8/1K6/8/8/8/8/7R w - -", 3));
    expect_any_cut_agrees(setup_of(GAME_PERFT, "k6R/8/1K6/8/8/8/8/8 b - -", 2));
    expect_any_cut_agrees(setup_of(GAME_MIRROR, "8/r7/k7/1R6/1r6/K7/R7/8 w - -", 3));
    expect_any_cut_agrees(setup_of(GAME_MIRROR, "6bk/5p1p/5P1P/8/8/5p1p/5P1P/6BK w - -", 2));
}

static size_t units_planned(int depth, int split_depth, int64_t wanted)
{
    ChessSetup setup = setup_of(GAME_PERFT, FEN_START, depth);
    setup.split_depth = split_depth;
    Plan plan = {0};
    assert_true(chess_prefix_plan(&setup, pace, &(Planning){.wanted = wanted}, &plan, &error));
    size_t count = plan.unit_count;
    plan_free(&plan);
    return count;
}

static void plans_have_a_useful_size(void **state)
{
    (void)state;
    assert_int_equal(units_planned(7, 0, 100), 1);
    assert_int_equal(units_planned(7, 1, 100), 20);
    assert_int_equal(units_planned(7, 2, 400), 400);
    assert_in_range(units_planned(7, 3, 8000), 8000, 8902);
    assert_in_range(units_planned(7, 7, 0), 512, 1500);
}

static void a_unit_of_another_job_is_refused(void **state)
{
    (void)state;
    static const Unit units[] = {{.words = {3, 0, 1}},
                                 {.words = {1, 20, 1}},
                                 {.words = {1, 19, 2}},
                                 {.words = {1, 0, 0}},
                                 {.words = {-1, 0, 1}}};
    ChessSetup setup = setup_of(GAME_PERFT, FEN_START, 2);
    for (size_t i = 0; i < LENGTH_OF(units); i++) {
        Count counters[23] = {0};
        Task task = {.setup = &setup, .unit = &units[i], .counters = counters};
        assert_false(chess_prefix_compute(&task, count_literally, &error));
    }
}

static void gather_refuses_counters_that_cannot_be_right(void **state)
{
    (void)state;
    static const struct {
        Count term;
        size_t counter;
        Status status;
    } faults[] = {
        {1, 0, STATUS_MISMATCH}, {1, 2, STATUS_MISMATCH}, {~(Count)0 - 20, 2, STATUS_FAILED}};
    ChessSetup setup = setup_of(GAME_PERFT, FEN_START, 2);
    setup.split_depth = 1;
    Plan plan = {0};
    assert_true(chess_prefix_plan(&setup, pace, &(Planning){.wanted = 0}, &plan, &error));
    for (size_t i = 0; i < LENGTH_OF(faults); i++) {
        static Result result;
        result = (Result){.sink = {keep_row}};
        Count *counters = compute_all(&setup, &plan);
        counters[faults[i].counter] += faults[i].term;
        assert_false(chess_prefix_gather(&setup, &plan, counters, &result.sink, &error));
        assert_int_equal(error.status, faults[i].status);
        free(counters);
    }
    plan_free(&plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_jobs_agree_at_every_split_depth),
        cmocka_unit_test(lines_that_end_early_are_counted_once),
        cmocka_unit_test(plans_have_a_useful_size),
        cmocka_unit_test(a_unit_of_another_job_is_refused),
        cmocka_unit_test(gather_refuses_counters_that_cannot_be_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
