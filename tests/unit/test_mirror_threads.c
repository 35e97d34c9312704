/* Many more threads than cores on one search. This also runs under ThreadSanitizer. */
#include "mirror_testing.h"

#include <pthread.h>
#include <unistd.h>

static Error error;

static Counts count_on(MirrorKernel kernel, int threads, size_t memory, int depth, int split,
                       PositionClass class)
{
    Counts counts = {0};
    Position root = position_from(FEN_START);
    MirrorSearch search = search_into(&counts, &root, depth);
    search.split = split;
    search.class = class;
    search_in(kernel, threads, memory, &search);
    return counts;
}

static void any_number_of_threads_gives_the_same_counts(void **state)
{
    (void)state;
    const PositionClass classes[] = {EVERY_POSITION, {0x1802, 0x0802, 1, 2, true}};
    const MirrorKernel kernels[] = {MIRROR_PORTABLE, mirror_fastest_kernel()};
    for (size_t i = 0; i < 2; i++) {
        Counts wanted = count_on(MIRROR_PORTABLE, 1, 64 << 20, 6, 4, classes[i]);
        assert_true(wanted.plays[6] > 0);
        for (int threads = 2; threads <= 128; threads *= 8) {
            Counts found = count_on(kernels[i], threads, (size_t)threads << 24, 6, 4, classes[i]);
            assert_memory_equal(&found, &wanted, sizeof found);
        }
    }
}

/* The threads run out of new pages, borrow each other's, and have slices tried again. */
static void threads_share_a_small_memory(void **state)
{
    (void)state;
    Counts found = count_on(MIRROR_PORTABLE, 3, 22 << 20, 6, 6, EVERY_POSITION);
    assert_true(found.plays[6] == 215666696); /* OEIS A136257 */
    assert_true(found.lines[6] == found.plays[6] - found.mates[6]);
}

typedef struct {
    StopFlag stop;
    Fraction done;
} Watch;

static void *stop_once_it_moves(void *context)
{
    Watch *watch = context;
    while (fraction_get(&watch->done) == 0)
        usleep(1000);
    watch->stop = true;
    return NULL;
}

static void a_long_search_shows_progress_stops_and_leaves_a_sound_searcher(void **state)
{
    (void)state;
    Position root = position_from(FEN_START);
    MirrorSearcher *searcher =
        mirror_searcher_new(mirror_fastest_kernel(), 13, 16, 1 << 28, &error);
    Counts counts = {0};
    Watch watch = {false, 0};
    MirrorSearch search = search_into(&counts, &root, 13);
    search.stop = &watch.stop;
    search.done = &watch.done;
    pthread_t watcher;
    assert_int_equal(pthread_create(&watcher, NULL, stop_once_it_moves, &watch), 0);
    assert_false(mirror_search(searcher, &search, &error));
    pthread_join(watcher, NULL);
    assert_int_equal(error.status, STATUS_STOPPED);

    search = search_into(&counts, &root, 5);
    assert_true(mirror_count(searcher, search, counts.plays, counts.mates, &error));
    assert_true(counts.plays[5] == 7456194 && counts.mates[5] == 212);
    mirror_searcher_free(searcher);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_threads_gives_the_same_counts),
        cmocka_unit_test(threads_share_a_small_memory),
        cmocka_unit_test(a_long_search_shows_progress_stops_and_leaves_a_sound_searcher),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
