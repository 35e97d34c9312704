/* The squares that the men of a sliced board reach: the part of the circuit that ignores the kings.
 */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_REACH_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_REACH_H

#include "games/chess/mirror/sliced/board.h"

/* The lanes in which a kind of man attacks a square, whatever is on it; or, for pawns, moves to it.
 * A move along a file stops at the middle. `once` is for at least one man, `twice` for two. */
typedef struct {
    Lanes queen[BOARD], bishop[BOARD], knight_once[BOARD], rook_once[HALF], rook_twice[HALF];
    Lanes knight_twice[BOARD];
    Lanes pawn_once[BOARD], pawn_twice[BOARD]; /* from rank 3 on */
} Reach;

/* For each square of a line, the lanes in which a slider comes to it from below, and from above. */
ALWAYS_INLINE void trace_line(const Lanes *empty, int empty_step, const Lanes *sliders, int step,
                              int length, Lanes from_below[8], Lanes from_above[8])
{
    from_below[0] = from_above[length - 1] = NO_LANES;
    FOR_UNROLLED (int i = 0, j = length - 1; i < length - 1; i++, j--) {
        from_below[i + 1] = (from_below[i] & empty[i * empty_step]) | sliders[i * step];
        from_above[j - 1] = (from_above[j] & empty[j * empty_step]) | sliders[j * step];
    }
}

/* The rank, or the half of a file, that starts on a square. */
ALWAYS_INLINE void reach_straight(const SlicedBoard *board, Reach *reach, Square near, bool far,
                                  bool along_rank)
{
    int length = along_rank ? 8 : 4, near_step = along_rank ? 1 : 8;
    int step = far && !along_rank ? -8 : near_step;
    Square start = far ? mirror_square(near) : near;
    Lanes below[8], above[8];
    trace_line(board->empty + near, near_step, board->queen + start, step, length, below, above);
    FOR_UNROLLED (int i = 0; i < length; i++) {
        Lanes *queen = &reach->queen[start + i * step];
        *queen = below[i] | above[i] | (along_rank ? NO_LANES : *queen);
    }
    if (far)
        return;
    trace_line(board->empty + near, near_step, board->rook + start, step, length, below, above);
    FOR_UNROLLED (int i = 0; i < length; i++) {
        Lanes *once = &reach->rook_once[start + i * step];
        Lanes *twice = &reach->rook_twice[start + i * step];
        Lanes either = below[i] | above[i], both = below[i] & above[i];
        *twice = along_rank ? both : both | *twice | (*once & either);
        *once = along_rank ? either : *once | either;
    }
}

ALWAYS_INLINE void reach_diagonal(const SlicedBoard *board, Reach *reach, Square start, int step,
                                  int length)
{
    Lanes empty[8], below[8], above[8];
    FOR_UNROLLED (int i = 0; i < length; i++)
        empty[i] = empty_at(board, start + i * step);
    trace_line(empty, 1, board->queen + start, step, length, below, above);
    FOR_UNROLLED (int i = 0; i < length; i++)
        reach->queen[start + i * step] |= below[i] | above[i];
    trace_line(empty, 1, board->bishop + start, step, length, below, above);
    FOR_UNROLLED (int i = 0; i < length; i++) {
        Lanes *bishop = &reach->bishop[start + i * step];
        *bishop = below[i] | above[i] | (step == 9 ? NO_LANES : *bishop);
    }
}

static inline void reach_sliders(const SlicedBoard *restrict board, Reach *restrict reach)
{
    for (Square rank_start = 0; rank_start < 32; rank_start += 8) {
        reach_straight(board, reach, rank_start, false, true);
        reach_straight(board, reach, rank_start, true, true);
    }
    for (Square file = 0; file < 8; file++) {
        reach_straight(board, reach, file, false, false);
        reach_straight(board, reach, file, true, false);
    }
    FOR_UNROLLED (int shift = -7; shift <= 7; shift++)
        reach_diagonal(board, reach, shift < 0 ? -8 * shift : shift, 9, 8 - __builtin_abs(shift));
    FOR_UNROLLED (int shift = -6; shift <= 6; shift++)
        reach_diagonal(board, reach, shift < 0 ? 7 + shift : 7 + 8 * shift, 7,
                       8 - __builtin_abs(shift));
}

/* Of at most two knights: whether any is among some squares, and whether an odd number is. */
typedef struct {
    Lanes any, odd;
} Knights;

ALWAYS_INLINE Knights knights_joined(Knights a, Knights b)
{
    return (Knights){a.any | b.any, a.odd ^ b.odd};
}

/* Those on a rank that are so many files to either side of a file. */
ALWAYS_INLINE Knights knights_beside(const SlicedBoard *board, int rank, int file, int distance)
{
    if (rank < 0 || rank > 7)
        return (Knights){NO_LANES, NO_LANES};
    Lanes left = file >= distance ? board->knight[8 * rank + file - distance] : NO_LANES;
    Lanes right = file + distance < 8 ? board->knight[8 * rank + file + distance] : NO_LANES;
    return (Knights){left | right, left ^ right};
}

static inline void reach_knights(const SlicedBoard *restrict board, Reach *restrict reach)
{
    FOR_UNROLLED (int file = 0; file < 8; file++)
        FOR_UNROLLED (int step = 0; step < 8; step++) {
            int rank = step % 4 * 2 + step / 4; /* ranks two apart share most of their terms */
            Knights near = knights_joined(knights_beside(board, rank - 1, file, 2),
                                          knights_beside(board, rank + 1, file, 2));
            Knights far = knights_joined(knights_beside(board, rank - 2, file, 1),
                                         knights_beside(board, rank + 2, file, 1));
            Knights all = knights_joined(near, far);
            reach->knight_once[8 * rank + file] = all.any;
            reach->knight_twice[8 * rank + file] = all.any & ~all.odd;
        }
}

/* The lanes with a pawn that attacks a square from one side: -1 for the left, 1 for the right. */
ALWAYS_INLINE Lanes pawn_attacking(const SlicedBoard *board, Square square, int side)
{
    int file = file_of(square) + side;
    return square >= 16 && file >= 0 && file < 8 ? board->pawn[square - 8 + side] : NO_LANES;
}

/* The lanes with a pawn that can advance to a square, were it empty. */
ALWAYS_INLINE Lanes pawn_advancing(const SlicedBoard *board, Square square)
{
    if (square < 16 || rank_of(square) == 4) /* on rank 4 a pawn faces its reflection */
        return NO_LANES;
    Lanes lanes = board->pawn[square - 8];
    if (rank_of(square) == 3)
        lanes |= board->pawn[square - 16] & board->empty[square - 8];
    return lanes;
}

static inline void reach_pawns(const SlicedBoard *restrict board, Reach *restrict reach)
{
    FOR_UNROLLED (Square to = 16; to < 64; to++) {
        Lanes black = board->own[mirror_square(to)];
        Lanes left = pawn_attacking(board, to, -1), right = pawn_attacking(board, to, 1);
        reach->pawn_once[to] =
            ((left | right) & black) | (pawn_advancing(board, to) & empty_at(board, to));
        reach->pawn_twice[to] = left & right & black;
    }
}

#endif
