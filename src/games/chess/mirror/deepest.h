/* Visiting the deepest level, from which the last two moves are counted without merging. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_DEEPEST_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_DEEPEST_H

#include "games/chess/mirror/searcher.h"

/* For positions that have two moves left, and that so many lines each reach. */
ALWAYS_INLINE void tally_deepest(Searcher *searcher, Count weight, uint64_t positions,
                                 uint64_t mirrored, uint64_t mates)
{
    Count *lines = &searcher->search->lines[searcher->deepest];
    add_weighted(&lines[0], weight, positions, &searcher->overflowed);
    add_weighted(&lines[1], weight, mirrored, &searcher->overflowed);
    tally_add(tally_of_move(searcher, searcher->deepest + 1), weight, mirrored, mates);
}

static __attribute__((noinline)) void visit_deepest_unsketched(Searcher *searcher,
                                                               const Entry *entry)
{
    Symmetric position = key_decode(entry->key);
    Plays plays;
    find_plays(&position, &plays);
    size_t mirrored = last_move_add_children(&searcher->last_move, key_settled(entry->key), &plays,
                                             entry->weight);
    tally_deepest(searcher, entry->weight, 1, mirrored, plays.mates);
}

/* Counts the two moves that are left from a batch. Positions that have sketches have settled keys,
 * ordinary men, no mates, and weights of 32 bits, so their sums fit 64. */
static __attribute__((noinline)) void visit_deepest(Searcher *searcher, const Batch *batch,
                                                    Sketches *sketches)
{
    uint64_t lines = 0, mirrored = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const Entry *entry = batch_entry(batch, i);
        if (!sketch_next(sketches, batch, i)) {
            visit_deepest_unsketched(searcher, entry);
            continue;
        }
        Plays plays;
        sketched_plays(sketches, batch, i, &plays);
        uint32_t weight = (uint32_t)entry->weight;
        lines += weight;
        mirrored += (uint64_t)weight *
                    last_move_add_ordinary(&searcher->last_move, entry->key, &plays, weight);
    }
    tally_deepest(searcher, 1, lines, mirrored, 0);
}

/* For a split so late that the deepest level has at most one move left. */
static bool visit_late_level(Searcher *searcher, const Entry *entries, size_t count)
{
    const MirrorSearch *search = searcher->search;
    for (size_t i = 0; i < count; i++) {
        add_weighted(&search->lines[searcher->deepest], entries[i].weight, 1,
                     &searcher->overflowed);
        if (searcher->deepest < search->depth)
            last_move_add(&searcher->last_move, entries[i].key, entries[i].weight);
        if (!may_go_on(searcher))
            return false;
    }
    return true;
}

#endif
