/* The census of distinct positions and of mates, against the plain rules. */
#include "merged_testing.h"

static LevelCensus census_of(PerftKernel kernel, ClassSearch search)
{
    LevelCensus level;
    search.onward = true;
    if (!class_search_census(kernel, search, &level, &error))
        fail_msg("%s", error.message);
    return level;
}

static LevelCensus expect_literal(ClassSearch search)
{
    LevelCensus wanted;
    search.onward = true;
    assert_true(class_search_census_reference(&search, &wanted, &error));
    for (PerftKernel kernel = perft_fastest_kernel(); kernel <= PERFT_PORTABLE; kernel++) {
        LevelCensus found = census_of(kernel, search);
        expect_same_counts(&search, &found, &wanted, sizeof found);
    }
    return wanted;
}

static void chess_agrees_with_the_plain_rules(void **state)
{
    (void)state;
    Random random = {21};
    for (long i = 0; i < 60 * testing_effort(); i++) {
        Position root = i % 2 ? random_position(&random) : random_chess960_position(&random);
        ClassSearch search = whole_search(root, false, i % 6 ? (int)(i % 3) : 3, 0);
        if (search.depth == 3 || random_below(&random, 2))
            search.class = random_class(&random, &root, false);
        expect_literal(search);
    }
}

static Position any_symmetric_position(Random *random)
{
    return random_below(random, 2) ? random_symmetric_position(random)
                                   : random_screened_position(random);
}

static void mirror_chess_agrees_with_the_plain_rules(void **state)
{
    (void)state;
    Random random = {22};
    LevelCensus all = {0};
    for (long i = 0; i < 800 * testing_effort(); i++) {
        ClassSearch search = whole_search(any_symmetric_position(&random), true, i % 16 ? 1 : 2, 0);
        if (random_below(&random, 2))
            search.class = random_class(&random, &search.root, true);
        LevelCensus level = expect_literal(search);
        level_census_add(&all, &level);
    }
    for (MatingMan man = 0; man < MATING_MAN_COUNT; man++)
        assert_true(all.mates[man].proof_games > 0);
}

static void classes_of_mirror_chess_add_up(void **state)
{
    (void)state;
    Random random = {23};
    for (long i = 0; i < 200 * testing_effort(); i++) {
        ClassSearch search =
            whole_search(any_symmetric_position(&random), true, 2 + i % 2, 8 << 20);
        LevelCensus wanted = census_of(perft_fastest_kernel(), search), found = {0};
        Bitboard watched = random_class(&random, &search.root, true).watched;
        while (popcount(watched) > 3)
            watched &= ~bit(scatter_pick(&(Scatter){.random = &random}, watched));
        search.class.watched = watched;
        do {
            LevelCensus level = census_of(perft_fastest_kernel(), search);
            level_census_add(&found, &level);
            search.class.home = (search.class.home - watched) & watched;
        } while (search.class.home);
        expect_same_counts(&search, &found, &wanted, sizeof found);
    }
}

/* With few men there is no square to halve a class by, and a group is most of a level. */
static void any_memory_gives_the_same_census(void **state)
{
    (void)state;
    static const struct {
        const char *fen;
        bool mirror;
        int depth;
    } jobs[] = {
        {FEN_START, false, 4},
        {FEN_START, true, 5},
        {"6k1/8/8/8/8/8/8/QRBNK3 w - -", false, 5},
        {"1n1qk3/8/8/8/8/8/8/1N1QK3 w - -", true, 6},
    };
    for (size_t i = 0; i < LENGTH_OF(jobs); i++) {
        ClassSearch search =
            whole_search(parsed(jobs[i].fen), jobs[i].mirror, jobs[i].depth, 60 << 20);
        LevelCensus ample = census_of(perft_fastest_kernel(), search);
        search.memory_size = class_search_least_memory(search.depth);
        LevelCensus scant = census_of(perft_fastest_kernel(), search);
        expect_same_counts(&search, &scant, &ample, sizeof scant);
    }
}

static void the_reference_keeps_within_its_memory_too(void **state)
{
    (void)state;
    ClassSearch search = whole_search(parsed(FEN_START), false, 3, 0);
    search.memory_size = 1 << 19;
    LevelCensus level;
    assert_true(class_search_census_reference(&search, &level, &error));
    assert_true(level.census.positions == 5362 &&
                level.census.single == 1862); /* A083276, A089957 */
}

/* Two kings have 3612 placings, and more than 2^128 lines of 60 half-moves. */
static void a_census_goes_on_where_lines_overflow(void **state)
{
    (void)state;
    ClassSearch search = whole_search(parsed("4k3/8/8/8/8/8/8/4K3 w - -"), false, 60, 0);
    LevelCensus level = census_of(perft_fastest_kernel(), search);
    assert_true(level.census.positions == 3612 && level.census.single == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chess_agrees_with_the_plain_rules),
        cmocka_unit_test(mirror_chess_agrees_with_the_plain_rules),
        cmocka_unit_test(classes_of_mirror_chess_add_up),
        cmocka_unit_test(any_memory_gives_the_same_census),
        cmocka_unit_test(the_reference_keeps_within_its_memory_too),
        cmocka_unit_test(a_census_goes_on_where_lines_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
