/* For searcher.h: finding plays and counting the last move one position at a time. There is no
 * circuit, so nothing is sketched. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SCALAR_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SCALAR_H

#include "games/chess/mirror/tally.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

typedef struct {
    char unused;
} Circuit, Sketcher, Sketch;

static void circuit_start(Circuit *circuit)
{
}

static void sketcher_start(Sketcher *sketcher, Circuit *circuit)
{
}

static void sketch_entries(Sketcher *sketcher, const Entry *entries, size_t count, Sketch *sketches)
{
}

static bool sketch_pushes(const Sketch *sketch, const Symmetric *position, Bitboard pawns,
                          const Bitboard *pushes)
{
    return false;
}

static bool sketch_complete(const Sketch *sketch, const Symmetric *position, Plays *plays)
{
    return false;
}

typedef Tally LastMove;

static void last_move_start(LastMove *last, Circuit *circuit, Tally tally)
{
    *last = tally;
}

static void last_move_add(LastMove *last, MirrorKey key, Count weight)
{
    tally_position(*last, key, weight);
}

static size_t last_move_add_children(LastMove *last, MirrorKey key, const Symmetric *position,
                                     const Plays *plays, Count weight)
{
    return tally_children(*last, key, position, plays, weight);
}

#define last_move_add_ordinary last_move_add_children

static void last_move_finish(LastMove *last)
{
}

/* NOLINTEND(misc-unused-parameters) */
#pragma GCC diagnostic pop

#endif
