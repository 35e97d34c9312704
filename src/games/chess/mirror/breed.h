/* Visiting the positions above the deepest level: counting the plays of those that the class owns,
 * and finding the children through which a line can still reach the class. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_BREED_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_BREED_H

#include "games/chess/mirror/brood.h"
#include "games/chess/mirror/searcher.h"

ALWAYS_INLINE bool class_holds_key(const PositionClass *class, const MirrorKey *key)
{
    return (planes_home_set(planes_of(key)) & class->watched) == class->home &&
           (class->buckets == 1 || class_bucket_holds(class, key_occupied(*key)));
}

/* Writes the children through which a line can be in the class at the split, among others. */
ALWAYS_INLINE size_t likely_children(const MirrorSearch *search, int moves, const MirrorKey *key,
                                     const Symmetric *position, Plays *plays, MirrorKey *children)
{
    const PositionClass *class = &search->class;
    if (moves < search->split) {
        /* No pawn comes back, and with no move to spare each one must put a home square right. */
        Bitboard wrong = (planes_home_set(planes_of(key)) ^ class->home) & class->watched;
        bool pressed = planes_distance(class, planes_of(key)) == search->split - moves;
        keep_plays(position, plays, pressed ? wrong : ~0ULL, class->home & RANK(2));
    }
    return write_children(*key, position, plays, children);
}

/* Visits a position that is not on the deepest level, and adds its children to the brood. */
ALWAYS_INLINE void visit_inner(Searcher *searcher, int moves, Brood *brood, const Entry *entry,
                               const Symmetric *position, Plays *plays)
{
    const MirrorSearch *search = searcher->search;
    if (moves >= search->split || class_holds_key(&search->class, &entry->key)) {
        add_weighted(&search->lines[moves], entry->weight, 1, &searcher->overflowed);
        tally_add(tally_of_move(searcher, moves + 1), entry->weight, mirrored_count(plays),
                  plays->mates);
    }
    MirrorKey *children = brood->keys + brood->count;
    brood_extend(brood, likely_children(search, moves, &entry->key, position, plays, children),
                 entry->weight);
}

static __attribute__((noinline)) void visit_inner_unsketched(Searcher *searcher, int moves,
                                                             Brood *brood, const Entry *entry)
{
    Symmetric position = key_decode(entry->key);
    Plays plays;
    find_plays(&position, &plays);
    visit_inner(searcher, moves, brood, entry, &position, &plays);
}

/* Most ancestors have no move to spare, and only pawns to move off their home squares. Where those
 * pawns can neither capture nor be captured, their pushes are all the children that are wanted.
 * A position with a wrong square on rank 1 besides cannot reach the class, and whatever is written
 * for it is sifted out. */
ALWAYS_INLINE bool only_pushes(const MirrorSearch *search, int moves, Brood *brood,
                               const Entry *entry, const Sketch *sketch, const Symmetric *position)
{
    const MirrorKey *key = &entry->key;
    Bitboard wrong = (planes_home_set(planes_of(key)) ^ search->class.home) & search->class.watched;
    Bitboard pushes = 0;
    if (moves >= search->split || popcount(wrong & RANK(2)) != search->split - moves ||
        !sketch_pushes(sketch, position, wrong, &pushes))
        return false;
    MirrorKey *children = brood->keys + brood->count;

    MirrorKey *end = write_pawns(*key, PUSH, pushes & RANK(3), 2, children);
    end = write_pawns(*key, DOUBLE_PUSH, pushes & RANK(4), 2, end);
    brood_extend(brood, (size_t)(end - children), entry->weight);
    return true;
}

/* Visits positions until the brood is full, and keeps the wanted children. Returns how many. */
static __attribute__((noinline)) size_t breed(Searcher *searcher, int moves, Brood *brood,
                                              const Entry *entries, const Sketch *sketches,
                                              size_t count)
{
    size_t i = 0;
    for (brood->count = 0; i < count && brood->count < FULL_BROOD; i++) {
        Symmetric position = key_decode(entries[i].key);
        Plays plays;
        if (only_pushes(searcher->search, moves, brood, &entries[i], &sketches[i], &position))
            continue;
        if (sketch_complete(&sketches[i], &position, &plays))
            visit_inner(searcher, moves, brood, &entries[i], &position, &plays);
        else
            visit_inner_unsketched(searcher, moves, brood, &entries[i]);
    }
    if (moves < searcher->search->split)
        brood_sift(brood, searcher->search->class, searcher->search->split - moves - 1);
    return i;
}

#endif
