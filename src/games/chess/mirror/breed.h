/* Visiting the positions above the deepest level: counting the plays of those that the class owns,
 * and finding the children through which a line can still reach the class. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_BREED_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_BREED_H

#include "games/chess/mirror/pruning.h"
#include "games/chess/mirror/searcher.h"

/* Visits a position that is not on the deepest level, and adds its children to the brood. */
ALWAYS_INLINE void visit_inner(Searcher *searcher, int moves, Brood *brood, const Entry *entry,
                               MirrorKey settled, Plays *plays)
{
    const MirrorSearch *search = searcher->search;
    if (moves >= search->split || class_holds_key(&search->class, &entry->key)) {
        add_weighted(&search->lines[moves], entry->weight, 1, &searcher->overflowed);
        tally_add(tally_of_move(searcher, moves + 1), entry->weight, mirrored_count(plays),
                  plays->mates);
    }
    if (moves < search->split)
        keep_likely_plays(search, moves, &entry->key, plays);
    brood_extend(brood, write_children(settled, plays, brood->keys + brood->count), entry->weight);
}

static __attribute__((noinline)) void visit_inner_unsketched(Searcher *searcher, int moves,
                                                             Brood *brood, const Entry *entry)
{
    Symmetric position = key_decode(entry->key);
    Plays plays;
    find_plays(&position, &plays);
    visit_inner(searcher, moves, brood, entry, key_settled(entry->key), &plays);
}

/* Most ancestors have no move to spare, and only pawns to move off their home squares. Where those
 * pawns can neither capture nor be captured, their pushes are all the children that are wanted.
 * A position with a wrong square on rank 1 besides cannot reach the class, and whatever is written
 * for it is sifted out. */
ALWAYS_INLINE bool only_pushes(const MirrorSearch *search, int moves, Brood *brood,
                               const Entry *entry, const Sketches *sketches, size_t i)
{
    Bitboard pawns = wrong_squares(&search->class, &entry->key) & RANK(2), pushes = 0;
    if (moves >= search->split || popcount(pawns) != search->split - moves ||
        !sketched_pushes(sketches, i, pawns, &pushes))
        return false;
    MirrorKey *children = brood->keys + brood->count;
    MirrorKey *end = write_pawns(entry->key, PUSH, pushes & RANK(3), 2, children);
    end = write_pawns(entry->key, DOUBLE_PUSH, pushes & RANK(4), 2, end);
    brood_extend(brood, (size_t)(end - children), entry->weight);
    return true;
}

/* Visits a batch from position i on, until the brood is full, and keeps the wanted children.
 * Returns the next position. */
static __attribute__((noinline)) size_t breed(Searcher *searcher, int moves, Brood *brood,
                                              const Batch *batch, Sketches *sketches, size_t i)
{
    for (brood->count = 0; i < batch->count && brood->count < FULL_BROOD; i++) {
        const Entry *entry = batch_entry(batch, i);
        if (!sketch_next(sketches, batch, i)) {
            visit_inner_unsketched(searcher, moves, brood, entry);
        } else if (!only_pushes(searcher->search, moves, brood, entry, sketches, i)) {
            Plays plays;
            sketched_plays(sketches, batch, i, &plays);
            visit_inner(searcher, moves, brood, entry, entry->key, &plays);
        }
    }
    if (moves < searcher->search->split)
        brood_sift(brood, searcher->search->class, searcher->search->split - moves - 1);
    return i;
}

#endif
