/* Finds the moves from one position without trying every pair of amounts. Most rules allow a few
 * lines or wedges of them, so a box of amounts is halved until the rule's bounds settle it. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_GENERAL_MOVE_SEARCH_H
#define GAMECENSUS_GAMES_WYTHOFF_GENERAL_MOVE_SEARCH_H

#include "games/wythoff/referee.h"

/* The amounts dx <= k < dx_end and dy <= l < dy_end. */
typedef struct {
    int64_t dx, dx_end, dy, dy_end;
} MoveBox;

typedef struct MoveSearch {
    Referee *referee; /* at the position */
    /* Optional pair, where only some amounts matter: how many of a box's do, and a call of
     * move_search_try for each, up to the first that is false. */
    int64_t (*count)(const struct MoveSearch *search, MoveBox box);
    bool (*try_each)(struct MoveSearch *search, MoveBox box);
    /* Is shown boxes of nothing but moves, the smaller amounts first. False ends the search. */
    bool (*visit)(struct MoveSearch *search, MoveBox box);
} MoveSearch;

static inline bool move_search_try(MoveSearch *search, int64_t dx, int64_t dy)
{
    if (referee_allows(search->referee, dx, dy))
        return search->visit(search, (MoveBox){dx, dx + 1, dy, dy + 1});
    return !search->referee->failed;
}

/* Searches a box, which may be empty, and lacks (0, 0). False if `visit` ended the search, or the
 * referee has failed. */
bool move_search_box(MoveSearch *search, MoveBox box);

/* The same for all that may be taken from the heaps x and y. */
bool move_search_all(MoveSearch *search, int64_t x, int64_t y);

#endif
