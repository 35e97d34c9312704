/* The calls of include/gamecensus/chess.h. */
#include "testing.h"

#include <string.h>

#include "gamecensus/chess.h"

static void perft_counts_with_and_without_memory(void **state)
{
    (void)state;
    char nodes[GAMECENSUS_COUNT_SIZE];
    assert_int_equal(gamecensus_perft("startpos", 0, 0, nodes, NULL, 0), 0);
    assert_string_equal(nodes, "1");
    for (size_t memory = 0; memory <= 1 << 20; memory += 1 << 20) {
        assert_int_equal(gamecensus_perft("startpos", 5, memory, nodes, NULL, 0), 0);
        assert_string_equal(nodes, "4865609");
    }
}

static void perft_says_why_it_fails(void **state)
{
    (void)state;
    char nodes[GAMECENSUS_COUNT_SIZE], message[100];
    assert_int_equal(gamecensus_perft("8/8/8/8/8/8/8/8 w - -", 1, 0, nodes, message, 100), 2);
    assert_string_equal(message, "White has no king");
    assert_int_equal(gamecensus_perft(NULL, 1, 0, nodes, NULL, 0), 2);
    assert_int_equal(gamecensus_perft("startpos", 61, 0, nodes, message, 6), 2);
    assert_string_equal(message, "depth");
}

static void mirror_counts_with_and_without_memory(void **state)
{
    (void)state;
    char plays[GAMECENSUS_COUNT_SIZE], mates[GAMECENSUS_COUNT_SIZE];
    for (size_t memory = 0; memory <= 1 << 24; memory += 1 << 24) {
        assert_int_equal(gamecensus_mirror("startpos", 5, memory, plays, mates, NULL, 0), 0);
        assert_string_equal(plays, "7456194");
        assert_string_equal(mates, "212");
    }
}

static void mirror_says_why_it_fails(void **state)
{
    (void)state;
    char plays[GAMECENSUS_COUNT_SIZE], mates[GAMECENSUS_COUNT_SIZE], message[100];
    const char *uneven = "4k3/8/8/8/8/8/8/3K4 w - -";
    assert_int_equal(gamecensus_mirror(uneven, 1, 0, plays, mates, message, 100), 2);
    assert_non_null(strstr(message, "not symmetric"));
}

/* test_public_allocation.c has the system refuse what they do need. */
static void a_small_count_takes_little_of_the_memory_that_it_may(void **state)
{
    (void)state;
    char count[GAMECENSUS_COUNT_SIZE], mates[GAMECENSUS_COUNT_SIZE];
    assert_int_equal(gamecensus_perft("startpos", 3, SIZE_MAX, count, NULL, 0), 0);
    assert_string_equal(count, "8902");
    assert_int_equal(gamecensus_mirror("startpos", 4, SIZE_MAX, count, mates, NULL, 0), 0);
    assert_string_equal(count, "270726");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perft_counts_with_and_without_memory),
        cmocka_unit_test(perft_says_why_it_fails),
        cmocka_unit_test(mirror_counts_with_and_without_memory),
        cmocka_unit_test(mirror_says_why_it_fails),
        cmocka_unit_test(a_small_count_takes_little_of_the_memory_that_it_may),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
