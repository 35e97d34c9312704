/* The perft kernel; each search_*.c compiles it for one instruction set.
 *
 * Nearly all the work is at the last two moves, and counting one position at a time loses much of
 * it to mispredicted branches. So the last move is never made, but counted in vector lanes
 * (rules.h), and the move before it is made only if it could change that count (quiet.h). Above
 * those, a depth-first search looks all the children of a position up in the cache together, so
 * that their waits for memory overlap. */
#ifndef GAMECENSUS_GAMES_CHESS_PERFT_SEARCH_H
#define GAMECENSUS_GAMES_CHESS_PERFT_SEARCH_H

#include <assert.h>
#include <string.h>

#include "games/chess/overflow.h"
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
static void count_last_two(Perft *perft, const PerftBoard boards[], size_t count, Count counts[])
{
    Survey survey;
    Family families[LEAF_BATCH];
    size_t waiting = 0;
    PerftBoard *leaves = perft->leaves.boards, *end = leaves;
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
            count_families(&perft->leaves, families, waiting, &counts[i + 1 - waiting]);
            waiting = 0;
            end = leaves;
        }
    }
}

static size_t list_children(const PerftBoard *board, PerftBoard children[])
{
    PerftBoard lanes[LANE_COUNT] = {*board};
    Survey survey;
    int quiet;
    survey_boards(lanes, false, &survey);
    return write_children(board, &survey, 0, children, &quiet) - children;
}

/* Adds the counts that the cache has to *nodes, and keeps only the other boards. */
static bool drop_known(const Cache *cache, PerftBoard boards[], size_t *count, int depth,
                       Count *nodes)
{
    for (size_t i = 0; i < *count; i++)
        cache_prefetch(cache, &boards[i], depth);
    size_t unknown = 0;
    bool fits = true;
    for (size_t i = 0; i < *count; i++) {
        Count known;
        bool found = cache_find(cache, &boards[i], depth, &known);
        fits &= count_add(nodes, known & -(Count)found);
        boards[unknown] = boards[i];
        unknown += !found;
    }
    *count = unknown;
    return fits;
}

static bool search(Perft *perft, const PerftBoard *board, int depth, Count *nodes);

static bool search_siblings(Perft *perft, Siblings *siblings, size_t count, int depth)
{
    if (depth == 2) {
        count_last_two(perft, siblings->boards, count, siblings->counts);
        return true;
    }
    for (size_t i = 0; i < count; i++)
        if (!stop_poll(perft->stop, perft->error) ||
            !search(perft, &siblings->boards[i], depth, &siblings->counts[i]))
            return false;
    return true;
}

static bool search(Perft *perft, const PerftBoard *board, int depth, Count *nodes)
{
    assert(board_is_valid(board));
    Siblings *siblings = &perft->siblings[depth];
    if (depth == 2) {
        siblings->boards[0] = *board;
        count_last_two(perft, siblings->boards, 1, nodes);
        return true;
    }
    size_t count = list_children(board, siblings->boards);
    *nodes = depth == 1 ? count : 0;
    if (depth == 1)
        return true;
    Cache *cache = perft->cache.buckets ? &perft->cache : NULL;
    bool fits = !cache || drop_known(cache, siblings->boards, &count, depth - 1, nodes);
    if (!search_siblings(perft, siblings, count, depth - 1))
        return false;
    for (size_t i = 0; i < count; i++) {
        fits &= count_add(nodes, siblings->counts[i]);
        if (cache)
            cache_store(cache, &siblings->boards[i], depth - 1, siblings->counts[i]);
    }
    return fits || overflow_report(perft->error);
}

#endif
