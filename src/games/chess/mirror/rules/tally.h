/* The sums of a search. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_RULES_TALLY_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_RULES_TALLY_H

#include "base/count.h"
#include "games/chess/mirror/rules/branchless.h"

/* Over some positions after one number of moves: the lines that reach them, and those lines times
 * their plays and their mates. */
typedef struct {
    Count lines, plays, mates;
    bool overflowed;
} MoveTally;

ALWAYS_INLINE void add_weighted(Count *sum, Count weight, uint64_t number, bool *overflowed)
{
    if (weight >> 64)
        *overflowed |= !count_add_product(sum, weight, number);
    else
        *overflowed |= !count_add(sum, (Count)(uint64_t)weight * number);
}

ALWAYS_INLINE void tally_lines(MoveTally *tally, Count weight)
{
    tally->overflowed |= !count_add(&tally->lines, weight);
}

ALWAYS_INLINE void tally_plays(MoveTally *tally, Count weight, uint64_t mirrored, uint64_t mates)
{
    add_weighted(&tally->plays, weight, mirrored + mates, &tally->overflowed);
    if (mates)
        add_weighted(&tally->mates, weight, mates, &tally->overflowed);
}

ALWAYS_INLINE void tally_position(MoveTally *tally, Count weight, uint64_t mirrored, uint64_t mates)
{
    tally_lines(tally, weight);
    tally_plays(tally, weight, mirrored, mates);
}

static inline void tally_join(MoveTally *sum, const MoveTally *term)
{
    sum->overflowed |= term->overflowed || !count_add(&sum->lines, term->lines) ||
                       !count_add(&sum->plays, term->plays) || !count_add(&sum->mates, term->mates);
}

#endif
