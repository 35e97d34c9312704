/* Counting by playing out every line with the plain rules: the `reference` kernels.
 * Both calls set their counts for n = 0..depth, and fail only with STATUS_STOPPED. */
#ifndef GAMECENSUS_GAMES_CHESS_REFERENCE_H
#define GAMECENSUS_GAMES_CHESS_REFERENCE_H

#include "base/count.h"
#include "base/stop.h"
#include "games/chess/position.h"

bool reference_perft(const Position *position, int depth, const StopFlag *stop, Count nodes[],
                     Error *error);

/* The position must be one that mirror_check_start accepts. */
bool reference_mirror(const Position *position, int depth, const StopFlag *stop, Count plays[],
                      Count mates[], Error *error);

#endif
