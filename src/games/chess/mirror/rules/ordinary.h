/* Ordinary positions, which alone have short keys and go through the circuit. They have the king
 * and at most two rooks in the near half, at most one queen, one bishop of each colour and two
 * knights, and no capture en passant. Without a promotion, play from the usual start keeps to those
 * men, since no mirrored move takes a king or rook across the middle. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_RULES_ORDINARY_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_RULES_ORDINARY_H

#include "games/chess/mirror/rules/key.h"

enum { KING_SQUARES = 24 }; /* a king is never on rank 4 */

#define LIGHT_SQUARES ((Bitboard)0x55aa55aa55aa55aa)

ALWAYS_INLINE Bitboard all_but_first(Bitboard set)
{
    return set & (set - 1);
}

/* Not 0 if a key's planes have men who are not ordinary. A man's reflection has the other colour.
 */
ALWAYS_INLINE uint32_t extra_men(const uint32_t *planes)
{
    uint32_t straight = planes[STRAIGHT], diagonal = planes[DIAGONAL], leaper = planes[LEAPER];
    uint32_t queens = straight & diagonal & ~leaper, rooks = straight & ~(diagonal ^ leaper);
    uint32_t bishops = diagonal & ~(straight | leaper), knights = diagonal & leaper & ~straight;
    uint32_t light = (uint32_t)LIGHT_SQUARES ^ planes[FAR];
    return (straight & ~queens & planes[FAR]) | drop_first(queens) | drop_first(bishops & light) |
           drop_first(bishops & ~light) | drop_first(drop_first(rooks)) |
           drop_first(drop_first(knights));
}

ALWAYS_INLINE bool key_is_ordinary(MirrorKey key)
{
    const uint32_t planes[4] = {key[0], key[1], key[2], key[3]};
    uint32_t passed = key[FAR] & ~(key[STRAIGHT] | key[DIAGONAL] | key[LEAPER]);
    return !(extra_men(planes) | passed);
}

#endif
