#include "games/chess/perft/board.h"

#include <assert.h>

/* Of the side to move. */
static bool side_is_valid(const PerftBoard *board)
{
    Bitboard men = board->own & board_occupied(board), king = men & board_kings(board);
    Bitboard rooks = men & board_castling_rooks(board);
    return popcount(king) == 1 && popcount(men) <= 16 && (!rooks || !((rooks | king) & ~RANK(1))) &&
           !several(rooks & (king - 1)) && !several(rooks & ~(king - 1));
}

bool board_is_valid(const PerftBoard *board)
{
    PerftBoard turned = board_turned(board);
    Bitboard passed = board_en_passant(board), pawns = board_pawns(board);
    return side_is_valid(board) && side_is_valid(&turned) && !(pawns & (RANK(1) | RANK(8))) &&
           !several(passed) && !(passed & ~(RANK(6) & (pawns & ~board->own) << 8));
}

PerftBoard board_from_position(const Position *position)
{
    assert(position_is_valid(position));
    PerftBoard board = {0};
    for (Piece piece = PAWN; piece <= KING; piece++)
        board = board_with(board, piece, position->pieces[piece]);
    board.marked |= position->castling;
    board.own = position->colours[WHITE];
    Bitboard passed = position->en_passant == NO_SQUARE ? 0 : bit(position->en_passant);
    if (position->turn == WHITE)
        return board_with_en_passant(board, passed);
    return board_with_en_passant(board_turned(&board), mirror_set(passed));
}

/* The capture changes three squares, so pins and checking lines do not settle it: it is tried. */
Bitboard board_en_passant_takers(const PerftBoard *board)
{
    Bitboard target = board_en_passant(board), victim = target >> 8;
    Bitboard enemy = board_occupied(board) & ~board->own & ~victim;
    Square king = first_square(board_kings(board) & board->own);
    if (enemy & ((knight_attacks(king) & board_knights(board)) |
                 (pawn_attacks_up(bit(king)) & board_pawns(board))))
        return 0;
    Bitboard legal = 0;
    for (Bitboard takers = pawn_attacks_down(target) & board_pawns(board) & board->own; takers;) {
        Bitboard taker = bit(pop_square(&takers));
        Bitboard occupied = board_occupied(board) ^ taker ^ victim ^ target;
        if (!(enemy & ((rook_attacks(king, occupied) & board_straight_sliders(board)) |
                       (bishop_attacks(king, occupied) & board_diagonal_sliders(board)))))
            legal |= taker;
    }
    return legal;
}
