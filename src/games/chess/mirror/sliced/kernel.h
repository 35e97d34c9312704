/* The back end of the bit-sliced kernels, which is compiled once for each instruction set. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_KERNEL_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_KERNEL_H

#include "games/chess/mirror/sliced/last_two.h"
#include "games/chess/mirror/sliced/leaving.h"
#include "games/chess/mirror/sliced/staying.h"

typedef struct {
    Circuit circuit;
    LastTwo last_two;
    ShortEntry waiting[];
} SlicedState;

static size_t state_size(size_t most_queued)
{
    return sizeof(SlicedState) + KING_SQUARES * most_queued * sizeof(ShortEntry);
}

static void start(MirrorWorker *worker)
{
    SlicedState *state = worker->state;
    circuit_start(&state->circuit);
    last_move_start(&state->last_two.last_move, &state->circuit, &worker->last);
    for (size_t king = 0; king < KING_SQUARES; king++) {
        Parents *parents = &state->last_two.waiting[king];
        parents->entries = state->waiting + king * worker->most_queued;
        parents->count = parents->tags = 0;
    }
}

static void expand(MirrorWorker *worker, const Run *run, Bitboard pawns, PawnChange change,
                   Ownership ownership)
{
    SlicedState *state = worker->state;
    if (run->full)
        expand_one_by_one(worker, run, pawns, change, ownership);
    else if (change.kind == PAWNS_STAY)
        add_staying_run(worker, &state->last_two.batch, &state->circuit, run, pawns, ownership);
    else if (change.kind == PAWN_STEPS)
        add_pawn_steps(worker, run, pawns, change);
    else
        add_pawn_losses(worker, run, pawns, change);
}

ALWAYS_INLINE void count_last(MirrorWorker *worker, MirrorKey key, Count weight)
{
    last_move_add(&((SlicedState *)worker->state)->last_two.last_move, key, weight);
}

static void count_full(MirrorWorker *worker, const Entry *entries, size_t count)
{
    count_one_by_one(worker, entries, count, count_last);
}

static void count_short(MirrorWorker *worker, Bitboard pawns, const ShortEntry *entries,
                        size_t count)
{
    last_two_add(worker, &((SlicedState *)worker->state)->last_two, pawns, entries, count);
}

static void finish(MirrorWorker *worker)
{
    LastTwo *two = &((SlicedState *)worker->state)->last_two;
    for (Square king = 0; king < KING_SQUARES; king++)
        if (two->waiting[king].count)
            count_waiting(worker, two, king);
    last_move_finish(&two->last_move);
}

/* clang-format off */
#define SLICED_BACKEND {state_size, start, expand, table_add_short, count_full, count_short, finish}
/* clang-format on */

#endif
