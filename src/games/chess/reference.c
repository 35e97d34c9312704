/* The counts grow by a few at a time, so no run lasts long enough to overflow them. */
#include "games/chess/reference.h"

#include <string.h>

#include "games/chess/mirror_rules.h"

static bool add_nodes(const Position *position, int depth, const StopFlag *stop, Count nodes[],
                      Error *error)
{
    Move moves[MAX_MOVES];
    size_t count = position_moves(position, moves);
    nodes[1] += count;
    for (size_t i = 0; i < count && depth > 1; i++) {
        Position after = position_after(position, moves[i]);
        if (!add_nodes(&after, depth - 1, stop, nodes + 1, error))
            return false;
    }
    return stop_poll(stop, error);
}

bool reference_perft(const Position *position, int depth, const StopFlag *stop, Count nodes[],
                     Error *error)
{
    memset(nodes, 0, (depth + 1) * sizeof *nodes);
    nodes[0] = 1;
    return depth == 0 || add_nodes(position, depth, stop, nodes, error);
}

static bool add_plays(const Position *position, int depth, const StopFlag *stop, Count plays[],
                      Count mates[], Error *error)
{
    Move moves[MAX_MOVES];
    size_t count = position_moves(position, moves);
    for (size_t i = 0; i < count; i++) {
        Play play;
        if (!mirror_play(position, moves[i], &play))
            continue;
        plays[1]++;
        if (play.mates)
            mates[1]++;
        else if (depth > 1 && !add_plays(&play.after, depth - 1, stop, plays + 1, mates + 1, error))
            return false;
    }
    return stop_poll(stop, error);
}

bool reference_mirror(const Position *position, int depth, const StopFlag *stop, Count plays[],
                      Count mates[], Error *error)
{
    memset(plays, 0, (depth + 1) * sizeof *plays);
    memset(mates, 0, (depth + 1) * sizeof *mates);
    plays[0] = 1;
    return depth == 0 || add_plays(position, depth, stop, plays, mates, error);
}
