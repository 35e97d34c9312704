#include "games/chess/mirror_rules.h"

#include <stdlib.h>

/* The squares of men whose reflection is not the same man of the other colour. */
static Bitboard unmatched_men(const Position *position)
{
    Bitboard unmatched = 0;
    for (Piece piece = PAWN; piece <= KING; piece++) {
        Bitboard white = position->pieces[piece] & position->colours[WHITE];
        Bitboard black = position->pieces[piece] & position->colours[BLACK];
        unmatched |= (white & ~mirror_set(black)) | (black & ~mirror_set(white));
    }
    return unmatched;
}

bool mirror_check_start(const Position *position, Error *error)
{
    static const char *const names[] = {"pawn", "knight", "bishop", "rook", "queen", "king"};
    if (position->turn != WHITE)
        return error_set(error, STATUS_USAGE,
                         "Black is to move, but mirror chess starts with White to move");
    if (!position_castles_as_usual(position))
        return error_set(error, STATUS_USAGE,
                         "these castling rights are Chess960's, which mirror chess does not have");
    Bitboard unmatched = unmatched_men(position);
    if (unmatched) {
        Square square = first_square(unmatched);
        Colour owner = position->colours[WHITE] & bit(square) ? WHITE : BLACK;
        return error_set(error, STATUS_USAGE,
                         "the position is not symmetric: %s's %s on %c%c has no match on %c%c",
                         colour_name(owner), names[position_piece_at(position, square)],
                         SQUARE_LETTERS(square), SQUARE_LETTERS(mirror_square(square)));
    }
    unmatched = position->castling & ~mirror_set(position->castling);
    if (unmatched) {
        Square rook = first_square(unmatched);
        return error_set(error, STATUS_USAGE,
                         "the position is not symmetric: the rook on %c%c may castle, "
                         "but the one on %c%c may not",
                         SQUARE_LETTERS(rook), SQUARE_LETTERS(mirror_square(rook)));
    }
    return true;
}

bool mirror_play(const Position *position, Move move, Play *play)
{
    Position half = position_after(position, move);
    if (position_allows(&half, mirror_move(move))) {
        *play = (Play){move, false, position_after(&half, mirror_move(move))};
        return true;
    }
    *play = (Play){move, true, half};
    return position_is_mate(&half);
}

size_t mirror_plays(const Position *position, Play plays[MAX_MOVES])
{
    Move moves[MAX_MOVES];
    size_t move_count = position_moves(position, moves), count = 0;
    for (size_t i = 0; i < move_count; i++)
        count += mirror_play(position, moves[i], &plays[count]);
    return count;
}

const char *mirror_obstacle(const Position *position, Move move)
{
    Piece piece = position_piece_at(position, move.from);
    Position half = position_after(position, move);
    Move reply = mirror_move(move);
    if (move.to == reply.from)
        return "it takes the man that would answer it";
    if (piece == PAWN && move.to == position->en_passant)
        return "Black has no right to take en passant in reply";
    if (piece == KING && abs(move.to - move.from) == 2)
        return "White's rook then attacks a square that Black's king would cross";
    if (squares_between[reply.from][reply.to] & bit(move.to))
        return "the man that moved stands in the way of its reflection";
    if (position_in_check(&half))
        return "it gives a check that its reflection does not answer";
    return "its reflection would put Black's king in check";
}
