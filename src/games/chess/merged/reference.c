/* The counts grow by a few at a time, so no run lasts long enough to overflow them. */
#include "games/chess/merged/search.h"

static bool add_lines(const ClassSearch *search, const Position *position, int n, Error *error)
{
    bool owned = n > search->split || board_class_holds(&search->class, &search->root, position);
    if (n <= search->split)
        search->lines[n] += owned;
    if (n == search->depth || (n == search->split && !owned))
        return true;
    Move moves[MAX_MOVES];
    size_t count = position_moves(position, moves);
    search->nodes[n + 1] += owned ? count : 0;
    for (size_t i = 0; i < count; i++) {
        if (owned && search->stats)
            move_stats_add(&search->stats[n + 1], position, moves[i]);
        Position after = position_after(position, moves[i]);
        if (!add_lines(search, &after, n + 1, error))
            return false;
    }
    return stop_poll(search->stop, error);
}

bool class_search_reference(const ClassSearch *search, Error *error)
{
    return add_lines(search, &search->root, 0, error);
}
