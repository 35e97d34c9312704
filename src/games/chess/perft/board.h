/* A position in four words, seen from the side to move, whose pawns always go up the board.
 * Equal boards have equal trees, so a board is also the exact key for transpositions.
 *
 *                   marked  straight  diagonal
 *     pawn            x
 *     knight          x                  x
 *     bishop                             x
 *     rook                     x
 *     castling rook   x        x
 *     queen                    x         x
 *     king            x        x         x
 */
#ifndef GAMECENSUS_GAMES_CHESS_PERFT_BOARD_H
#define GAMECENSUS_GAMES_CHESS_PERFT_BOARD_H

#include "games/chess/position.h"

typedef struct {
    /* The men of the side to move, and the en-passant square if one of its pawns attacks that. */
    Bitboard own;
    Bitboard marked, straight, diagonal;
} PerftBoard;

static inline Bitboard board_occupied(const PerftBoard *board)
{
    return board->marked | board->straight | board->diagonal;
}

static inline Bitboard board_pawns(const PerftBoard *board)
{
    return board->marked & ~(board->straight | board->diagonal);
}

static inline Bitboard board_knights(const PerftBoard *board)
{
    return board->marked & board->diagonal & ~board->straight;
}

static inline Bitboard board_kings(const PerftBoard *board)
{
    return board->marked & board->straight & board->diagonal;
}

static inline Bitboard board_castling_rooks(const PerftBoard *board)
{
    return board->marked & board->straight & ~board->diagonal;
}

/* Rooks and queens. */
static inline Bitboard board_straight_sliders(const PerftBoard *board)
{
    return board->straight & ~board_kings(board);
}

/* Bishops and queens. */
static inline Bitboard board_diagonal_sliders(const PerftBoard *board)
{
    return board->diagonal & ~board->marked;
}

/* One square, or none. */
static inline Bitboard board_en_passant(const PerftBoard *board)
{
    return board->own & ~board_occupied(board);
}

static inline PerftBoard board_without(PerftBoard board, Bitboard squares)
{
    return (PerftBoard){board.own & ~squares, board.marked & ~squares, board.straight & ~squares,
                        board.diagonal & ~squares};
}

/* Puts men of the side not to move on the squares, in place of whatever stood there. */
static inline PerftBoard board_with(PerftBoard board, Piece piece, Bitboard squares)
{
    board = board_without(board, squares);
    board.marked |= piece == PAWN || piece == KNIGHT || piece == KING ? squares : 0;
    board.straight |= piece == ROOK || piece == QUEEN || piece == KING ? squares : 0;
    board.diagonal |= piece != PAWN && piece != ROOK ? squares : 0;
    return board;
}

/* The same men, seen from the other side, which is now to move and cannot take en passant. */
static inline PerftBoard board_turned(const PerftBoard *board)
{
    return (PerftBoard){mirror_set(board_occupied(board) & ~board->own), mirror_set(board->marked),
                        mirror_set(board->straight), mirror_set(board->diagonal)};
}

/* Records the square that an enemy pawn has just passed over. */
static inline PerftBoard board_with_en_passant(PerftBoard board, Bitboard passed)
{
    board.own |= passed & pawn_attacks_up(board.own & board_pawns(&board));
    return board;
}

static inline bool board_equal(const PerftBoard *a, const PerftBoard *b)
{
    return !((a->own ^ b->own) | (a->marked ^ b->marked) | (a->straight ^ b->straight) |
             (a->diagonal ^ b->diagonal));
}

/* Whether each side has one king and at most 16 men, no pawn is on rank 1 or 8, and castling rooks
 * and the en-passant square are where they can be. Sanitizer builds assert it above the leaves. */
bool board_is_valid(const PerftBoard *board);

PerftBoard board_from_position(const Position *position);

/* The pawns that may legally take en passant. The board must have an en-passant square. */
Bitboard board_en_passant_takers(const PerftBoard *board);

#endif
