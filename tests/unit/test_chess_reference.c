/* The literal counter of mirror chess, against counts that were found by other programs. */
#include "testing.h"

#include <stdio.h>
#include <string.h>

#include "games/chess/fen.h"
#include "games/chess/mirror_rules.h"
#include "games/chess/move_list.h"
#include "games/chess/reference.h"
#include "shared_file.h"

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

/* The number after ";D2" or ";M2". */
static unsigned long long operand(const char *line, char letter, int n)
{
    const char *field = strstr(line, (char[]){';', letter, (char)('0' + n), '\0'});
    return field ? strtoull(field + 3, NULL, 10) : ~0ULL;
}

static void each_rare_rule_gives_its_counts(void **state)
{
    (void)state;
    FILE *file = shared_open("mirror/positions.epd");
    int depth = testing_effort() > 1 ? 4 : 2, lines = 0;
    for (char line[1024]; fgets(line, sizeof line, file); lines++) {
        Position position;
        Count plays[5], mates[5];
        assert_true(fen_parse(line, &position, &error) && mirror_check_start(&position, &error));
        assert_true(reference_mirror(&position, depth, NULL, plays, mates, &error));
        for (int n = 1; n <= depth; n++)
            if (plays[n] != operand(line, 'D', n) || mates[n] != operand(line, 'M', n))
                fail_msg("move %d of %s", n, line);
    }
    assert_true(lines > 50);
    fclose(file);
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
        cmocka_unit_test(each_rare_rule_gives_its_counts),
        cmocka_unit_test(a_count_can_be_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
