/* What the moves of a perft are, as the Chess Programming Wiki's "Perft Results" counts them. */
#ifndef GAMECENSUS_GAMES_CHESS_MOVE_STATS_H
#define GAMECENSUS_GAMES_CHESS_MOVE_STATS_H

#include "base/count.h"
#include "games/chess/position.h"

/* Stored counters have this order. */
typedef enum {
    STAT_CAPTURES, /* with those en passant */
    STAT_EN_PASSANT,
    STAT_CASTLES,
    STAT_PROMOTIONS,
    STAT_CHECKS,     /* with the mates */
    STAT_DISCOVERED, /* one checker, which is neither the man that moved nor a castling rook */
    STAT_DOUBLE_CHECKS,
    STAT_MATES,
    MOVE_STAT_COUNT
} MoveStat;

typedef struct {
    Count of[MOVE_STAT_COUNT];
} MoveStats;

/* Adds one legal move, by the plain rules. */
void move_stats_add(MoveStats *stats, const Position *position, Move move);

#endif
