/* The perft kernels, against the literal rules and the published suites. */
#include "testing.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/cpu.h"
#include "games/chess/fen.h"
#include "games/chess/perft/cache.h"
#include "games/chess/perft/perft.h"
#include "games/chess/reference.h"
#include "random_position.h"

#define KIWIPETE "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -"
#define BARE_KINGS "4k3/8/8/8/8/8/8/4K3 w - -"

typedef Count Nodes[PERFT_MAX_DEPTH + 1];

static Error error;

static Position parsed(const char *fen)
{
    Position position;
    if (!fen_parse(fen, &position, &error))
        fail_msg("%s: %s", fen, error.message);
    return position;
}

static void expect_equal(const Position *position, int depth, Count found, Count wanted)
{
    char fen[FEN_TEXT_SIZE], a[COUNT_TEXT_SIZE], b[COUNT_TEXT_SIZE];
    if (found != wanted)
        fail_msg("%s, depth %d: %s, not %s", fen_format(position, fen), depth,
                 count_format(found, a), count_format(wanted, b));
}

static void expect_nodes(Perft *perft, PerftKernel kernel, const Position *position, int depth,
                         const Count wanted[])
{
    Nodes nodes;
    assert_true(perft_count(perft, kernel, position, depth, NULL, nodes, &error));
    for (int n = 0; n <= depth; n++)
        expect_equal(position, n, nodes[n], wanted[n]);
}

/* On every kernel that this CPU has. */
static void expect_literal(Perft *perft, const Position *position, int depth)
{
    Nodes wanted;
    assert_true(reference_perft(position, depth, NULL, wanted, &error));
    for (PerftKernel kernel = perft_fastest_kernel(); kernel <= PERFT_PORTABLE; kernel++)
        expect_nodes(perft, kernel, position, depth, wanted);
}

/* Depth 2 tries the quiet moves, and depth 3 the children that are made in full. */
static void kernels_agree_on_random_positions(void **state)
{
    (void)state;
    Random random = {2};
    Perft *perft = perft_new(0, &error);
    for (long i = 0; i < 8000 * testing_effort(); i++) {
        Position position = random_position(&random);
        expect_literal(perft, &position, i % 40 ? 2 : 3);
    }
    perft_free(perft);
}

static void kernels_agree_on_chess960(void **state)
{
    (void)state;
    Random random = {960};
    Perft *perft = perft_new(0, &error);
    for (long i = 0; i < 2000 * testing_effort(); i++) {
        Position position = random_chess960_position(&random);
        expect_literal(perft, &position, i % 100 ? 2 : 3);
    }
    perft_free(perft);
}

static void the_cache_changes_no_count(void **state)
{
    (void)state;
    static const uint64_t sizes[] = {1, 1000, 600000, 1 << 24};
    Random random = {3};
    Perft *plain = perft_new(0, &error);
    for (size_t size = 0; size < LENGTH_OF(sizes); size++) {
        Perft *cached = perft_new(sizes[size], &error);
        for (long i = 0; i < 10 * testing_effort(); i++) {
            Position position = random_position(&random);
            Nodes wanted;
            assert_true(
                perft_count(plain, perft_fastest_kernel(), &position, 5, NULL, wanted, &error));
            expect_nodes(cached, perft_fastest_kernel(), &position, 5, wanted);
        }
        perft_free(cached);
    }
    perft_free(plain);
}

/* Each move here looks quiet, and is not. */
static void distant_moves_change_the_replies(void **state)
{
    (void)state;
    static const char *const fens[] = {
        "4k3/8/8/8/4N3/4n3/8/K3R3 w - -", /* the knight uncovers a pin */
        "4k3/8/8/8/8/2N1n3/8/K3R3 w - -", /* and ends one */
        "r3k3/8/8/8/3N4/8/8/K1R5 w q -",  /* Nc2 lets Black castle */
        "r3k3/8/8/1R6/8/8/8/7K w q -",    /* Rb8 stands in the way */
        "7k/8/8/8/1p6/8/2P5/K7 w - -",    /* c4 offers en passant */
        "8/8/8/8/k2p3R/8/2P5/7K w - -",   /* which a pin through both pawns forbids */
    };
    Perft *perft = perft_new(0, &error);
    for (size_t i = 0; i < LENGTH_OF(fens); i++) {
        Position position = parsed(fens[i]);
        expect_literal(perft, &position, 3);
    }
    perft_free(perft);
}

static void the_cache_tells_boards_and_depths_apart(void **state)
{
    (void)state;
    Cache cache;
    assert_true(cache_open(&cache, 1)); /* one bucket, so that every hash collides */
    Position position = parsed(KIWIPETE);
    PerftBoard board = board_from_position(&position);
    Count large = ((Count)1 << 120) - 1, count;
    cache_store(&cache, &board, 7, large);
    assert_true(cache_find(&cache, &board, 7, &count) && count == large);
    assert_false(cache_find(&cache, &board, 6, &count));
    position.castling &= ~bit(0);
    PerftBoard other = board_from_position(&position);
    assert_false(cache_find(&cache, &other, 7, &count));
    cache_store(&cache, &other, 7, large + 1);
    assert_false(cache_find(&cache, &other, 7, &count));
    cache_close(&cache);
}

/* Counts the lines of two bare kings by the number that reach each pair of squares. */
static bool advance_kings(Count lines[64][64], Count *total)
{
    static Count next[64][64];
    memset(next, 0, sizeof next);
    *total = 0;
    for (Square mover = 0; mover < 64; mover++)
        for (Square other = 0; other < 64; other++)
            for (Bitboard to = king_attacks(mover) & ~king_attacks(other); to;) {
                next[other][pop_square(&to)] += lines[mover][other];
                if (!count_add(total, lines[mover][other]))
                    return false;
            }
    memcpy(lines, next, sizeof next);
    return true;
}

static void counts_are_exact_to_128_bits_and_then_refused(void **state)
{
    (void)state;
    static Count lines[64][64] = {[4][60] = 1};
    Nodes wanted = {1}, nodes;
    int depth = 0;
    while (advance_kings(lines, &wanted[depth + 1]))
        depth++;
    assert_true(wanted[depth] >> 124);
    Position position = parsed(BARE_KINGS);
    Perft *perft = perft_new(1 << 26, &error);
    expect_nodes(perft, perft_fastest_kernel(), &position, depth, wanted);
    assert_false(perft_count(perft, PERFT_PORTABLE, &position, depth + 1, NULL, nodes, &error));
    assert_int_equal(error.status, STATUS_FAILED);
    assert_non_null(strstr(error.message, "128 bits"));
    perft_free(perft);
}

static void a_search_can_be_stopped(void **state)
{
    (void)state;
    StopFlag stop = true;
    Position position = parsed(KIWIPETE);
    Nodes nodes;
    Perft *perft = perft_new(1 << 20, &error);
    assert_false(perft_count(perft, PERFT_PORTABLE, &position, 20, &stop, nodes, &error));
    assert_int_equal(error.status, STATUS_STOPPED);
    assert_false(reference_perft(&position, 20, &stop, nodes, &error));
    assert_int_equal(error.status, STATUS_STOPPED);
    expect_literal(perft, &position, 3);
    perft_free(perft);
}

/* Checks the counts of one line, "FEN ;D1 20 ;D2 400", up to `limit`. Returns their number. */
static int check_suite_line(Perft *perft, PerftKernel kernel, const char *line, double limit)
{
    Position position = parsed(line);
    int checked = 0;
    for (const char *field = strstr(line, ";D"); field; field = strstr(field + 1, ";D")) {
        char *rest;
        int depth = (int)strtol(field + 2, &rest, 10);
        if (strtod(rest, NULL) > limit)
            continue;
        Nodes nodes;
        assert_true(perft_count(perft, kernel, &position, depth, NULL, nodes, &error));
        expect_equal(&position, depth, nodes[depth], strtoull(rest, NULL, 10));
        checked++;
    }
    return checked;
}

/* The lines take the kernels from `first` to `last` in turn. Closes the file. */
static void check_suite(FILE *file, PerftKernel first, PerftKernel last, double limit)
{
    char line[1024];
    Perft *perft = perft_new(1 << 26, &error);
    int checked = 0;
    for (PerftKernel kernel = last; fgets(line, sizeof line, file);) {
        kernel = kernel == last ? first : kernel + 1;
        checked += check_suite_line(perft, kernel, line, limit);
    }
    print_message("%d counts\n", checked);
    assert_true(checked >= 20);
    perft_free(perft);
    fclose(file);
}

static void gives_published_counts(void **state)
{
    PerftKernel kernel = *(const PerftKernel *)*state;
    if (kernel < perft_fastest_kernel())
        testing_skip("this CPU lacks %s, so no test runs the perft or mirror kernels that need it",
                     kernel == PERFT_AVX512 ? "AVX-512" : "AVX2");
    FILE *file = fopen(TESTS_FOLDER "/published/perft.epd", "r");
    assert_non_null(file);
    check_suite(file, kernel, kernel, INFINITY);
}

static void passes_whole_suite(void **state)
{
    const char *folder = getenv("GAMECENSUS_SHARED");
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder ? folder : "../shared", (const char *)*state);
    FILE *file = fopen(path, "r");
    if (!file)
        testing_skip("the public suite %s is absent", path);
    check_suite(file, perft_fastest_kernel(), PERFT_PORTABLE, 2e6 * (double)testing_effort());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_agree_on_random_positions),
        cmocka_unit_test(kernels_agree_on_chess960),
        cmocka_unit_test(the_cache_changes_no_count),
        cmocka_unit_test(distant_moves_change_the_replies),
        cmocka_unit_test(the_cache_tells_boards_and_depths_apart),
        cmocka_unit_test(counts_are_exact_to_128_bits_and_then_refused),
        cmocka_unit_test(a_search_can_be_stopped),
        cmocka_unit_test_prestate(gives_published_counts, &(PerftKernel){PERFT_PORTABLE}),
        cmocka_unit_test_prestate(gives_published_counts, &(PerftKernel){PERFT_AVX2}),
        cmocka_unit_test_prestate(gives_published_counts, &(PerftKernel){PERFT_AVX512}),
        cmocka_unit_test_prestate(passes_whole_suite, "perft/standard6.epd"),
        cmocka_unit_test_prestate(passes_whole_suite, "perft/whittington.epd"),
        cmocka_unit_test_prestate(passes_whole_suite, "perft/mosca_enpassant.epd"),
        cmocka_unit_test_prestate(passes_whole_suite, "perft/mosca_double_check.epd"),
        cmocka_unit_test_prestate(passes_whole_suite, "perft/chess960.epd"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
