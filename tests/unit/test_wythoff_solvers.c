/* The literal solver, the fast solver and the formulas, each against the others. */
#include <string.h>

#include "games/wythoff/formula.h"
#include "wythoff_testing.h"

typedef struct {
    WythoffVisitor visitor;
    FormulaReader formula;
    int64_t x, y; /* the first difference, or -1 */
} Comparison;

static bool compare_column(WythoffVisitor *visitor, const WythoffColumn *column, Error *error)
{
    (void)error;
    Comparison *comparison = (Comparison *)visitor;
    if (comparison->y < 0) {
        comparison->y = formula_compare(&comparison->formula, column);
        comparison->x = column->x;
    }
    return true;
}

static Comparison compare(const WythoffGame *solved, const WythoffGame *claimed, int64_t size)
{
    Comparison comparison = {.visitor = {compare_column, size}, .y = -1};
    formula_start(&comparison.formula, claimed, size);
    WythoffSquare square = square_of(solved, size);
    int64_t count;
    Error error;
    assert_true(wythoff_fast.solve(&square, &comparison.visitor, &count, &error));
    return comparison;
}

static void check_formula(const WythoffGame *game, int64_t size)
{
    Comparison found = compare(game, game, size);
    if (found.y >= 0)
        fail_msg("%s: (%" PRId64 ", %" PRId64 ")", describe(game), found.x, found.y);
}

static void check_all_three(const WythoffGame *game)
{
    check_outcomes(square_of(game, testing_effort() > 1 ? 200 : 67));
    check_formula(game, 2000);
}

static void test_small_parameters(void **state)
{
    (void)state;
    for_named_games(8, 6, check_all_three);
}

static void test_random_named_games(void **state)
{
    (void)state;
    Random random = {1};
    for (long i = 0; i < 300 * testing_effort(); i++) {
        WythoffGame game = random_named_game(&random);
        check_outcomes(random_rectangle(&random, &game, 90));
        check_formula(&game, 1 + (int64_t)random_below(&random, 10000));
    }
}

/* Large enough for sets with four levels. */
static void test_large_squares(void **state)
{
    (void)state;
    for (WythoffName name = WYTHOFF_ST; name < WYTHOFF_CUSTOM; name++) {
        WythoffGame game = wythoff_game(name, name % 2, 1, 1, 2);
        check_formula(&game, 600000);
    }
}

static void test_random_custom_games(void **state)
{
    (void)state;
    Random random = {2};
    for (long i = 0; i < 1200 * testing_effort(); i++) {
        WythoffGame game = random_custom_game(&random);
        check_outcomes(random_rectangle(&random, &game, i % 60 ? 70 : 220));
    }
}

/* Swapping the heaps gives the fast solver quite other work, on squares beyond the literal one. */
static void test_transposed_games(void **state)
{
    (void)state;
    enum { SIZE = 700 };
    Random random = {3};
    for (long i = 0; i < 100 * testing_effort(); i++) {
        WythoffGame game = random_custom_game(&random), swapped = game;
        swapped.x_moves = game.y_moves;
        swapped.y_moves = game.x_moves;
        bool *one = solve_picture(&wythoff_fast, &game, SIZE);
        bool *other = solve_picture(&wythoff_fast, &swapped, SIZE);
        for (int x = 0; x < SIZE; x++)
            for (int y = 0; y < SIZE; y++)
                if (one[x * SIZE + y] != other[y * SIZE + x])
                    fail_msg("%s: (%d, %d)", describe(&game), x, y);
        free(one);
        free(other);
    }
}

static void test_a_wrong_formula_is_caught_where_it_first_differs(void **state)
{
    (void)state;
    enum { SIZE = 40 };
    Random random = {4};
    for (long i = 0; i < 300 * testing_effort(); i++) {
        WythoffGame solved = random_named_game(&random), claimed = random_named_game(&random);
        bool *one = solve_picture(&wythoff_fast, &solved, SIZE);
        bool *other = solve_picture(&wythoff_fast, &claimed, SIZE);
        int cell = 0;
        while (cell < SIZE * SIZE && one[cell] == other[cell])
            cell++;
        Comparison found = compare(&solved, &claimed, SIZE);
        assert_int_equal(found.y < 0 ? SIZE * SIZE : found.x * SIZE + found.y, cell);
        free(one);
        free(other);
    }
}

static void test_grundy_values(void **state)
{
    (void)state;
    Random random = {5};
    for (long i = 0; i < 400 * testing_effort(); i++) {
        WythoffGame game = i % 2 ? random_named_game(&random) : random_custom_game(&random);
        check_values(i % 25 ? random_rectangle(&random, &game, 36) : square_of(&game, 72));
    }
}

/* Every allocation fails in turn, and the sanitizers see that nothing leaks. */
static void test_memory_running_out(void **state)
{
    (void)state;
    enum { SIZE = 12 };
    const WythoffSolver *solvers[] = {&wythoff_literal, &wythoff_fast};
    Random random = {6};
    for (int i = 0; i < 40; i++) {
        WythoffGame game = random_custom_game(&random);
        WythoffSquare square = {.game = &game, .size = SIZE, .height = SIZE};
        WythoffVisitor none = {0};
        GrundyValue values[SIZE * SIZE];
        int64_t count;
        Error error;
        for (; i % 4 < 2 ? !solvers[i % 2]->solve(&square, &none, &count, &error)
                         : !solvers[i % 2]->grundy(&square, values, &error);
             square.memory += 16 + square.memory / 16) {
            assert_int_equal(error.status, STATUS_FAILED);
            assert_non_null(strstr(error.message, "raise 'memory'"));
        }
        assert_true(square.memory > 0);
    }
}

/* A job that passes the check before its start must not run out of memory later. */
static void test_named_games_keep_within_their_estimates(void **state)
{
    (void)state;
    Random random = {7};
    for (long i = 0; i < 200 * testing_effort(); i++) {
        WythoffGame game = random_named_game(&random);
        if (i % 4 == 0)
            game.t = 1 + (int64_t)random_below(&random, i % 8 ? 500 : 50000);
        WythoffSquare square = random_rectangle(&random, &game, 100000);
        square.memory = wythoff_fast.solve_cost(&square).memory;
        Comparison comparison = {.visitor = {compare_column, square.height}};
        int64_t count;
        Error error;
        if (!wythoff_fast.solve(&square, &comparison.visitor, &count, &error))
            fail_msg("%s, size %" PRId64, describe(&game), square.size);
        assert_true(square.height < square.size ||
                    (double)count <= 1.5 * wythoff_estimate_count(&square) + 4);

        square = random_rectangle(&random, &game, i % 16 ? 100 : 500);
        square.memory = wythoff_fast.grundy_cost(&square).memory;
        free(grundy_values(&wythoff_fast, square));
    }
}

static void test_stopping(void **state)
{
    (void)state;
    const WythoffSolver *solvers[] = {&wythoff_literal, &wythoff_fast};
    WythoffGame game = wythoff_game(WYTHOFF_ST, false, 1, 1, 1);
    StopFlag stop = true;
    WythoffSquare square = {&game, 3, 3, UINT64_MAX, .stop = &stop};
    for (size_t i = 0; i < LENGTH_OF(solvers); i++) {
        Error solving = {0}, valuing = {0};
        GrundyValue values[9];
        int64_t count;
        assert_false(solvers[i]->solve(&square, &(WythoffVisitor){0}, &count, &solving));
        assert_false(solvers[i]->grundy(&square, values, &valuing));
        assert_int_equal(solving.status, STATUS_STOPPED);
        assert_int_equal(valuing.status, STATUS_STOPPED);
    }
}

static void test_move_sets(void **state)
{
    (void)state;
    static const char *const good[][2] = {
        {" ANY ", "any"},
        {"1mod2", "odd"},
        {"0 mod 2", "even"},
        {"2 or 1 MOD 5", "1or2mod5"},
        {"3or3mod4", "3mod4"},
        {"988or989or990or991or992or993or994or995or996or997or998or999mod1000",
         "988or989or990or991or992or993or994or995or996or997or998or999mod1000"},
    };
    static const char *const bad[][2] = {
        {"", "not a move set"},
        {"oddly", "not a move set"},
        {"1ormod5", "not a move set"},
        {"-1mod5", "not a move set"},
        {"1mod5x", "not a move set"},
        {"5mod5", "from 0 to 4"},
        {"0mod0", "from 1 to 1000"},
        {"1mod99999999999999999999", "from 1 to 1000"},
        {"0or1or2or3or4or5or6or7or8or9or10or11or12mod20", "more than 12"},
    };
    MoveSet set;
    Error error;
    char text[MOVE_SET_TEXT_SIZE];
    for (size_t i = 0; i < LENGTH_OF(good); i++) {
        assert_true(move_set_parse(good[i][0], &set, &error));
        assert_string_equal(move_set_format(&set, text), good[i][1]);
    }
    for (size_t i = 0; i < LENGTH_OF(bad); i++) {
        assert_false(move_set_parse(bad[i][0], &set, &error));
        assert_non_null(strstr(error.message, bad[i][1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_move_sets),
        cmocka_unit_test(test_small_parameters),
        cmocka_unit_test(test_random_named_games),
        cmocka_unit_test(test_large_squares),
        cmocka_unit_test(test_random_custom_games),
        cmocka_unit_test(test_transposed_games),
        cmocka_unit_test(test_a_wrong_formula_is_caught_where_it_first_differs),
        cmocka_unit_test(test_grundy_values),
        cmocka_unit_test(test_memory_running_out),
        cmocka_unit_test(test_named_games_keep_within_their_estimates),
        cmocka_unit_test(test_stopping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
