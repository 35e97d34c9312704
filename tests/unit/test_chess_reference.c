/* The literal counter of mirror chess, against counts that were found by other programs. */
#include "testing.h"

#include "games/chess/fen.h"
#include "games/chess/move_list.h"
#include "games/chess/reference.h"

static Error error;

static void depth_counts_from_after_the_moves(void **state)
{
    (void)state;
    Position position;
    assert_true(fen_parse(FEN_START, &position, &error));
    free(move_list_play_mirror("e4 Nf3", &position, &error));
    Count plays[5], mates[5];
    assert_true(reference_mirror(&position, 4, NULL, plays, mates, &error));
    assert_int_equal(plays[4], 712488);
}

static void a_count_can_be_stopped(void **state)
{
    (void)state;
    StopFlag stop = true;
    Position position;
    Count plays[21], mates[21];
    assert_true(fen_parse(FEN_START, &position, &error));
    assert_false(reference_mirror(&position, 20, &stop, plays, mates, &error));
    assert_int_equal(error.status, STATUS_STOPPED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth_counts_from_after_the_moves),
        cmocka_unit_test(a_count_can_be_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
