/* Games with `move`, `terminal` and `blocks`: the fast solver and queries against the literal one,
 * and the bounds of expressions against their values, on seeded random rules. */
#include "base/expression/bounds.h"
#include "games/wythoff/query.h"
#include "games/wythoff/referee.h"
#include "wythoff_testing.h"

#define PICK(random, list) (list)[random_below(random, LENGTH_OF(list))]

/* Replaces each # of a form by `part`, and returns the text, to be freed. */
static char *fill(const char *form, char *(*part)(Random *, int, int), Random *random, int depth,
                  int names)
{
    const char *gap = strchr(form, '#');
    if (!gap)
        return alloc_printf("%s", form);
    char *first = part(random, depth, names), *rest = fill(gap + 1, part, random, depth, names);
    char *text = alloc_printf("%.*s%s%s", (int)(gap - form), form, first, rest);
    free(first);
    free(rest);
    return text;
}

/* Which names an expression may read. */
enum { OF_AMOUNTS, OF_HEAPS, OF_BOTH };

static char *random_leaf(Random *random, int names)
{
    static const char *const leaves[] = {"dx", "dy", "x", "y", "s", "t", "p"};
    uint64_t choice = random_below(random, 8);
    if (choice < 2)
        return alloc_printf("%d", (int)random_below(random, 7));
    if (choice == 2)
        return alloc_printf("%s", leaves[4 + random_below(random, 3)]);
    return alloc_printf(
        "%s",
        leaves[names == OF_BOTH ? random_below(random, 4) : 2 * names + random_below(random, 2)]);
}

/* It always has a value. */
static char *random_number(Random *random, int depth, int names)
{
    static const char *const forms[] = {
        "(# + #)",   "abs(# - #)", "(# * #)",   "(# % (2 + abs(#)))", "(# // 3)",
        "min(#, #)", "max(#, #)",  "gcd(#, #)", "isqrt(abs(#))",      "(2 * #)",
    };
    if (depth <= 0 || random_below(random, 2))
        return random_leaf(random, names);
    return fill(PICK(random, forms), random_number, random, depth - 1, names);
}

static char *random_condition(Random *random, int depth, int names)
{
    static const char *const joins[] = {"(# or #)", "(# or # or #)", "(# and #)", "(# and not #)",
                                        "(# if # else #)"};
    static const char *const tests[] = {"# == #",     "# == #",     "# == 0",    "# < #",
                                        "# <= # < #", "# % 3 == 1", "isprime(#)"};
    if (depth > 0 && random_below(random, 4))
        return fill(PICK(random, joins), random_condition, random, depth - 1, names);
    return fill(PICK(random, tests), random_number, random, 2, names);
}

/* It may use every operation, and may fail. */
static char *random_anything(Random *random, int depth, int names)
{
    static const char *const forms[] = {
        "(# + #)",      "(# - #)",    "(# * #)",      "(# // #)",        "(# % #)",
        "(# ** #)",     "(-#)",       "(+#)",         "(not #)",         "(# and #)",
        "(# or #)",     "(# < #)",    "(# <= # < #)", "(# > # >= #)",    "(# == #)",
        "(# != #)",     "abs(#)",     "min(#, #)",    "max(#, #)",       "gcd(#, #)",
        "isqrt(#)",     "isprime(#)", "divisors(#)",  "sigma(#)",        "omega(#)",
        "bigomega(#)",  "lpf(#)",     "gpf(#)",       "digitsum(#)",     "digitproduct(#)",
        "(# * 10**18)", "(# >= #)",   "(# - #)",      "(# if # else #)",
    };
    if (depth <= 0 || !random_below(random, 5))
        return random_leaf(random, names);
    return fill(PICK(random, forms), random_anything, random, depth - 1, names);
}

/* Takes the text. */
static Expression *parse(char *text)
{
    Error error;
    Expression *expression = expression_parse(text, wythoff_move_names, &error);
    if (!expression)
        fail_msg("%s", error.message);
    free(text);
    return expression;
}

static void test_bounds_hold_every_value(void **state)
{
    (void)state;
    Random random = {1};
    long settled = 0, count = 10000 * testing_effort();
    for (long i = 0; i < count; i++) {
        Expression *expression = parse(fill("# < #", random_anything, &random, 3, OF_BOTH));
        Bounds bounds[NAME_COUNT];
        for (RuleName name = 0; name < NAME_COUNT; name++) {
            bounds[name].low = (Integer)random_below(&random, 20) - 6;
            bounds[name].high = bounds[name].low + random_below(&random, i % 2 ? 3 : 9);
        }
        Truth truth = expression_truth(expression, bounds);
        settled += truth != TRUTH_UNKNOWN;
        for (int j = 0; j < 30 && truth != TRUTH_UNKNOWN; j++) {
            Integer values[NAME_COUNT], result;
            for (RuleName name = 0; name < NAME_COUNT; name++)
                values[name] = bounds[name].low +
                               random_below(&random, bounds[name].high - bounds[name].low + 1);
            if (!expression_evaluate_reference(expression, values, &result, &(Error){0}) ||
                result != (truth == TRUTH_ALWAYS))
                fail_msg("case %ld: %s", i, expression_text(expression));
        }
        expression_free(expression);
    }
    assert_true(settled > count / 5);
}

/* Release with game_free. */
static WythoffGame random_game(Random *random)
{
    static const char *const forms[] = {"#", "dx == 0 or dy == 0 or #", "dx * dy == 0 and #",
                                        "dx == dy or dx * dy == 0 and #", "dx + dy < 5 and #"};
    WythoffGame game =
        random_below(random, 2) ? random_named_game(random) : random_custom_game(random);
    game.p = (int64_t)random_below(random, 7) - 2;
    if (random_below(random, 5)) {
        game.name = WYTHOFF_RULE;
        game.s = game.s % 5;
        game.t = game.t % 5;
        int names = random_below(random, 2) ? OF_BOTH : OF_AMOUNTS;
        game.move = parse(fill(PICK(random, forms), random_condition, random, 2, names));
    }
    if (!game.misere && !random_below(random, 2))
        game.blocks = 1 + (int64_t)random_below(random, 4);
    if (game.s < 100 && game.t < 100 && !random_below(random, 3))
        game.terminal = parse(fill("# and #", random_condition, random, 1, OF_HEAPS));
    return game;
}

static void game_free(WythoffGame *game)
{
    expression_free((Expression *)game->move);
    expression_free((Expression *)game->terminal);
}

static void test_outcomes(void **state)
{
    (void)state;
    Random random = {2};
    for (long i = 0; i < 250 * testing_effort(); i++) {
        WythoffGame game = random_game(&random);
        check_outcomes(random_rectangle(&random, &game, 45));
        WythoffSquare strip = square_of(&game, 60 + (int64_t)random_below(&random, 140));
        strip.height = 4; /* long enough for several words */
        check_outcomes(strip);
        game_free(&game);
    }
}

static void test_grundy_values(void **state)
{
    (void)state;
    Random random = {3};
    for (long i = 0; i < 150 * testing_effort(); i++) {
        WythoffGame game = random_game(&random);
        game.blocks = 0;
        WythoffSquare square = random_rectangle(&random, &game, 24);
        if (i % 4 == 0)
            square = (WythoffSquare){&game, 90, 3, .memory = UINT64_MAX};
        check_values(square);
        game_free(&game);
    }
}

/* Rules as expressions take quite another route than the same rules by name. */
static void test_named_games_as_rules(void **state)
{
    (void)state;
    static const char *const rules[] = {
        "dx * dy == 0 or max(dx, dy) < s * min(dx, dy) + t",
        "dy % 2 == 0 if dx == 0 else dx % 2 if dy == 0 else max(dx, dy) < s * min(dx, dy) + t",
        "dx * dy == 0 or max(dx, dy) < s * min(dx, dy) + t + 0 * x",
    };
    enum { SIZE = 300, GRUNDY_SIZE = 70 };
    Random random = {4};
    for (long i = 0; i < 6 * testing_effort(); i++) {
        int64_t s = 1 + (int64_t)random_below(&random, 3),
                t = 1 + (int64_t)random_below(&random, 4);
        WythoffGame named =
            wythoff_game(i % 3 == 1 ? WYTHOFF_ODD_EVEN : WYTHOFF_ST, i % 2, s, t, 1);
        WythoffGame game = wythoff_game(WYTHOFF_RULE, named.misere, s, t, 1);
        game.move = parse(alloc_printf("%s", rules[i % 3]));
        bool *one = solve_picture(&wythoff_fast, &named, SIZE);
        bool *other = solve_picture(&wythoff_fast, &game, SIZE);
        assert_memory_equal(one, other, SIZE * SIZE);
        GrundyValue *values = grundy_values(&wythoff_fast, square_of(&named, GRUNDY_SIZE));
        GrundyValue *others = grundy_values(&wythoff_fast, square_of(&game, GRUNDY_SIZE));
        assert_memory_equal(values, others, sizeof *values * GRUNDY_SIZE * GRUNDY_SIZE);
        free(one);
        free(other);
        free(values);
        free(others);
        game_free(&game);
    }
}

static void test_queries(void **state)
{
    (void)state;
    enum { SIZE = 12 };
    Random random = {5};
    for (long i = 0; i < 40 * testing_effort(); i++) {
        WythoffGame game = random_game(&random);
        bool *is_p = solve_picture(&wythoff_literal, &game, SIZE);
        Error error;
        Referee referee = referee_of(&game, expression_evaluate_reference, &error);
        for (long cell = 0; cell < SIZE * SIZE; cell++) {
            mpz_t x, y;
            mpz_init_set_si(x, cell / SIZE);
            mpz_init_set_si(y, cell % SIZE);
            WythoffOutcome outcome;
            assert_true(wythoff_query(&game, x, y, &outcome, &error));
            assert_int_equal(outcome == WYTHOFF_P, is_p[cell]);
            long to_x = mpz_get_si(x), to_y = mpz_get_si(y);
            bool ended = referee_enter(&referee, cell / SIZE, cell % SIZE);
            if (outcome == WYTHOFF_N)
                assert_true(!ended && is_p[to_x * SIZE + to_y] &&
                            referee_allows(&referee, cell / SIZE - to_x, cell % SIZE - to_y));
            for (long to = 0; outcome == WYTHOFF_NO_MOVE && !ended && to < cell; to++)
                assert_false(
                    referee_allows(&referee, cell / SIZE - to / SIZE, cell % SIZE - to % SIZE));
            mpz_clears(x, y, NULL);
        }
        free(is_p);
        game_free(&game);
    }
}

/* Every allocation fails in turn, and the sanitizers see that nothing leaks. */
static void test_running_out_of_memory_and_stopping(void **state)
{
    (void)state;
    enum { SIZE = 12 };
    Random random = {6};
    for (int i = 0; i < 40; i++) {
        WythoffGame game = random_game(&random);
        game.blocks *= i % 2;
        StopFlag stop = false;
        WythoffSquare square = {&game, SIZE, SIZE, .stop = &stop};
        GrundyValue values[SIZE * SIZE];
        int64_t count;
        for (Error error = {0}; error.status != STATUS_STOPPED;
             square.memory += 16 + square.memory / 16) {
            bool solved = i % 2 ? wythoff_fast.solve(&square, &(WythoffVisitor){0}, &count, &error)
                                : wythoff_fast.grundy(&square, values, &error);
            assert_true(stop ? !solved && error.status == STATUS_STOPPED
                             : solved || strstr(error.message, "raise 'memory'"));
            stop = solved;
        }
        game_free(&game);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_bounds_hold_every_value),
        cmocka_unit_test(test_outcomes),
        cmocka_unit_test(test_grundy_values),
        cmocka_unit_test(test_named_games_as_rules),
        cmocka_unit_test(test_queries),
        cmocka_unit_test(test_running_out_of_memory_and_stopping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
