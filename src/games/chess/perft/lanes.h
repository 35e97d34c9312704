/* Sets of squares on several boards at once, one board in each lane of the widest vector that this
 * file is compiled for. Lanes cannot look up tables, so men move by shifting whole sets. */
#ifndef GAMECENSUS_GAMES_CHESS_PERFT_LANES_H
#define GAMECENSUS_GAMES_CHESS_PERFT_LANES_H

#include "games/chess/perft/board.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#if defined(__AVX512BW__)
enum { LANE_COUNT = 8 };
#elif defined(__AVX2__)
enum { LANE_COUNT = 4 };
#else
enum { LANE_COUNT = 2 };
#endif

typedef Bitboard Lanes __attribute__((vector_size(8 * LANE_COUNT)));

/* The directions are constants in every caller, and must be folded into the shifts. */
#define INLINE static inline __attribute__((always_inline))

/* The difference that a step makes to a square's number; its negative is the opposite step. */
enum { EAST = 1, NORTH_WEST = 7, NORTH = 8, NORTH_EAST = 9 };

INLINE Lanes shift(Lanes set, int by)
{
    return by > 0 ? set << by : set >> -by;
}

/* Where a step or a knight's leap can end without having wrapped round the board. */
INLINE Bitboard landing_squares(int by)
{
    switch (by & 7) {
    case 1:
        return ~FILE_A;
    case 2:
        return ~(FILE_A | FILE_A << 1);
    case 6:
        return ~(FILE_H | FILE_H >> 1);
    case 7:
        return ~FILE_H;
    default:
        return ~(Bitboard)0;
    }
}

INLINE Lanes step(Lanes set, int by)
{
    return shift(set, by) & landing_squares(by);
}

/* The squares reached by repeating a step, up to and including the first that is not empty.
 * The reach doubles three times (Kogge and Stone's prefix fill). */
INLINE Lanes slide(Lanes set, Lanes empty, int by)
{
    Lanes open = empty & landing_squares(by);
    set |= open & shift(set, by);
    open &= shift(open, by);
    set |= open & shift(set, 2 * by);
    open &= shift(open, 2 * by);
    set |= open & shift(set, 4 * by);
    return step(set, by);
}

INLINE Lanes sideways(Lanes set)
{
    return step(set, EAST) | step(set, -EAST);
}

/* The set and its neighbours. */
INLINE Lanes king_spread(Lanes set)
{
    Lanes row = set | sideways(set);
    return row | row << 8 | row >> 8;
}

INLINE Lanes knight_spread(Lanes set)
{
    Lanes one = sideways(set), two = step(set, 2 * EAST) | step(set, -2 * EAST);
    return one << 16 | one >> 16 | two << 8 | two >> 8;
}

/* The whole board in the lanes whose set is empty, and nothing in the others. */
INLINE Lanes if_none(Lanes set)
{
    return (Lanes)(set == 0);
}

/* A bit for each lane whose set is empty. */
INLINE unsigned empty_lanes(Lanes sets)
{
#if defined(__AVX512BW__)
    return _mm512_testn_epi64_mask((__m512i)sets, (__m512i)sets);
#elif defined(__AVX2__)
    return _mm256_movemask_pd((__m256d)if_none(sets));
#else
    return (sets[0] == 0) + 2 * (sets[1] == 0);
#endif
}

INLINE bool any_lane(Lanes sets)
{
    return empty_lanes(sets) != (1U << LANE_COUNT) - 1;
}

/* From one square of a rank to another, both included. */
INLINE Lanes stretch(Lanes from, Bitboard to)
{
    return ((from - 1) ^ (to - 1)) | from | to;
}

/* byte_counts puts each byte's number of squares in that byte. Such vectors are added up, and
 * sum_bytes then gives each lane's total. */
#ifdef __AVX2__
INLINE Lanes nibble_counts(Lanes nibbles)
{
    const __m128i table = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
#ifdef __AVX512BW__
    return (Lanes)_mm512_shuffle_epi8(_mm512_broadcast_i32x4(table), (__m512i)nibbles);
#else
    return (Lanes)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(table), (__m256i)nibbles);
#endif
}

INLINE Lanes byte_counts(Lanes set)
{
    return nibble_counts(set & 15 * FILE_A) + nibble_counts(set >> 4 & 15 * FILE_A);
}
#else
INLINE Lanes byte_counts(Lanes set)
{
    set -= set >> 1 & 0x55 * FILE_A;
    set = (set & 0x33 * FILE_A) + (set >> 2 & 0x33 * FILE_A);
    return (set + (set >> 4)) & 15 * FILE_A;
}
#endif

INLINE Lanes sum_bytes(Lanes bytes)
{
    Lanes sums = (bytes & 0x00ff00ff00ff00ff) + (bytes >> 8 & 0x00ff00ff00ff00ff);
    sums += sums >> 16;
    return (sums + (sums >> 32)) & 0xffff;
}

/* Boards sorted out by kind of man, as the accessors of board.h do. */
typedef struct {
    Lanes own, enemy, empty;
    Lanes pawns, knights, kings, castling_rooks;
    Lanes straight_sliders, diagonal_sliders;
    Lanes en_passant;
} Men;

/* Reads LANE_COUNT boards. */
INLINE Men men_of(const PerftBoard boards[])
{
    Lanes own, marked, straight, diagonal;
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        own[lane] = boards[lane].own;
        marked[lane] = boards[lane].marked;
        straight[lane] = boards[lane].straight;
        diagonal[lane] = boards[lane].diagonal;
    }
    Lanes occupied = marked | straight | diagonal, kings = marked & straight & diagonal;
    return (Men){
        .own = occupied & own,
        .enemy = occupied & ~own,
        .empty = ~occupied,
        .pawns = marked & ~(straight | diagonal),
        .knights = marked & diagonal & ~straight,
        .kings = kings,
        .castling_rooks = marked & straight & ~diagonal,
        .straight_sliders = straight & ~kings,
        .diagonal_sliders = diagonal & ~marked,
        .en_passant = own & ~occupied,
    };
}

/* One way of castling, in Chess960 as in the usual game. */
typedef struct {
    Lanes rook;    /* none where the right is gone; the other members then mean nothing */
    Lanes crossed; /* by the king, from his own square to the last */
    Lanes needed;  /* the squares that must be empty */
} Castling;

/* `side` is men->own or men->enemy, and `corner` the square on the a-file of its home rank. */
INLINE Castling castling_of(const Men *men, Lanes side, Square corner, bool kingside)
{
    Lanes king = side & men->kings;
    Lanes rook = side & men->castling_rooks & (kingside ? ~(king - 1) : king - 1);
    Lanes crossed = stretch(king, bit(corner + (kingside ? 6 : 2)));
    Lanes ways = crossed | stretch(rook, bit(corner + (kingside ? 5 : 3)));
    return (Castling){rook, crossed, ways & ~(king | rook)};
}

/* The men of both sides that slide in a direction. */
INLINE Lanes sliders_along(const Men *men, int by)
{
    bool straight = by == NORTH || by == -NORTH || by == EAST || by == -EAST;
    return straight ? men->straight_sliders : men->diagonal_sliders;
}

#endif
