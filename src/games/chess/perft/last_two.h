/* Counting the last two moves, where nearly all the work of perft is.
 *
 * Counting one position at a time loses much of it to mispredicted branches. So the last move is
 * never made, but counted in vector lanes (rules.h), and the move before it is made only if it
 * could change that count (quiet.h). */
#ifndef GAMECENSUS_GAMES_CHESS_PERFT_LAST_TWO_H
#define GAMECENSUS_GAMES_CHESS_PERFT_LAST_TWO_H

#include <assert.h>
#include <string.h>

#include "games/chess/perft/children.h"
#include "games/chess/perft/kernel.h"

/* One parent's leaves in a batch: the board after a pass, then its children. */
typedef struct {
    size_t first, end;
    int quiet;
} Family;

static void count_leaves(Leaves *leaves, size_t count)
{
    for (size_t i = 0; i < count; i += LANE_COUNT) {
        Men men = men_of(&leaves->boards[i]);
        Lanes counted = count_moves(&men);
        memcpy(&leaves->moves[i], &counted, sizeof counted);
    }
    uint32_t total = 0;
    for (size_t i = 0; i < count; i++) {
        if (board_en_passant(&leaves->boards[i]))
            total += popcount(board_en_passant_takers(&leaves->boards[i]));
        total += leaves->moves[i];
        leaves->totals[i + 1] = total;
    }
}

static void count_families(Leaves *leaves, const Family families[], size_t count, Count counts[])
{
    const uint32_t *totals = leaves->totals;
    count_leaves(leaves, families[count - 1].end);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *pass = &totals[families[i].first];
        counts[i] = families[i].quiet * (pass[1] - pass[0]) + totals[families[i].end] - pass[1];
    }
}

/* Counts the lines of two moves from each board. Their leaves share vectors. */
static void count_last_two(Leaves *batch, const PerftBoard boards[], size_t count, Count counts[])
{
    Survey survey;
    Family families[LEAF_BATCH];
    size_t waiting = 0;
    PerftBoard *leaves = batch->boards, *end = leaves;
    for (size_t i = 0; i < count; i++) {
        assert(board_is_valid(&boards[i]));
        if (i % LANE_COUNT == 0)
            survey_boards(&boards[i], true, &survey);
        Family *family = &families[waiting++];
        family->first = end - leaves;
        *end = board_turned(&boards[i]);
        end = write_children(&boards[i], &survey, i % LANE_COUNT, end + 1, &family->quiet);
        family->end = end - leaves;
        if (family->end >= LEAF_BATCH || i + 1 == count) {
            count_families(batch, families, waiting, &counts[i + 1 - waiting]);
            waiting = 0;
            end = leaves;
        }
    }
}

#endif
