/* The fast solver's part for games that its grid cannot hold: those with `move`, `terminal` or
 * `blocks`. The calls are those of a WythoffSolver, and take any game. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_GENERAL_GENERAL_H
#define GAMECENSUS_GAMES_WYTHOFF_GENERAL_GENERAL_H

#include "games/wythoff/solver.h"

/* Where the amounts that may be taken are the same in every position. */
bool fixed_moves_solve(const WythoffSquare *square, WythoffVisitor *visitor, int64_t *count,
                       Error *error);
bool fixed_moves_grundy(const WythoffSquare *square, GrundyValue *values, Error *error);

/* Where they are not. The square holds at most WYTHOFF_MAX_VARYING_POSITIONS. */
bool varying_moves_solve(const WythoffSquare *square, WythoffVisitor *visitor, int64_t *count,
                         Error *error);
bool varying_moves_grundy(const WythoffSquare *square, GrundyValue *values, Error *error);

#endif
