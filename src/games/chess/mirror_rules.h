/* Mirror chess played literally: White's move, then its reflection, on a whole board. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_RULES_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_RULES_H

#include "base/error.h"
#include "games/chess/position.h"

/* A legal White move that mates, or whose reflection is then legal for Black. */
typedef struct {
    Move move;
    bool mates;
    Position after; /* both moves; White's alone if it mates */
} Play;

/* Refuses, with STATUS_USAGE, a position that is not symmetric with White to move. */
bool mirror_check_start(const Position *position, Error *error);

/* Writes the plays of a position that mirror_check_start accepts, and returns their number. */
size_t mirror_plays(const Position *position, Play plays[MAX_MOVES]);

#endif
