#include "games/chess/move_stats.h"

void move_stats_add(MoveStats *stats, const Position *position, Move move)
{
    Position after = position_after(position, move);
    bool castles = position_castling_rook(position, move) != NO_SQUARE;
    Bitboard checkers = position_checkers(&after);
    Bitboard moved = castles ? after.pieces[ROOK] & home_rank(position->turn) &
                                   FILE_A << (move.to > move.from ? 5 : 3)
                             : bit(move.to);
    stats->of[STAT_CAPTURES] += after.colours[after.turn] != position->colours[after.turn];
    stats->of[STAT_EN_PASSANT] +=
        position_piece_at(position, move.from) == PAWN && move.to == position->en_passant;
    stats->of[STAT_CASTLES] += castles;
    stats->of[STAT_PROMOTIONS] += move.promotion != NO_PIECE;
    stats->of[STAT_CHECKS] += checkers != 0;
    stats->of[STAT_DISCOVERED] += popcount(checkers) == 1 && checkers != moved;
    stats->of[STAT_DOUBLE_CHECKS] += popcount(checkers) == 2;
    stats->of[STAT_MATES] += position_is_mate(&after);
}
