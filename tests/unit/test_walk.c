#include "walk_testing.h"

#include <string.h>

#include "gamecensus/walk.h"

static void assert_label_is_found(WalkBoard board, int64_t label)
{
    Point point = board_point(board, label);
    assert_true(board_holds(board, point) && board_within_reach(point));
    assert_int_equal(board_label(board, point), label);
}

static void every_label_has_its_point(void **state)
{
    (void)state;
    Random random = {1};
    for (WalkBoard board = 0; board < BOARD_COUNT; board++) {
        assert_label_is_found(board, BOARD_MAX_START);
        for (int64_t label = 1; label <= 2000 * testing_effort(); label++) {
            assert_label_is_found(board, label);
            assert_label_is_found(board, 1 + (int64_t)random_below(&random, BOARD_MAX_START));
        }
    }
}

static void labels_fit_as_far_as_a_piece_can_see(void **state)
{
    (void)state;
    const int64_t far = (int64_t)BOARD_REACH + BOARD_MAX_LEAP;
    for (WalkBoard board = 0; board < BOARD_COUNT; board++)
        for (int corner = 0; corner < 4; corner++) {
            Point point = {corner & 1 ? far : -far, corner & 2 ? far : -far};
            assert_true(!board_holds(board, point) || board_label(board, point) > far * far);
        }
}

/* The lengths and last squares are those of the OEIS entries. */
static void one_piece_ends_as_published(void **state)
{
    (void)state;
    static const struct {
        WalkBoard board;
        WalkChoice choose;
        int64_t m, n, visits, terms, last;
    } walks[] = {
        {BOARD_SPIRAL, CHOOSE_LABEL, 1, 2, 1, 2016, 2084},         /* A316667 */
        {BOARD_DIAGONAL, CHOOSE_LABEL, 1, 2, 1, 2402, 1378},       /* A316588 */
        {BOARD_SPIRAL, CHOOSE_LABEL, 1, 3, 1, 3723, 7081},         /* A317106 */
        {BOARD_SPIRAL, CHOOSE_LABEL, 2, 3, 1, 4634, 4698},         /* A317471 */
        {BOARD_DIAMOND, CHOOSE_LABEL, 1, 2, 1, 3723, 3541},        /* A329022 */
        {BOARD_ZIGZAG, CHOOSE_LABEL, 1, 2, 1, 343, 276},           /* A337170 */
        {BOARD_SHELL, CHOOSE_LABEL, 1, 2, 1, 112, 36},             /* A344230 */
        {BOARD_HALF, CHOOSE_LABEL, 1, 2, 1, 326, 562},             /* A306527 */
        {BOARD_SPIRAL, CHOOSE_EUCLID, 1, 2, 1, 22326, 25983 + 1},  /* A326924 */
        {BOARD_SPIRAL, CHOOSE_MAX, 1, 2, 1, 25109, 21040 + 1},     /* A328909 */
        {BOARD_SPIRAL, CHOOSE_TAXICAB, 1, 2, 1, 1092367, 1165673}, /* A328908, plus 1 */
        {BOARD_SPIRAL, CHOOSE_LABEL, 1, 2, 2, 244273, 124561},     /* A306421 */
    };
    for (size_t i = 0; i < LENGTH_OF(walks); i++) {
        WalkRules rules = leaper(walks[i].board, walks[i].m, walks[i].n);
        rules.choose = walks[i].choose;
        rules.visits = walks[i].visits;
        assert_end(walk_both(&rules).merged, walks[i].terms, walks[i].last, WALK_TRAPPED);
    }
}

static void other_pieces_and_rules_end_as_published(void **state)
{
    (void)state;
    static const struct {
        Leaper leaper;
        const char *prefer, *allow;
        int64_t terms;
    } walks[] = {
        {{2, {{1, 2}, {1, 1}}}, "label", "1", 1051},                     /* A398717 */
        {{1, {{1, 2}}}, "not isprime(label)", "1", 209},                 /* A330008 */
        {{1, {{1, 2}}}, "divisors(label)", "1", 529},                    /* A335844 */
        {{2, {{0, 1}, {1, 1}}}, "divisors(label), -label", "1", 21277},  /* A336092 */
        {{1, {{1, 2}}}, "label", "dx != last_dx or dy != last_dy", 218}, /* A336208 */
        {{1, {{1, 2}}}, "label", "label > n", 15767},                    /* A358150 */
        {{1, {{1, 2}}}, "max(neighbours, 7)", "1", 23015},               /* A329518 */
    };
    for (size_t i = 0; i < LENGTH_OF(walks); i++) {
        WalkRules rules = leaper(BOARD_SPIRAL, 1, 2);
        Expressions prefer = rule(walks[i].prefer), allow = rule(walks[i].allow);
        rules.leaper = walks[i].leaper;
        rules.prefer = &prefer;
        rules.allow = allow.items[0];
        WalkEnd end = walk_both(&rules).merged;
        assert_int_equal(end.terms, walks[i].terms);
        assert_int_equal(end.status, WALK_TRAPPED);
        expressions_free(&prefer);
        expressions_free(&allow);
    }
}

static void two_knights_end_as_published(void **state)
{
    (void)state;
    WalkRules rules = leaper(BOARD_DIAGONAL, 1, 2);
    rules.piece_count = 2;
    WalkResult result = walk_both(&rules);
    assert_end(result.pieces[0], 292, 300, WALK_TRAPPED);
    assert_end(result.pieces[1], 5503, 3828, WALK_TRAPPED);
    assert_int_equal(result.first_trapped, 1);

    rules.stop = STOP_FIRST;
    result = walk_both(&rules);
    assert_end(result.merged, 583, 406, WALK_TRAPPED);
    assert_end(result.pieces[0], 292, 300, WALK_TRAPPED);
    assert_end(result.pieces[1], 292, 406, WALK_STOPPED);

    rules.board = BOARD_SPIRAL;
    result = walk_both(&rules);
    assert_end(result.merged, 3760, 2981, WALK_TRAPPED);
    assert_end(result.pieces[1], 1880, 4242, WALK_TRAPPED);
    assert_int_equal(result.first_trapped, 2);

    rules.stop = STOP_ALL;
    assert_end(walk_both(&rules).pieces[0], 4000, 3606, WALK_TRAPPED);
}

static void the_limit_is_not_a_trap(void **state)
{
    (void)state;
    WalkRules rules = leaper(BOARD_SHELL, 1, 2);
    rules.max_terms = 112;
    assert_end(walk_both(&rules).merged, 112, 36, WALK_TRAPPED);
    rules.max_terms = 111;
    WalkResult result = walk_both(&rules);
    assert_end(result.merged, 111, 63, WALK_LIMIT);
    assert_end(result.pieces[0], 111, 63, WALK_LIMIT);
    assert_int_equal(result.first_trapped, -1);

    rules = leaper(BOARD_DIAGONAL, 1, 2);
    rules.piece_count = 2;
    rules.max_terms = 1000;
    result = walk_both(&rules);
    assert_int_equal(result.merged.status, WALK_LIMIT);
    assert_int_equal(result.pieces[0].status, WALK_TRAPPED);
    assert_int_equal(result.pieces[1].status, WALK_LIMIT);
}

/* The 0:1 leaper goes between squares 1 and 2 until square 1 is used up, and then on to 3. */
static void visits_are_counted_exactly(void **state)
{
    (void)state;
    const int64_t counts[] = {1, 2, 3, 4, 5, 255, 256, 257, WALK_MAX_VISITS};
    for (size_t i = 0; i < LENGTH_OF(counts); i++) {
        WalkRules rules = leaper(BOARD_SPIRAL, 0, 1);
        rules.visits = counts[i];
        rules.max_terms = 2 * counts[i] + 1;
        WalkResult result = walk_both(&rules);
        assert_end(result.merged, rules.max_terms, 3, WALK_LIMIT);
    }
}

static void the_walkers_agree_on_random_rules(void **state)
{
    (void)state;
    Random random = {2};
    long trapped = 0, rounds = 600 * testing_effort();
    for (long round = 0; round < rounds; round++) {
        WalkRules rules = random_rules(&random);
        trapped += walk_both(&rules).merged.status == WALK_TRAPPED;
    }
    assert_in_range(trapped, rounds / 20, rounds - rounds / 20);
}

static void the_walkers_agree_on_random_expressions(void **state)
{
    (void)state;
    Random random = {3};
    long trapped = 0, rounds = 200 * testing_effort();
    for (long round = 0; round < rounds; round++) {
        WalkRules rules = random_rules(&random);
        RandomExpressions expressions;
        add_random_expressions(&random, &rules, &expressions);
        rules.max_terms = rules.piece_count + rules.max_terms / 4;
        trapped += walk_both(&rules).merged.status == WALK_TRAPPED;
        free_random_expressions(&expressions);
    }
    assert_in_range(trapped, rounds / 20, rounds - rounds / 20);
}

/* These make most of their moves in windows, which show no terms. But a wrong move changes the rest
 * of the walk. */
static void the_walkers_agree_on_long_walks_with_short_leaps(void **state)
{
    (void)state;
    Random random = {4};
    long lasted = 0, rounds = 40 * testing_effort();
    for (long round = 0; round < rounds; round++) {
        WalkRules rules = random_short_leaper(&random);
        rules.max_terms = 10000 + (int64_t)random_below(&random, 60000);
        lasted += walk_both(&rules).merged.terms > 20000;
    }
    assert_true(lasted > rounds / 4);
}

/* At a bit a square these walks would take 375 KB, or twice that for a piece of one colour. */
static void filled_tiles_take_no_memory(void **state)
{
    (void)state;
    const Leaper leapers[] = {
        {1, {{0, 1}}}, {1, {{1, 1}}}, {2, {{1, 2}, {0, 2}}}, {2, {{3, 3}, {6, 6}}}};
    for (size_t i = 0; i < 2 * LENGTH_OF(leapers); i++) {
        WalkRules rules = leaper(BOARD_SPIRAL, 1, 2);
        rules.leaper = leapers[i / 2];
        rules.starts[0] = 1 + (int64_t)i % 2;
        rules.max_terms = 3000000;
        WalkResult tight, roomy;
        assert_true(walk_fast(&rules, &(WalkMeans){.memory = 350000}, &tight, &(Error){0}));
        assert_true(walk_fast(&rules, &ample, &roomy, &(Error){0}));
        assert_same_result(&rules, &tight, &roomy);
    }
}

static void a_wide_leaper_needs_no_more_memory(void **state)
{
    (void)state;
    WalkRules rules = leaper(BOARD_SPIRAL, 1000, 2000);
    WalkResult result;
    assert_true(walk_fast(&rules, &(WalkMeans){.memory = 16384}, &result, &(Error){0}));
    assert_int_equal(result.merged.terms, 2016);
}

static void assert_fails(const WalkRules *rules, WalkMeans means, Status status, const char *words)
{
    for (size_t i = 0; i < LENGTH_OF(walkers); i++) {
        WalkResult result;
        Error error;
        assert_false(walkers[i](rules, &means, &result, &error));
        assert_int_equal(error.status, status);
        assert_non_null(strstr(error.message, words));
    }
}

static bool refuse(void *context, const WalkTerm *term, Error *error)
{
    (void)context;
    return term->n < 5 || error_set(error, STATUS_FAILED, "the disk is full");
}

static bool halt(void *context, PausedWalk *walk, Error *error)
{
    (void)context;
    return walk->terms < 5 || error_set(error, STATUS_STOPPED, "stopped");
}

static void a_rule_with_no_value_ends_the_walk(void **state)
{
    (void)state;
    WalkRules rules = leaper(BOARD_SPIRAL, 1, 2);
    Expressions prefer = rule("n, 1 // (n - 9), label, 1 // 0");
    rules.prefer = &prefer;
    assert_fails(&rules, ample, STATUS_FAILED, "division by zero in '1//(n-9)', where n = 9");
    expressions_free(&prefer);
}

static void failures_are_reported(void **state)
{
    (void)state;
    WalkRules rules = leaper(BOARD_DIAGONAL, 1, 3);
    for (uint64_t memory = 0; memory < 300000; memory = 3 * memory / 2 + 500)
        assert_fails(&rules, (WalkMeans){.memory = memory}, STATUS_FAILED, "raise 'memory'");
    assert_fails(&rules, (WalkMeans){.memory = 1 << 20, .pause = halt}, STATUS_STOPPED, "stopped");
    assert_fails(&rules, (WalkMeans){.memory = 1 << 20, .observe = refuse}, STATUS_FAILED, "disk");
}

/* This leaper runs off along an edge. */
static void a_walk_ends_before_its_labels_overflow(void **state)
{
    (void)state;
    WalkRules rules = leaper(BOARD_DIAGONAL, 0, BOARD_MAX_LEAP);
    assert_fails(&rules, ample, STATUS_FAILED, "overflow");
    for (rules.max_terms = 100; rules.max_terms < 1000; rules.max_terms++) {
        WalkResult result;
        if (!walk_fast(&rules, &ample, &result, &(Error){0}))
            break;
    }
    assert_fails(&rules, ample, STATUS_FAILED, "overflow");
    rules.max_terms--;
    assert_true(walk_both(&rules).largest > (int64_t)BOARD_REACH * BOARD_REACH / 2);
}

static void the_public_calls_walk_and_refuse(void **state)
{
    (void)state;
    gamecensus_walk_end walk;
    int64_t squares[4];
    char message[200];
    assert_int_equal(gamecensus_walk("spiral", 1, 2, 1, INT64_MAX, NULL, &walk, NULL, 0), 0);
    assert_true(walk.trapped && walk.terms == 2016 && walk.last == 2084);
    assert_int_equal(gamecensus_walk("diagonal", 1, 2, 1, 4, squares, &walk, NULL, 0), 0);
    assert_true(!walk.trapped && walk.largest == 8);
    assert_memory_equal(squares, ((int64_t[]){1, 8, 6, 2}), sizeof squares);

    assert_int_equal(gamecensus_walk("helix", 1, 2, 1, 9, NULL, &walk, message, sizeof message), 2);
    assert_non_null(strstr(message, "helix"));
    assert_int_equal(gamecensus_walk("half", 0, 0, 1, 9, NULL, &walk, NULL, 0), 2);
    assert_int_equal(gamecensus_walk("half", 1, 2, 0, 9, NULL, &walk, NULL, 0), 2);
    assert_int_equal(gamecensus_walk("half", 1, 2, 1, 0, squares, &walk, NULL, 0), 2);
    assert_int_equal(gamecensus_walk("diagonal", 0, 10000000, 1, 999, NULL, &walk, NULL, 0), 1);

    assert_int_equal(gamecensus_walk_label("spiral", 2, -1), 10);
    assert_int_equal(gamecensus_walk_label("half", 2, -1), -1);
    assert_int_equal(gamecensus_walk_label("spiral", INT64_MIN, 0), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_label_has_its_point),
        cmocka_unit_test(labels_fit_as_far_as_a_piece_can_see),
        cmocka_unit_test(one_piece_ends_as_published),
        cmocka_unit_test(two_knights_end_as_published),
        cmocka_unit_test(the_limit_is_not_a_trap),
        cmocka_unit_test(visits_are_counted_exactly),
        cmocka_unit_test(the_walkers_agree_on_random_rules),
        cmocka_unit_test(other_pieces_and_rules_end_as_published),
        cmocka_unit_test(the_walkers_agree_on_random_expressions),
        cmocka_unit_test(the_walkers_agree_on_long_walks_with_short_leaps),
        cmocka_unit_test(filled_tiles_take_no_memory),
        cmocka_unit_test(a_rule_with_no_value_ends_the_walk),
        cmocka_unit_test(a_wide_leaper_needs_no_more_memory),
        cmocka_unit_test(failures_are_reported),
        cmocka_unit_test(a_walk_ends_before_its_labels_overflow),
        cmocka_unit_test(the_public_calls_walk_and_refuse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
