/* A whole chess position and its legal moves: the plain rules, which the reference kernels play. */
#ifndef GAMECENSUS_GAMES_CHESS_POSITION_H
#define GAMECENSUS_GAMES_CHESS_POSITION_H

#include <stddef.h>

#include "games/chess/bitboard.h"

typedef enum { WHITE, BLACK } Colour;
typedef enum { PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, NO_PIECE } Piece;

typedef struct {
    Bitboard colours[2];
    Bitboard pieces[6]; /* of both colours */
    Bitboard castling;  /* the home squares of the rooks that may still castle */
    Square en_passant;  /* the square that a pawn has just passed over, or NO_SQUARE */
    Colour turn;
} Position;

/* Castling is the king's move of two squares, if he is on the e-file and the rook in its corner.
 * Otherwise, as in Chess960, it is his move to the rook's square. */
typedef struct {
    uint8_t from, to;
    uint8_t promotion; /* a Piece; NO_PIECE for none */
} Move;

/* A king's 10, and 27 for each of 15 queens. */
enum { MAX_MOVES = 416 };

/* Whether the rules can be played from it: each man has one kind and colour, each side has one king
 * and at most 16 men, no pawn is on rank 1 or 8, castling and en passant have the men that they
 * need, and the side that has moved is not in check. Sanitizer builds assert it of every position
 * that is read, searched or reached by a move. */
bool position_is_valid(const Position *position);

/* Writes the legal moves and returns their number. Stored plans number moves in this order, so it
 * must never change: by origin, then target, then promotion from knight to queen. */
size_t position_moves(const Position *position, Move moves[MAX_MOVES]);

/* Whether a move between two squares of the board is legal. */
bool position_allows(const Position *position, Move move);

/* The position after a legal move. */
Position position_after(const Position *position, Move move);

/* The king's move that castles with a rook of `castling`, legal now or not. */
Move position_castling(const Position *position, Square rook);

/* The square of the rook with which a legal move castles, or NO_SQUARE. */
Square position_castling_rook(const Position *position, Move move);

/* Whether every castling right is one that the usual game has, and not only Chess960. */
bool position_castles_as_usual(const Position *position);

/* The men that give check to the side to move. */
Bitboard position_checkers(const Position *position);

/* Whether the side to move is in check. */
bool position_in_check(const Position *position);

/* Whether the side to move is in check and has no move. */
bool position_is_mate(const Position *position);

/* Whether the king of `colour` is attacked, whoever is to move. */
bool position_king_attacked(const Position *position, Colour colour);

/* The kind of man on a square, or NO_PIECE. */
Piece position_piece_at(const Position *position, Square square);

/* Puts a man on an empty square. */
void position_place(Position *position, Square square, Colour colour, Piece piece);

static inline Colour opponent_of(Colour colour)
{
    return colour == WHITE ? BLACK : WHITE;
}

static inline Bitboard home_rank(Colour colour)
{
    return colour == WHITE ? RANK(1) : RANK(8);
}

static inline const char *colour_name(Colour colour)
{
    return colour == WHITE ? "White" : "Black";
}

static inline bool move_equal(Move a, Move b)
{
    return a.from == b.from && a.to == b.to && a.promotion == b.promotion;
}

/* Indexed by Piece. */
#define PIECE_LETTERS "PNBRQK"

/* For printf: "%c%c" and the name of a square. */
#define SQUARE_LETTERS(square) (char)('a' + file_of(square)), (char)('1' + rank_of(square))

#endif
