/* The mirror kernels, against known counts and against the literal counter. */
#include "mirror_testing.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "gamecensus/chess.h"
#include "games/chess/mirror/rules/ordinary.h"
#include "games/chess/reference.h"

/* The kernels are some six times slower under the sanitizers. */
#ifdef __SANITIZE_ADDRESS__
enum { CASES = 100 };
#else
enum { CASES = 400 };
#endif

static Error error;

static Counts count_literally(const Position *root, int depth)
{
    Counts counts;
    assert_true(reference_mirror(root, depth, NULL, counts.plays, counts.mates, &error));
    return counts;
}

/* Each depth counts its last move by other code than the moves before. */
static void expect_of_fast_kernels(const Position *root, const Counts *wanted, int deepest)
{
    for (MirrorKernel kernel = 0; kernel < MIRROR_REFERENCE; kernel++)
        for (int depth = 1; can_run(kernel) && depth <= deepest; depth++) {
            Counts found = count_with(kernel, root, depth, true);
            expect_counts(&found, wanted, depth, kernel, root);
        }
}

/* The plays are OEIS A136257. */
static void the_start_gives_the_published_terms(void **state)
{
    (void)state;
    const Counts published = {.plays = {1, 20, 437, 10461, 270726, 7456194, 215666696},
                              .mates = {0, 0, 0, 0, 3, 212, 10592}};
    Position start = position_from(FEN_START);
    expect_of_fast_kernels(&start, &published, 6);
    for (MirrorKernel kernel = 0; kernel <= MIRROR_REFERENCE; kernel++)
        for (int merge = 0; can_run(kernel) && merge < 2; merge++) {
            Counts found = count_with(kernel, &start, 4, merge);
            expect_counts(&found, &published, 4, kernel, &start);
        }
}

/* The number after ";D2" or ";M2". */
static Count operand(const char *line, char letter, int n)
{
    const char *field = strstr(line, (char[]){';', letter, (char)('0' + n), '\0'});
    return field ? strtoull(field + 3, NULL, 10) : ~(Count)0;
}

static void each_rare_rule_gives_its_counts(void **state)
{
    (void)state;
    FILE *file = fopen(TESTS_FOLDER "/unit/mirror_positions.epd", "r");
    assert_non_null(file);
    int lines = 0, literal_depth = testing_effort() > 1 ? 4 : 2;
    for (char line[1024]; fgets(line, sizeof line, file); lines++) {
        Position root = position_from(line);
        Counts wanted, literal = count_literally(&root, literal_depth);
        for (int n = 1; n <= 5; n++) {
            wanted.plays[n] = operand(line, 'D', n);
            wanted.mates[n] = operand(line, 'M', n);
        }
        expect_counts(&literal, &wanted, literal_depth, MIRROR_REFERENCE, &root);
        expect_of_fast_kernels(&root, &wanted, 5);
    }
    assert_true(lines > 50);
    fclose(file);
}

static void the_mates_that_random_positions_miss_are_found(void **state)
{
    (void)state;
    const char *const fens[] = {
        "b5nk/8/8/3r4/3R4/8/8/B5NK w - -",                /* Rh4, a double check */
        "8/r7/k7/1R6/1r6/K7/R7/8 w - -",                  /* Kxb4 */
        "R2b3b/1k6/1p6/1nPp4/1NpP4/1P6/1K6/r2B3B w - d6", /* cxd6 */
    };
    for (size_t i = 0; i < sizeof fens / sizeof *fens; i++) {
        Position root = position_from(fens[i]);
        /* The circuit takes no lone root, but does take the many later positions like it. */
        Counts wanted = count_literally(&root, 3);
        assert_true(wanted.mates[1] >= 1 && wanted.mates[3] >= 1);
        expect_of_fast_kernels(&root, &wanted, 3);
    }
}

/* One that the bit-sliced kernels do not leave to scalar code at first sight. */
static Position first_ordinary(Position (*generator)(Random *), Random *random)
{
    for (;;) {
        Position position = generator(random);
        MirrorKey key = key_from_position(&position);
        if (!extra_men(planes_of(&key)))
            return position;
    }
}

static Position random_ordinary_position(Random *random)
{
    return first_ordinary(random_symmetric_position, random);
}

static Position random_ordinary_screened_position(Random *random)
{
    return first_ordinary(random_screened_position, random);
}

/* The circuit takes the positions of the last three. */
static Position (*const generators[])(Random *) = {
    random_symmetric_position, random_screened_position, random_ordinary_position,
    random_ordinary_screened_position, random_game_position};

static void random_positions_give_the_literal_counts(void **state)
{
    (void)state;
    Random random = {1};
    Count mates = 0;
    for (long i = 0; i < 4 * CASES * testing_effort(); i++) {
        Position root = generators[i % 5](&random);
        int depth = i % 64 ? 2 : 3;
        Counts wanted = count_literally(&root, depth);
        expect_of_fast_kernels(&root, &wanted, depth);
        mates += wanted.mates[depth];
    }
    assert_true(mates > CASES / 4);
}

/* A fault in a shortcut may show in one position of millions, too few for the literal counter. */
static void the_circuit_agrees_with_scalar_code_on_millions_of_positions(void **state)
{
    (void)state;
    Random random = {2};
    for (long i = 0; i < CASES * testing_effort(); i++) {
        Position root = generators[2 + i % 3](&random);
        Counts wanted = count_with(MIRROR_PORTABLE, &root, 4, true);
        for (MirrorKernel kernel = 0; kernel < MIRROR_PORTABLE; kernel++)
            if (can_run(kernel)) {
                Counts found = count_with(kernel, &root, 4, true);
                expect_counts(&found, &wanted, 4, kernel, &root);
            }
    }
}

static void weights_and_counts_pass_64_bits(void **state)
{
    (void)state;
    Position root = position_from("4k3/8/8/8/8/8/8/4K3 w - -");
    Counts wanted = count_with(MIRROR_REFERENCE, &root, 45, true);
    assert_true(wanted.plays[45] >> 100);
    expect_of_fast_kernels(&root, &wanted, 45);
}

static void weights_pass_those_of_short_entries(void **state)
{
    (void)state;
    Position root = position_from("r3k3/7p/8/8/8/8/7P/R3K3 w Qq -");
    Counts wanted = count_with(MIRROR_REFERENCE, &root, 14, true);
    assert_true(wanted.plays[12] >> 44);
    expect_of_fast_kernels(&root, &wanted, 14);
}

static void *count_bare_kings(void *plays)
{
    char mates[GAMECENSUS_COUNT_SIZE];
    return gamecensus_mirror("4k3/8/8/8/8/8/8/4K3 w - -", 45, 1, plays, mates, NULL, 0) ? NULL
                                                                                        : plays;
}

static void a_deep_search_fits_a_small_stack(void **state)
{
    (void)state;
    pthread_attr_t attributes;
    pthread_t thread;
    char plays[GAMECENSUS_COUNT_SIZE];
    void *result;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 1 << 20);
    assert_int_equal(pthread_create(&thread, &attributes, count_bare_kings, plays), 0);
    pthread_join(thread, &result);
    pthread_attr_destroy(&attributes);
    assert_non_null(result);
    assert_true(strlen(plays) > 30);
}

static void overflow_and_stopping_are_errors(void **state)
{
    (void)state;
    StopFlag stop = true;
    Position kings = position_from("4k3/8/8/8/8/8/8/4K3 w - -"), start = position_from(FEN_START);
    for (MirrorKernel kernel = 0; kernel <= MIRROR_REFERENCE; kernel++) {
        if (!can_run(kernel))
            continue;
        Counts counts = {0};
        MirrorSearch search = search_into(&counts, &kings, 60);
        assert_false(mirror_search(searcher_of(kernel), &search, &error));
        assert_non_null(strstr(error.message, "128 bits"));
        for (int merge = 0; merge < 2; merge++) {
            search = search_into(&counts, &start, 20);
            search.merge = merge;
            search.stop = &stop;
            assert_false(
                mirror_count(searcher_of(kernel), search, counts.plays, counts.mates, &error));
            assert_int_equal(error.status, STATUS_STOPPED);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_start_gives_the_published_terms),
        cmocka_unit_test(each_rare_rule_gives_its_counts),
        cmocka_unit_test(the_mates_that_random_positions_miss_are_found),
        cmocka_unit_test(random_positions_give_the_literal_counts),
        cmocka_unit_test(the_circuit_agrees_with_scalar_code_on_millions_of_positions),
        cmocka_unit_test(weights_and_counts_pass_64_bits),
        cmocka_unit_test(weights_pass_those_of_short_entries),
        cmocka_unit_test(a_deep_search_fits_a_small_stack),
        cmocka_unit_test(overflow_and_stopping_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
