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

static inline Move mirror_move(Move move)
{
    return (Move){mirror_square(move.from), mirror_square(move.to), move.promotion};
}

/* Refuses, with STATUS_USAGE, a position that is not symmetric with White to move. */
bool mirror_check_start(const Position *position, Error *error);

/* Whether a legal White move is a play, which is then filled in. */
bool mirror_play(const Position *position, Move move, Play *play);

/* Why a legal White move is no play, as a clause: "it takes the man that would answer it". */
const char *mirror_obstacle(const Position *position, Move move);

/* Writes the plays of a position that mirror_check_start accepts, and returns their number. */
size_t mirror_plays(const Position *position, Play plays[MAX_MOVES]);

#endif
