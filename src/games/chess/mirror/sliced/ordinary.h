/* The circuit is much smaller for knowing how many men there can be. It takes only ordinary
 * positions: the king and at most two rooks in the near half, at most one queen, one bishop of each
 * colour and two knights, and no capture en passant. Without a promotion, play from the usual start
 * keeps to that, since no mirrored move takes a king or rook across the middle. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_ORDINARY_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_ORDINARY_H

#include "games/chess/mirror/key.h"

enum { KING_SQUARES = 24 }; /* a king is never on rank 4 */

#define LIGHT_SQUARES ((Bitboard)0x55aa55aa55aa55aa)

ALWAYS_INLINE Bitboard all_but_first(Bitboard set)
{
    return set & (set - 1);
}

/* Leaves the capture en passant to the caller. */
ALWAYS_INLINE bool has_ordinary_men(const Symmetric *position)
{
    Bitboard queens = position->diagonal & position->straight;
    Bitboard rooks = position->straight & ~queens, bishops = position->diagonal & ~queens;
    Bitboard extra = ((rooks | bit(position->king)) & ~NEAR_HALF) | all_but_first(queens) |
                     all_but_first(bishops & LIGHT_SQUARES) |
                     all_but_first(bishops & ~LIGHT_SQUARES) | all_but_first(all_but_first(rooks)) |
                     all_but_first(all_but_first(position->knights));
    return !extra;
}

/* A queue keeps 32 bits of a weight. */
ALWAYS_INLINE bool suits_circuit(const Symmetric *position, Count weight)
{
    return weight <= UINT32_MAX && !position->passed && has_ordinary_men(position);
}

#endif
