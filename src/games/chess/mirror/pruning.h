/* Dropping the lines that cannot be in a search's class at the split: most by masks on a position's
 * plays, and the rest by sifting the children that were written. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_PRUNING_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_PRUNING_H

#include "games/chess/mirror/brood.h"
#include "games/chess/mirror/search.h"

/* Drops the moves of some pawns. */
ALWAYS_INLINE void hold_pawns(Plays *plays, Bitboard pawns)
{
    for (PawnMove move = 0; move < PAWN_MOVE_COUNT; move++)
        plays->pawns[move] &= ~(pawns << pawn_advance[move]);
    plays->passing &= plays->pawns[DOUBLE_PUSH];
}

/* Keeps the plays that leave or enter one of the squares, or have Black capture on it, and some
 * others. */
ALWAYS_INLINE void keep_plays(Plays *plays, Bitboard squares)
{
    Bitboard targets = squares | mirror_set(squares);
    for (PawnMove move = 0; move < PAWN_MOVE_COUNT; move++)
        plays->pawns[move] &= targets | squares << pawn_advance[move];
    plays->passing &= plays->pawns[DOUBLE_PUSH];
#pragma GCC unroll 7
    for (int i = 0; i < USUAL_PIECES; i++)
        plays->pieces[i].targets &= targets | only_if(squares >> plays->pieces[i].from & 1, ~0ULL);
    /* Castling moves a rook as well. */
    plays->king.targets &=
        targets | bit(C1) | bit(G1) | only_if(squares >> plays->king.from & 1, ~0ULL);
}

ALWAYS_INLINE bool class_holds_key(const PositionClass *class, const MirrorKey *key)
{
    return (planes_home_set(planes_of(key)) & class->watched) == class->home &&
           (class->buckets == 1 || class_bucket_holds(class, key_occupied(*key)));
}

/* The home squares that must yet change. */
ALWAYS_INLINE Bitboard wrong_squares(const PositionClass *class, const MirrorKey *key)
{
    return (planes_home_set(planes_of(key)) ^ class->home) & class->watched;
}

/* Drops most of the plays through which no line can be in the class at the split. No pawn comes
 * back, and with no move to spare each one must put a home square right. */
ALWAYS_INLINE void keep_likely_plays(const MirrorSearch *search, int moves, const MirrorKey *key,
                                     Plays *plays)
{
    const PositionClass *class = &search->class;
    hold_pawns(plays, class->home & RANK(2));
    if (planes_distance(class, planes_of(key)) == search->split - moves)
        keep_plays(plays, wrong_squares(class, key));
}

/* Drops the children that cannot be in a class after so many more moves. */
static void brood_sift(Brood *brood, PositionClass class, int moves_left)
{
    uint32_t drops[BROOD_ROOM], unwanted[BROOD_ROOM];
    const uint32_t *planes = (const uint32_t *)brood->keys;
    size_t count = brood->count;
    if (moves_left == 0)
        for (size_t i = 0; i < count; i++)
            drops[i] = (planes_home_set(planes + 4 * i) & class.watched) != class.home;
    else
        for (size_t i = 0; i < count; i++)
            drops[i] = planes_distance(&class, planes + 4 * i) > moves_left;
    if (moves_left == 0 && class.buckets > 1)
        for (size_t i = 0; i < count; i++)
            drops[i] |= !class_bucket_holds(&class, key_occupied(brood->keys[i]));
    size_t dropped = 0;
    for (size_t i = 0; i < count; i++) {
        unwanted[dropped] = (uint32_t)i;
        dropped += drops[i];
    }
    while (dropped--) {
        brood->keys[unwanted[dropped]] = brood->keys[--count];
        brood->digits[unwanted[dropped]] = brood->digits[count];
    }
    brood->count = count;
}

#endif
