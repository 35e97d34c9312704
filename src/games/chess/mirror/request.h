/* What a search of mirror chess is asked to count. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_REQUEST_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_REQUEST_H

#include "base/count.h"
#include "base/fraction.h"
#include "base/stop.h"
#include "games/chess/mirror/class.h"

enum { MIRROR_MAX_DEPTH = 60 };

/* A search owns the positions of its class up to `split` moves from the root, and after that
 * whatever follows from those at `split`. For each position that it owns after n moves, reached by
 * w lines, it adds w to lines[n], and w times the position's plays and mates to plays[n + 1] and
 * mates[n + 1]. lines[depth] is counted only if split == depth. So the searches of classes that
 * partition the positions add up to the whole tree. */
typedef struct {
    Position root; /* one that mirror_check_start accepts */
    int depth, split;
    PositionClass class;
    bool merge; /* transpositions */

    const StopFlag *stop;
    Fraction *done; /* may be NULL */

    Count *plays, *mates, *lines; /* each of depth + 1 */
} MirrorSearch;

#endif
