/* The depth-first perft kernel; each search_*.c compiles it for one instruction set.
 *
 * Above the last two moves, it looks all the children of a position up in the cache together, so
 * that their waits for memory overlap. */
#ifndef GAMECENSUS_GAMES_CHESS_PERFT_SEARCH_H
#define GAMECENSUS_GAMES_CHESS_PERFT_SEARCH_H

#include <assert.h>

#include "games/chess/overflow.h"
#include "games/chess/perft/last_two.h"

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
        count_last_two(&perft->leaves, siblings->boards, count, siblings->counts);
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
        count_last_two(&perft->leaves, siblings->boards, 1, nodes);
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
