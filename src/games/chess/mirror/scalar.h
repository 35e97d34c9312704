/* For searcher.h: finding plays and counting the last move one position at a time. There is no
 * circuit, so nothing is sketched. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SCALAR_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SCALAR_H

#include "games/chess/mirror/rules/tally.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

typedef struct {
    char unused;
} Circuit, Sketches;

static void circuit_start(Circuit *circuit)
{
}

/* A whole chunk. */
typedef struct {
    const Entry *entries;
    size_t count, left;
} Batch;

static void batch_open(Batch *batch, const Entry *entries, size_t count, const uint16_t *order,
                       bool by_circuit)
{
    *batch = (Batch){entries, 0, count};
}

static bool batch_next(Batch *batch, Circuit *circuit)
{
    *batch = (Batch){batch->entries, batch->left, 0};
    return batch->count;
}

static const Entry *batch_entry(const Batch *batch, size_t i)
{
    return &batch->entries[i];
}

static bool sketch_next(Sketches *sketches, const Batch *batch, size_t i)
{
    return false;
}

static bool sketched_pushes(const Sketches *sketches, size_t i, Bitboard pawns,
                            const Bitboard *pushes)
{
    return false;
}

static void sketched_plays(const Sketches *sketches, const Batch *batch, size_t i, Plays *plays)
{
    __builtin_unreachable();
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

static size_t last_move_add_children(LastMove *last, MirrorKey key, const Plays *plays,
                                     Count weight)
{
    return tally_children(*last, key, plays, weight);
}

#define last_move_add_ordinary last_move_add_children

static void last_move_finish(LastMove *last)
{
}

/* NOLINTEND(misc-unused-parameters) */
#pragma GCC diagnostic pop

#endif
