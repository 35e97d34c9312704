/* Squares, sets of squares, and the squares that each man attacks. */
#ifndef GAMECENSUS_GAMES_CHESS_BITBOARD_H
#define GAMECENSUS_GAMES_CHESS_BITBOARD_H

#include <stdbool.h>
#include <stdint.h>

typedef int Square;        /* a1 = 0, b1 = 1, ..., h8 = 63 */
typedef uint64_t Bitboard; /* bit n is square n */

enum { NO_SQUARE = -1 };

#define FILE_A ((Bitboard)0x0101010101010101)
#define FILE_H (FILE_A << 7)
#define RANK(n) ((Bitboard)0xff << 8 * ((n)-1)) /* n from 1, as players count */

static inline int file_of(Square square)
{
    return square & 7;
}

static inline int rank_of(Square square) /* from 0 */
{
    return square >> 3;
}

static inline Bitboard bit(Square square)
{
    return (Bitboard)1 << square;
}

static inline int popcount(Bitboard set)
{
    return __builtin_popcountll(set);
}

static inline bool several(Bitboard set)
{
    return set & (set - 1);
}

/* The set must not be empty. */
static inline Square first_square(Bitboard set)
{
    return __builtin_ctzll(set);
}

static inline Square pop_square(Bitboard *set)
{
    Square square = first_square(*set);
    *set &= *set - 1;
    return square;
}

/* Reflection in the middle line: ranks flip, files stay. */
static inline Square mirror_square(Square square)
{
    return square ^ 56;
}

static inline Bitboard mirror_set(Bitboard set)
{
    return __builtin_bswap64(set);
}

/* The squares attacked by pawns that move up the board, as White's do, or down it. */
static inline Bitboard pawn_attacks_up(Bitboard pawns)
{
    return (pawns & ~FILE_A) << 7 | (pawns & ~FILE_H) << 9;
}

static inline Bitboard pawn_attacks_down(Bitboard pawns)
{
    return (pawns & ~FILE_A) >> 9 | (pawns & ~FILE_H) >> 7;
}

/* Lines through a square leave the square itself out. */
typedef struct {
    Bitboard file, diagonal, antidiagonal;
    Bitboard rook, bishop; /* their reach on an empty board */
    Bitboard knight, king;
    Bitboard unused; /* fills the cache line */
} SquareLines;

/* Filled before main starts, and read-only from then on. */
extern SquareLines square_lines[64];
extern uint8_t rank_reach[64][8];        /* by the rank's six inner squares, and the file */
extern Bitboard squares_between[64][64]; /* strictly between; empty unless on one line */
extern Bitboard line_through[64][64];    /* from edge to edge; empty unless on one line */

static inline Bitboard knight_attacks(Square square)
{
    return square_lines[square].knight;
}

static inline Bitboard king_attacks(Square square)
{
    return square_lines[square].king;
}

/* Along a line with one square on each rank. Subtracting the slider borrows up to the first
 * blocker above it, and the same on the reflected board finds the one below. This needs neither
 * PEXT, which some CPUs do slowly, nor large tables, which would crowd the cache. */
static inline Bitboard line_attacks(Square square, Bitboard line, Bitboard occupied)
{
    Bitboard up = occupied & line;
    Bitboard down = mirror_set(up) - bit(mirror_square(square));
    return ((up - bit(square)) ^ mirror_set(down)) & line;
}

static inline Bitboard rank_attacks(Square square, Bitboard occupied)
{
    int start = square & 56;
    return (Bitboard)rank_reach[occupied >> (start + 1) & 63][file_of(square)] << start;
}

static inline Bitboard bishop_attacks(Square square, Bitboard occupied)
{
    return line_attacks(square, square_lines[square].diagonal, occupied) |
           line_attacks(square, square_lines[square].antidiagonal, occupied);
}

static inline Bitboard rook_attacks(Square square, Bitboard occupied)
{
    return line_attacks(square, square_lines[square].file, occupied) |
           rank_attacks(square, occupied);
}

#endif
