/* The short keys, the slices and the division of memory. The portable kernel has full keys only, so
 * it is the twin of the others here, and the reference kernel is its own. */
#include "mirror_testing.h"

#include "games/chess/mirror/rules/short_key.h"

/* The kernels are some six times slower under the sanitizers. */
#ifdef __SANITIZE_ADDRESS__
enum { DEPTH = 7, CASES = 15 };
#else
enum { DEPTH = 8, CASES = 60 };
#endif

static void a_short_key_keeps_all_of_an_ordinary_position(void **state)
{
    (void)state;
    Random random = {1};
    long ordinary = 0;
    for (long i = 0; i < 20000 * testing_effort(); i++) {
        Position position =
            i % 8 ? random_symmetric_position(&random) : random_game_position(&random);
        MirrorKey key = key_from_position(&position);
        assert_true(key_is_valid(key));
        if (!key_is_ordinary(key))
            continue;
        ShortKey short_key = key_shorten(key);
        MirrorKey others = key_of_pawns_and_king(position.pieces[PAWN] & position.colours[WHITE],
                                                 (Square)key_byte(short_key, KING_BYTE));
        assert_true(key_equal(key, short_key_pieces(short_key) | others));
        ordinary++;
    }
    assert_true(ordinary > 2000);
}

static void a_key_with_a_king_in_check_is_not_valid(void **state)
{
    (void)state;
    MirrorKey king = key_tables.of_man[KING][E1];
    assert_true(key_is_valid(king | key_tables.of_man[BISHOP][A1]));
    assert_false(key_is_valid(king | key_tables.of_man[BISHOP][A1 + 24]));
    assert_false(key_is_valid(king | key_tables.of_man[PAWN][A1]));
    assert_false(key_is_valid(key_tables.of_man[BISHOP][A1]));
}

static Counts count_in(MirrorKernel kernel, const Position *root, int depth, int split,
                       size_t memory)
{
    Counts counts = {0};
    MirrorSearch search = search_into(&counts, root, depth);
    search.split = split;
    search_in(kernel, 1, memory, &search);
    return counts;
}

/* The least memory cannot hold these levels. The first is then halved on its pawns, the second on
 * its pieces and made in passes, and the third, whose weights need full keys, is counted in parts.
 */
static void any_memory_gives_the_same_counts(void **state)
{
    (void)state;
    const struct {
        const char *fen;
        int depth;
    } cases[] = {{FEN_START, DEPTH},
                 {"1nb1k2r/8/8/8/8/8/8/1NB1K2R w - -", DEPTH},
                 {"r3k2r/8/8/8/8/8/8/R3K2R w - -", 27}};
    Random random = {2};
    MirrorKernel kernel = mirror_fastest_kernel();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Position root = position_from(cases[i].fen);
        int depth = cases[i].depth;
        Counts wanted = count_in(kernel, &root, depth, 0, 128 << 20);
        for (long round = 0; round < testing_effort(); round++) {
            size_t spare = round ? random_below(&random, (size_t)1 << (20 + round % 6)) : 0;
            Counts found = count_in(kernel, &root, depth, 0, mirror_least_memory(depth) + spare);
            assert_memory_equal(&found, &wanted, sizeof found);
        }
    }
}

/* With the split at the very end, every level is stored or merged, and none is left to the circuit.
 * So this tries the ways in which pawns change on many positions, and in too little memory. */
static void random_levels_are_alike_by_short_and_by_full_keys(void **state)
{
    (void)state;
    Random random = {3};
    for (long i = 0; i < CASES * testing_effort(); i++) {
        Position root = i % 3 ? random_game_position(&random) : random_screened_position(&random);
        int depth = i % 3 ? 4 : 3;
        Counts wanted = count_in(MIRROR_PORTABLE, &root, depth, depth, 64 << 20);
        for (int n = 1; n <= depth; n++)
            assert_true(wanted.lines[n] == wanted.plays[n] - wanted.mates[n]);
        MirrorKernel kernel = (MirrorKernel)random_below(&random, MIRROR_MIXED);
        Counts found = count_in(can_run(kernel) ? kernel : mirror_fastest_kernel(), &root, depth,
                                depth, mirror_least_memory(depth));
        assert_memory_equal(&found, &wanted, sizeof found);
    }
}

/* After Qxe2, the queen may not take on a6. */
static void a_piece_that_its_own_reflection_pins_takes_no_pawn(void **state)
{
    (void)state;
    Position root = position_from("r1bqkbnr/1pppNppp/p7/8/8/P7/1PPPnPPP/R1BQKBNR w KQkq -");
    Counts wanted = count_in(MIRROR_REFERENCE, &root, 2, 2, 64 << 20);
    Counts found = count_in(mirror_fastest_kernel(), &root, 2, 2, 64 << 20);
    assert_memory_equal(&found, &wanted, sizeof found);
}

static void the_least_memory_serves_any_depth_and_split(void **state)
{
    (void)state;
    Position root = position_from("4k3/8/8/8/8/8/8/4K3 w - -");
    MirrorKernel kernel = mirror_fastest_kernel();
    for (int depth = 1; depth <= 45; depth++) {
        Counts wanted = count_with(MIRROR_REFERENCE, &root, depth, true);
        Counts found = count_in(kernel, &root, depth, depth, mirror_least_memory(depth));
        expect_counts(&found, &wanted, depth, kernel, &root);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_key_keeps_all_of_an_ordinary_position),
        cmocka_unit_test(a_key_with_a_king_in_check_is_not_valid),
        cmocka_unit_test(any_memory_gives_the_same_counts),
        cmocka_unit_test(random_levels_are_alike_by_short_and_by_full_keys),
        cmocka_unit_test(a_piece_that_its_own_reflection_pins_takes_no_pawn),
        cmocka_unit_test(the_least_memory_serves_any_depth_and_split),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
