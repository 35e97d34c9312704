/* How many distinct positions there are after some number of moves. */
#ifndef GAMECENSUS_GAMES_CHESS_CENSUS_H
#define GAMECENSUS_GAMES_CHESS_CENSUS_H

#include "base/count.h"
#include "games/chess/position.h"

/* A diagram is a placing of the men. A position is a diagram with its castling rights, and with an
 * en-passant square if that capture is legal. */
typedef struct {
    Count positions;
    Count single; /* positions that just one line reaches */
    Count diagrams;
    Count proof_games; /* diagrams that just one line reaches */
} Census;

/* The man whose move mates: a Piece, but for a pawn that promotes. Stored counters have this order.
 */
typedef int MatingMan;
enum { BY_PROMOTION = KING + 1, MATING_MAN_COUNT, NO_MATE = MATING_MAN_COUNT };

/* Indexed by MatingMan, and ended by NULL. */
extern const char *const mating_man_names[MATING_MAN_COUNT + 1];

static inline MatingMan mating_man(const Position *position, Move move)
{
    return move.promotion == NO_PIECE ? (MatingMan)position_piece_at(position, move.from)
                                      : BY_PROMOTION;
}

typedef struct {
    Count lines;
    Count proof_games; /* mating diagrams that just one line reaches */
} MateCensus;

/* What a class of positions adds to the census after n moves. Over all the classes its `lines`
 * must be the `nodes` after n - 1, so pruning cannot lose a line unnoticed. */
typedef struct {
    Census census;
    Count lines; /* that reach its positions */
    /* The rest is of the lines that go on from those positions by one move. */
    Count nodes;                        /* those that the census counts, in whatever class */
    MateCensus mates[MATING_MAN_COUNT]; /* in mirror chess, the others */
} LevelCensus;

/* A census need not count the lines to a position further than this, and so can go to any depth.
 * Once a level has so many, `lines` and `nodes` mean nothing. */
#define CENSUS_MOST_LINES ((Count)1 << 80)

void census_add(Census *sum, const Census *term);

/* False if the lines that mate overflow. */
bool level_census_add(LevelCensus *sum, const LevelCensus *term);

#endif
