/* The kernel in plain C, which counts the last move one position at a time. */
#include "games/chess/mirror/tally.h"

typedef Tally LastMove;

static void last_move_start(LastMove *last, Tally tally)
{
    *last = tally;
}

static void last_move_add(LastMove *last, MirrorKey key, Count weight)
{
    tally_position(*last, key, weight);
}

static void last_move_add_children(LastMove *last, MirrorKey key, const Symmetric *position,
                                   const Plays *plays, Count weight)
{
    tally_children(*last, key, position, plays, weight);
}

static void last_move_finish(LastMove *last)
{
    (void)last;
}

#include "games/chess/mirror/levels.h"

bool mirror_search_portable(const MirrorSearch *search, Error *error)
{
    return search_levels(search, error);
}
