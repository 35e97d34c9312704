/* The state of a fast kernel's search.
 *
 * The file that includes this one first includes scalar.h, or else sliced/queues.h and
 * sliced/sketches.h. These say how a position's plays are found and how the last move is counted.
 */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SEARCHER_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SEARCHER_H

#include "games/chess/mirror/rules/tally.h"
#include "games/chess/mirror/search.h"
#include "games/chess/overflow.h"

typedef struct {
    _Alignas(64) LastMove last_move;
    Circuit circuit;
    const MirrorSearch *search;
    int deepest; /* the last level that is merged */
    bool overflowed;
    Error *error;
} Searcher;

static inline Tally tally_of_move(Searcher *searcher, int move)
{
    const MirrorSearch *search = searcher->search;
    return (Tally){&search->plays[move], &search->mates[move], &searcher->overflowed};
}

static bool may_go_on(Searcher *searcher)
{
    if (searcher->overflowed)
        return overflow_report(searcher->error);
    return stop_poll(searcher->search->stop, searcher->error);
}

#endif
