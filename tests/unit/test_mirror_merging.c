/* The bins, the table and the division of memory, which all the fast mirror kernels share. */
#include "mirror_testing.h"

#include "games/chess/mirror/digits.h"

static Error error;

/* With runs of zeros and of ones, as carries need. */
static Count random_weight(Random *random)
{
    Count weight = (Count)random_next(random) << 64 | random_next(random);
    Count run = (((Count)1 << random_below(random, 100)) - 1) << random_below(random, 100);
    return (random_below(random, 2) ? weight | run : weight & ~run) >> random_below(random, 128);
}

static void adding_digit_by_digit_is_plain_addition(void **state)
{
    (void)state;
    Random random = {1};
    long overflows = 0;
    for (long i = 0; i < 200000 * testing_effort(); i++) {
        Count sum = random_weight(&random), term = random_weight(&random), wanted = sum;
        bool overflowed = false, fits = count_add(&wanted, term);
        int digits = 0;
        for (; term; digits++)
            add_digit(&sum, pop_digit(&term), &overflowed);
        assert_true(digits <= MOST_DIGITS && overflowed == !fits && sum == wanted);
        overflows += overflowed;
    }
    assert_true(overflows > 0);
}

/* The memory is just as large as the search is told, so that the sanitizer sees any overrun. */
static Counts count_in(MirrorKernel kernel, const Position *root, int depth, size_t size)
{
    Counts counts = {0};
    MirrorSearch search = search_into(&counts, root, depth);
    assert_int_equal(posix_memalign(&search.memory, 64, size), 0);
    memset(search.memory, 0xa5, size);
    search.memory_size = size;
    assert_true(mirror_count(kernel, search, counts.plays, counts.mates, &error));
    free(search.memory);
    return counts;
}

/* The least memory cannot hold these levels, and the most holds their arrivals unmerged. The last
 * position has weights of several digits. */
static void any_memory_gives_the_same_counts(void **state)
{
    (void)state;
    const struct {
        const char *fen;
        int depth;
    } cases[] = {{FEN_START, 7},
                 {"1nb1k2r/8/8/8/8/8/8/1NB1K2R w - -", 8},
                 {"r3k2r/8/8/8/8/8/8/R3K2R w - -", 27}};
    Random random = {2};
    MirrorKernel kernel = mirror_fastest_kernel();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Position root = position_from(cases[i].fen);
        int depth = cases[i].depth;
        Counts wanted = count_in(kernel, &root, depth, 128 << 20);
        for (long round = 0; round < 2 * testing_effort(); round++) {
            size_t spare = round ? random_below(&random, (size_t)1 << (20 + round % 6)) : 0;
            Counts found = count_in(kernel, &root, depth, mirror_least_memory(depth) + spare);
            expect_counts(&found, &wanted, depth, kernel, &root);
        }
    }
}

/* A late split leaves the fewest spare shares of the least memory. */
static void the_least_memory_serves_any_depth_and_split(void **state)
{
    (void)state;
    Position root = position_from("4k3/8/8/8/8/8/8/4K3 w - -");
    for (int depth = 1; depth <= 45; depth++) {
        Counts wanted = count_with(MIRROR_REFERENCE, &root, depth, true), found = {0};
        MirrorSearch search = search_into(&found, &root, depth);
        search.split = depth;
        assert_int_equal(posix_memalign(&search.memory, 64, search.memory_size), 0);
        assert_true(mirror_search(mirror_fastest_kernel(), &search, &error));
        free(search.memory);
        expect_counts(&found, &wanted, depth, mirror_fastest_kernel(), &root);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(adding_digit_by_digit_is_plain_addition),
        cmocka_unit_test(any_memory_gives_the_same_counts),
        cmocka_unit_test(the_least_memory_serves_any_depth_and_split),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
