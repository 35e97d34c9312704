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

/* Castling is the king's move of two squares. */
typedef struct {
    uint8_t from, to;
    uint8_t promotion; /* a Piece; NO_PIECE for none */
} Move;

/* A king's 10, and 27 for each of 15 queens. */
enum { MAX_MOVES = 416 };

/* Writes the legal moves and returns their number. */
size_t position_moves(const Position *position, Move moves[MAX_MOVES]);

/* The position after a legal move. */
Position position_after(const Position *position, Move move);

/* Whether the side to move is in check. */
bool position_in_check(const Position *position);

#endif
