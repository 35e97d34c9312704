/* Taking positions with one king through the circuit, and transposing back what it finds: pins,
 * checks, mates and the moves of the far-ranging men. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_BATCHES_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_BATCHES_H

#include "games/chess/mirror/sliced/circuit.h"

/* Fewer positions than this are not worth a pass, and the transposing. */
enum { SMALLEST_TRACED = LANE_COUNT / 10 };

typedef struct {
    _Alignas(64) MirrorKey keys[LANE_COUNT];
    KeyHalves sliders[LANE_COUNT]; /* the squares that the queen reaches, and the bishops */
    /* The pawns' targets, with a1 if the circuit has found all the plays and none mates; and the
     * king's targets, with White's king and lifted men. */
    KeyHalves others[LANE_COUNT];
    Square king;
    size_t count;
    bool traced; /* whether `sliders` and `others` are set */
} Batch;

static inline void slice_sliders(const Circuit *circuit, int flip, Lanes slices[128])
{
    for (Square square = 0; square < 64; square++) {
        slices[square ^ flip] = circuit->reach.queen[square];
        slices[64 + (square ^ flip)] = circuit->reach.bishop[square];
    }
}

static inline void slice_others(const Circuit *circuit, Square king, Lanes scalar,
                                Lanes slices[128])
{
    const SlicedBoard *board = &circuit->board;
    int flip = flip_for(king);
    for (Square square = 0; square < 64; square++) {
        Lanes unlifted = board->queen[square] | board->bishop[square] | board->knight[square] |
                         board->pawn[square] | (square < 32 ? board->rook[square] : NO_LANES);
        slices[square ^ flip] = circuit->reach.pawn_once[square];
        slices[64 + (square ^ flip)] = board->own[square] & ~unlifted;
    }
    for (int i = 0; i < 32; i++)
        scalar |= circuit->promotions[i];
    slices[A1] = ~(scalar | circuit->suspects.once | circuit->lines.discovered);
    Square black_king = mirror_square(king ^ flip);
    for (int direction = 0; direction < DIRECTIONS; direction++)
        if (ray_length(black_king, direction))
            slices[64 + (mirror_square(held_square(black_king, direction)) ^ flip)] |=
                circuit->king_moves[direction];
    if (king == E1) {
        slices[64 + C1] |= circuit->king_moves[CASTLING_DIRECTION];
        slices[64 + G1] |= circuit->king_moves[CASTLING_DIRECTION + 1];
    }
}

static __attribute__((noinline)) void batch_trace(Batch *batch, Circuit *circuit)
{
    Square king = batch->king;
    for (size_t i = batch->count; i < LANE_COUNT; i++)
        batch->keys[i] = key_tables.of_man[KING][king];
    Lanes slices[128], scalar = circuit_run(circuit, batch->keys, king);
    slice_sliders(circuit, flip_for(king), slices);
    join_slices(slices, batch->sliders);
    slice_others(circuit, king, scalar, slices);
    join_slices(slices, batch->others);
}

/* For so many ordinary keys, which the caller has written. Without a circuit none is traced. */
static void batch_start(Batch *batch, Square king, size_t count, Circuit *circuit)
{
    batch->king = king;
    batch->count = count;
    batch->traced = circuit && count >= SMALLEST_TRACED;
    if (batch->traced)
        batch_trace(batch, circuit);
}

#endif
