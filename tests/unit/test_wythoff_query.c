/* Outcomes and winning moves: small heaps against the solver, long ones against a numeration. */
#include <string.h>

#include "gamecensus/wythoff.h"
#include "games/wythoff/pairs.h"
#include "games/wythoff/query.h"
#include "wythoff_testing.h"

static WythoffOutcome query(const WythoffGame *game, mpz_t x, mpz_t y)
{
    WythoffOutcome outcome;
    Error error;
    assert_true(wythoff_query(game, x, y, &outcome, &error));
    return outcome;
}

static bool has_move(const WythoffGame *game, int x, int y)
{
    for (int cell = 0; cell < (x + 1) * (y + 1); cell++)
        if (wythoff_is_move(game, cell % (x + 1), cell / (x + 1)))
            return true;
    return false;
}

static void check_square(const WythoffGame *game, int size)
{
    bool *is_p = solve_picture(&wythoff_fast, game, size);
    mpz_t long_x, long_y;
    mpz_inits(long_x, long_y, NULL);
    for (int cell = 0; cell < size * size; cell++) {
        int x = cell / size, y = cell % size;
        mpz_set_si(long_x, x);
        mpz_set_si(long_y, y);
        WythoffOutcome outcome = query(game, long_x, long_y);
        long to_x = mpz_get_si(long_x), to_y = mpz_get_si(long_y);
        bool right;
        if (outcome == WYTHOFF_N)
            right = wythoff_is_move(game, x - to_x, y - to_y) && to_x >= 0 && to_y >= 0 &&
                    is_p[to_x * size + to_y];
        else
            right = to_x == x && to_y == y && is_p[cell] == (outcome == WYTHOFF_P) &&
                    (is_p[cell] || !has_move(game, x, y));
        if (!right)
            fail_msg("%s: (%d, %d) gives %d (%ld, %ld)", describe(game), x, y, outcome, to_x, to_y);
    }
    mpz_clears(long_x, long_y, NULL);
    free(is_p);
}

static void check_small_heaps(const WythoffGame *game)
{
    check_square(game, testing_effort() > 1 ? 120 : 36);
}

static void test_small_heaps(void **state)
{
    (void)state;
    for_named_games(testing_effort() > 1 ? 8 : 3, 3, check_small_heaps);
    Random random = {1};
    for (long i = 0; i < 40 * testing_effort(); i++) {
        WythoffGame named = random_named_game(&random), custom = random_custom_game(&random);
        check_square(&named, 40);
        check_square(&custom, 14);
    }
}

static bool holds_amount(const MoveSet *set, const mpz_t amount)
{
    return (int64_t)mpz_fdiv_ui(amount, set->modulus) == set->residues[0];
}

/* For the named games, whose move sets have one remainder. */
static bool is_legal(const WythoffGame *game, const mpz_t k, const mpz_t l)
{
    bool in_x = holds_amount(&game->x_moves, k), in_y = holds_amount(&game->y_moves, l);
    if (mpz_sgn(k) <= 0 || mpz_sgn(l) <= 0)
        return (mpz_sgn(k) > 0 && !mpz_sgn(l) && in_x) || (mpz_sgn(l) > 0 && !mpz_sgn(k) && in_y);
    mpz_t one, other;
    mpz_init_set(one, k);
    mpz_init_set(other, l);
    mpz_submul_ui(one, l, game->s);
    mpz_submul_ui(other, k, game->s);
    bool within = mpz_cmp_si(one, game->t) < 0 && mpz_cmp_si(other, game->t) < 0;
    mpz_clears(one, other, NULL);
    return within && (!game->restricted || (in_x && in_y));
}

/* Fraenkel's numeration for `st` in normal play: u(0) = 1, u(1) = s + t and
 * u(i) = (s+t-1)*u(i-1) + s*u(i-2). A pair's greedy digits end in an even number of zeros for A,
 * and are shifted one place for B. */
static bool is_pair_by_numeration(int64_t s, int64_t t, const mpz_t a, const mpz_t b)
{
    mpz_t unit, next, rest, shifted, digit;
    mpz_init_set_ui(unit, 1);
    mpz_init_set_ui(next, s + t);
    mpz_init_set(rest, a);
    mpz_inits(shifted, digit, NULL);
    int place = 0, zeros = 0;
    for (; mpz_cmp(next, a) <= 0; place++) {
        mpz_mul_ui(unit, unit, s);
        mpz_addmul_ui(unit, next, s + t - 1);
        mpz_swap(unit, next);
    }
    for (; mpz_sgn(rest); place--) {
        mpz_fdiv_qr(digit, rest, rest, unit);
        mpz_addmul(shifted, digit, next);
        zeros = place;
        mpz_submul_ui(next, unit, s + t - 1);
        mpz_fdiv_q_ui(next, next, s);
        mpz_swap(unit, next);
    }
    bool is_pair = zeros % 2 == 0 && mpz_cmp(shifted, b) == 0;
    mpz_clears(unit, next, rest, shifted, digit, NULL);
    return is_pair;
}

/* Often near a line on which the kind of winning move changes. */
static void random_heaps(const WythoffGame *game, Random *random, gmp_randstate_t bits, mpz_t x,
                         mpz_t y)
{
    enum { BITS_IN_1000_DIGITS = 3321 };
    mp_bitcnt_t length = 1 + random_below(random, BITS_IN_1000_DIGITS);
    mpz_urandomb(x, bits, length);
    mpz_urandomb(y, bits, random_below(random, 2) ? length : random_below(random, 8));
    if (random_below(random, 2))
        mpz_addmul_ui(y, x, game->s + random_below(random, 2) * game->t);
    if (random_below(random, 2))
        mpz_swap(x, y);
}

static void test_long_heaps(void **state)
{
    (void)state;
    Random random = {2};
    gmp_randstate_t bits;
    gmp_randinit_default(bits);
    mpz_t x, y, k, l;
    mpz_inits(x, y, k, l, NULL);
    for (long i = 0; i < 1000 * testing_effort(); i++) {
        WythoffGame game = random_named_game(&random);
        random_heaps(&game, &random, bits, k, l);
        mpz_set(x, k);
        mpz_set(y, l);
        WythoffOutcome outcome = query(&game, x, y);
        if (outcome == WYTHOFF_NO_MOVE) {
            assert_true(game.misere && mpz_cmp_si(x, game.x_moves.modulus) < 0);
            assert_true(mpz_cmp_si(y, game.y_moves.modulus) < 0);
            continue;
        }
        mpz_sub(k, k, x);
        mpz_sub(l, l, y);
        assert_true(mpz_sgn(x) >= 0 && mpz_sgn(y) >= 0);
        assert_true(outcome == WYTHOFF_P || is_legal(&game, k, l));
        assert_int_equal(query(&game, x, y), WYTHOFF_P);
        if (mpz_cmp(x, y) > 0)
            mpz_swap(x, y);
        if (game.name == WYTHOFF_ST && !game.misere)
            assert_true(is_pair_by_numeration(game.s, game.t, x, y));
    }
    mpz_clears(x, y, k, l, NULL);
    gmp_randclear(bits);
}

/* For s = t = 1, A(n) = floor(n * (1 + sqrt 5) / 2). For s = 1, t = 2 in misere play,
 * A(n) = floor((n + 1/2) * sqrt 2). */
static void test_long_pairs_against_square_roots(void **state)
{
    (void)state;
    mpz_t n, a, expected;
    mpz_inits(n, a, expected, NULL);
    mpz_ui_pow_ui(n, 7, 50000);
    pairs_a_of(&(Quotient){.s = 1, .t = 1}, n, a);
    mpz_mul(expected, n, n);
    mpz_mul_ui(expected, expected, 5);
    mpz_sqrt(expected, expected);
    mpz_add(expected, expected, n);
    mpz_fdiv_q_2exp(expected, expected, 1);
    assert_int_equal(mpz_cmp(a, expected), 0);

    pairs_a_of(&(Quotient){.s = 1, .t = 2, .d = 1}, n, a);
    mpz_set_ui(expected, 1);
    mpz_addmul_ui(expected, n, 2);
    mpz_mul(expected, expected, expected);
    mpz_fdiv_q_2exp(expected, expected, 1);
    mpz_sqrt(expected, expected);
    assert_int_equal(mpz_cmp(a, expected), 0);
    mpz_clears(n, a, expected, NULL);
}

/* A sum of about `terms` of the numeration's units. Near
 * such numbers the leading digits do not tell where a descent goes. */
static void random_round_number(const Quotient *game, Random *random, int terms, mpz_t number)
{
    mpz_t unit, next;
    mpz_init_set_ui(unit, 1);
    mpz_init_set_ui(next, game->s + game->t);
    mpz_set_ui(number, 0);
    uint64_t places = 2 + random_below(random, 3000 / mpz_sizeinbase(next, 2));
    for (uint64_t place = 0; place < places; place++) {
        mpz_mul_ui(unit, unit, game->s);
        mpz_addmul_ui(unit, next, game->s + game->t - 1);
        mpz_swap(unit, next);
        if (place + 1 == places || random_below(random, places) < (uint64_t)terms)
            mpz_add(number, number, unit);
    }
    mpz_clears(unit, next, NULL);
}

static void test_long_pairs_near_round_numbers(void **state)
{
    (void)state;
    Random random = {3};
    mpz_t heap, n, a, b;
    mpz_inits(heap, n, a, b, NULL);
    for (long i = 0; i < 300 * testing_effort(); i++) {
        Quotient game = {.s = random_parameter(&random), .t = random_parameter(&random)};
        random_round_number(&game, &random, (int)random_below(&random, 4), heap);
        mpz_sub_ui(heap, heap, 2);
        for (int step = 0; step < 4; step++) {
            mpz_add_ui(heap, heap, 1);
            bool is_a = pairs_find_a(&game, heap, n);
            pairs_a_of(&game, n, a);
            pairs_b_of(&game, n, a, b);
            assert_true(is_pair_by_numeration(game.s, game.t, a, b));
            mpz_add_ui(a, a, !is_a);
            assert_int_equal(mpz_cmp(a, heap), 0);
        }
    }
    mpz_clears(heap, n, a, b, NULL);
}

static void test_public_query(void **state)
{
    (void)state;
    gamecensus_wythoff_rules rules = {.s = 1, .t = 1};
    char *x, *y, message[200];
    int wins;
    assert_int_equal(gamecensus_wythoff_query(&rules, "1e30", "3", &wins, &x, &y, NULL, 0), 0);
    assert_true(wins);
    assert_string_equal(x, "5");
    assert_string_equal(y, "3");
    free(x);
    free(y);
    assert_int_equal(gamecensus_wythoff_query(&rules, "5", "3", &wins, &x, &y, NULL, 0), 0);
    assert_true(!wins && !x && !y);
    rules.play = "misere";
    assert_int_equal(gamecensus_wythoff_query(&rules, "0", "0", &wins, &x, &y, NULL, 0), 0);
    assert_true(wins && !x && !y);
    rules.game = "modular";
    assert_int_equal(
        gamecensus_wythoff_query(&rules, "1", "1", &wins, &x, &y, message, sizeof message), 2);
    assert_non_null(strstr(message, "k must be from 1"));
}

static void append_position(void *context, int64_t x, int64_t y)
{
    char *digits = context;
    digits += strlen(digits);
    snprintf(digits, 4, "%c%c ", (char)('0' + x), (char)('0' + y));
}

static void test_public_solve(void **state)
{
    (void)state;
    gamecensus_wythoff_rules rules = {"custom", NULL, 1, 1, 0, "even", "even", "restricted"};
    char digits[100] = "", message[200];
    int64_t count;
    assert_int_equal(gamecensus_wythoff_solve(&rules, 5, append_position, digits, &count, NULL, 0),
                     0);
    assert_string_equal(digits, "00 01 10 11 24 34 42 43 ");
    assert_int_equal(count, 8);
    rules.game = "wyt";
    assert_int_equal(
        gamecensus_wythoff_solve(&rules, 5, NULL, NULL, &count, message, sizeof message), 2);
    assert_non_null(strstr(message, "unknown game 'wyt'"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_small_heaps),
        cmocka_unit_test(test_long_heaps),
        cmocka_unit_test(test_long_pairs_against_square_roots),
        cmocka_unit_test(test_long_pairs_near_round_numbers),
        cmocka_unit_test(test_public_query),
        cmocka_unit_test(test_public_solve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
