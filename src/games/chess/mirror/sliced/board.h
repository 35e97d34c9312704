/* A batch of positions as one board, with a set of lanes for each square and kind of man. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_BOARD_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_BOARD_H

#include "games/chess/mirror/rules/mate.h"
#include "games/chess/mirror/rules/ordinary.h"
#include "games/chess/mirror/sliced/lanes.h"

/* With a spare entry each, arrays that are read side by side use different cache sets. */
enum { BOARD = 64 + 1, HALF = 32 + 1 };

/* White's men. Black has a man on a square where White has that man on its reflection. */
typedef struct {
    Lanes empty[HALF]; /* of the near half; the far half is the same */
    Lanes own[BOARD];
    Lanes queen[BOARD], bishop[BOARD], knight[BOARD], pawn[BOARD], rook[HALF];
    Lanes may_castle[2]; /* with the rook on a1, and on h1 */
} SlicedBoard;

ALWAYS_INLINE Lanes empty_at(const SlicedBoard *board, Square square)
{
    return board->empty[square < 32 ? square : mirror_square(square)];
}

ALWAYS_INLINE void decode_rank(SlicedBoard *board, const Lanes *planes, int flip, int rank)
{
    for (Square near = 8 * rank; near < 8 * rank + 8; near++) {
        Square far = mirror_square(near);
        const Lanes *pair = planes + (near ^ flip);
        Lanes straight = pair[32 * STRAIGHT], diagonal = pair[32 * DIAGONAL];
        Lanes leaper = pair[32 * LEAPER], is_far = pair[32 * FAR];
        Lanes occupied = straight | diagonal | leaper, slider = diagonal & ~leaper;
        Lanes queen = diagonal & straight, bishop = slider & ~straight;
        Lanes knight = diagonal & leaper, pawn = leaper & ~diagonal;
        board->empty[near] = ~occupied;
        board->own[near] = occupied & ~is_far;
        board->own[far] = is_far;
        board->rook[near] = straight & ~diagonal;
        board->queen[near] = queen & ~is_far;
        board->queen[far] = queen & is_far;
        board->bishop[near] = bishop & ~is_far;
        board->bishop[far] = bishop & is_far;
        board->knight[near] = knight & ~is_far;
        board->knight[far] = knight & is_far;
        board->pawn[near] = pawn & ~is_far;
        board->pawn[far] = pawn & is_far;
    }
}

/* Castling aside, the rules are the same from left to right. So a board is flipped if need be, to
 * have its kings on the files e to h. This is what to XOR a square with. */
ALWAYS_INLINE int flip_for(Square king)
{
    return file_of(king) < 4 ? 7 : 0;
}

/* The keys all have their king on this square. */
static inline void board_load(SlicedBoard *board, const MirrorKey *keys, Square king)
{
    Lanes planes[128];
    slice_keys(keys, planes);
    for (int side = 0; side < 2; side++) {
        Square corner = side ? H1 : A1;
        Lanes *diagonal = &planes[32 * DIAGONAL + corner], *leaper = &planes[32 * LEAPER + corner];
        Lanes castler = planes[32 * STRAIGHT + corner] & *diagonal & *leaper;
        board->may_castle[side] = castler;
        *diagonal ^= castler;
        *leaper ^= castler;
    }
    FOR_UNROLLED (int rank = 0; rank < 4; rank++)
        decode_rank(board, planes, flip_for(king), rank);
    king ^= flip_for(king);
    board->rook[king] = board->pawn[king] = NO_LANES;
}

#endif
