#include "testing.h"

#include <string.h>

#include "base/alloc.h"
#include "base/random.h"
#include "gamecensus/walk.h"
#include "games/walk/walk.h"

static Walker *const walkers[] = {walk_fast, walk_reference};
static const WalkMeans ample = {.memory = 1 << 30};

static WalkRules leaper(WalkBoard board, int64_t m, int64_t n)
{
    return (WalkRules){
        .board = board,
        .leaper_m = m,
        .leaper_n = n,
        .visits = 1,
        .max_terms = 100000000,
        .piece_count = 1,
        .starts = {1, 1, 1},
    };
}

static bool hash_term(void *context, const WalkTerm *term, Error *error)
{
    (void)error;
    Random *hash = context;
    const int64_t values[] = {term->n, term->piece, term->square, term->point.x, term->point.y};
    for (size_t i = 0; i < LENGTH_OF(values); i++)
        hash->state = random_next(hash) ^ (uint64_t)values[i];
    return true;
}

static void assert_end(WalkEnd end, int64_t terms, int64_t last, WalkStatus status)
{
    assert_int_equal(end.terms, terms);
    assert_int_equal(end.last, last);
    assert_int_equal(end.status, status);
}

/* Runs both walkers, asserts that every term and total agrees, and returns the result. */
static WalkResult walk_both(const WalkRules *rules)
{
    WalkResult results[2];
    Random hashes[2] = {{0}, {0}};
    for (size_t i = 0; i < 2; i++) {
        WalkMeans means = {.memory = ample.memory, .observe = hash_term, .context = &hashes[i]};
        Error error;
        if (!walkers[i](rules, &means, &results[i], &error))
            fail_msg("%s", error.message);
    }
    const WalkResult *plain = &results[1];
    assert_int_equal(hashes[0].state, hashes[1].state);
    assert_end(results[0].merged, plain->merged.terms, plain->merged.last, plain->merged.status);
    assert_int_equal(results[0].largest, plain->largest);
    assert_int_equal(results[0].first_trapped, plain->first_trapped);
    for (int piece = 0; piece < rules->piece_count; piece++) {
        WalkEnd end = plain->pieces[piece];
        assert_end(results[0].pieces[piece], end.terms, end.last, end.status);
    }
    return results[0];
}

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

/* Mostly small, and of every size up to `most`. */
static int64_t random_size(Random *random, int64_t most)
{
    const int64_t bounds[] = {3, 6, 6, 20, 200, 100000, most};
    return (int64_t)random_below(random, (uint64_t)bounds[random_below(random, LENGTH_OF(bounds))]);
}

static WalkRules random_rules(Random *random)
{
    WalkRules rules = leaper(random_below(random, BOARD_COUNT), 0, 0);
    while (rules.leaper_m + rules.leaper_n == 0) {
        rules.leaper_m = random_size(random, 100000);
        rules.leaper_n = random_size(random, 100000);
    }
    rules.stop = random_below(random, STOP_COUNT);
    rules.choose = random_below(random, 2) ? CHOOSE_LABEL : random_below(random, CHOOSE_COUNT);
    rules.visits = 1 + (int64_t)(random_below(random, 3) ? 0 : random_below(random, 9));
    rules.piece_count = 1 + (int)random_below(random, random_below(random, 8) ? 3 : 12);
    rules.max_terms = rules.piece_count + (int64_t)random_below(random, 4000);
    for (int piece = 0; piece < rules.piece_count; piece++)
        rules.starts[piece] = 1 + random_size(random, BOARD_MAX_START);
    return rules;
}

static void the_walkers_agree_on_random_rules(void **state)
{
    (void)state;
    Random random = {2};
    long trapped = 0, rounds = 1000 * testing_effort();
    for (long round = 0; round < rounds; round++) {
        WalkRules rules = random_rules(&random);
        trapped += walk_both(&rules).merged.status == WALK_TRAPPED;
    }
    assert_in_range(trapped, rounds / 20, rounds - rounds / 20);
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

static void failures_are_reported(void **state)
{
    (void)state;
    WalkRules rules = leaper(BOARD_DIAGONAL, 1, 3);
    for (uint64_t memory = 0; memory < 300000; memory = 3 * memory / 2 + 500)
        assert_fails(&rules, (WalkMeans){.memory = memory}, STATUS_FAILED, "raise 'memory'");
    StopFlag stop = true;
    assert_fails(&rules, (WalkMeans){.memory = 1 << 20, .stop = &stop}, STATUS_STOPPED, "stopped");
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
        cmocka_unit_test(a_wide_leaper_needs_no_more_memory),
        cmocka_unit_test(failures_are_reported),
        cmocka_unit_test(a_walk_ends_before_its_labels_overflow),
        cmocka_unit_test(the_public_calls_walk_and_refuse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
