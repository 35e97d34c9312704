/* The sums of a search, and counting the last move one position at a time. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_RULES_TALLY_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_RULES_TALLY_H

#include "base/count.h"
#include "games/chess/mirror/rules/children.h"

/* Where the plays of one move of the game are added up. */
typedef struct {
    Count *plays, *mates;
    bool *overflowed;
} Tally;

ALWAYS_INLINE void add_weighted(Count *sum, Count weight, uint64_t number, bool *overflowed)
{
    if (weight >> 64)
        *overflowed |= !count_add_product(sum, weight, number);
    else
        *overflowed |= !count_add(sum, (Count)(uint64_t)weight * number);
}

ALWAYS_INLINE void tally_add(Tally tally, Count weight, uint64_t mirrored, uint64_t mates)
{
    add_weighted(tally.plays, weight, mirrored + mates, tally.overflowed);
    if (mates)
        add_weighted(tally.mates, weight, mates, tally.overflowed);
}

static void tally_position(Tally tally, MirrorKey key, Count weight)
{
    Symmetric position = key_decode(key);
    Plays plays;
    find_plays(&position, &plays);
    tally_add(tally, weight, mirrored_count(&plays), plays.mates);
}

/* Adds the plays of each child of a settled key; returns the number of children. */
static size_t tally_children(Tally tally, MirrorKey key, const Plays *plays, Count weight)
{
    MirrorKey children[MOST_CHILDREN];
    size_t count = write_children(key, plays, children);
    for (size_t i = 0; i < count; i++)
        tally_position(tally, children[i], weight);
    return count;
}

#endif
