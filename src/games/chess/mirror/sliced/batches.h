/* Taking a chunk of positions through the circuit, a batch with one king at a time, and transposing
 * back what it finds: pins, checks, mates and the moves of the far-ranging men. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_BATCHES_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_BATCHES_H

#include "games/chess/mirror/sliced/circuit.h"

enum { UNSUITED = KING_SQUARES }; /* in place of the king's square */

typedef struct {
    _Alignas(64) MirrorKey keys[LANE_COUNT];
    KeyHalves sliders[LANE_COUNT]; /* the squares that the queen reaches, and the bishops */
    /* The pawns' targets, with a1 if the circuit has found all the plays and none mates; and the
     * king's targets, with White's king and lifted men. */
    KeyHalves others[LANE_COUNT];
    Square king;
    bool traced; /* whether the above are set */

    const Entry *entries;
    uint16_t *order;           /* of the entries, by their kings */
    size_t ends[UNSUITED + 1]; /* of each king's part of the order */
    size_t start, count;       /* of this batch */
} Batch;

/* Comes before the first batch of at most 65,536 entries. `order` has room for twice as many. */
static void batch_open(Batch *batch, const Entry *entries, size_t count, uint16_t *order,
                       bool by_circuit)
{
    uint16_t *kings = order + count;
    size_t places[UNSUITED + 2] = {0};
    for (size_t start = 0; start < count; start += LANE_COUNT) {
        uint32_t suited[LANE_COUNT];
        size_t length = smaller(count - start, LANE_COUNT);
        for (size_t i = 0; i < length; i++) {
            const Entry *entry = &entries[start + i];
            uint32_t excess =
                entry->weight_words[1] | entry->weight_words[2] | entry->weight_words[3];
            suited[i] = king_if_suited(planes_of(&entry->key), excess | !by_circuit);
        }
        for (size_t i = 0; i < length; i++) {
            kings[start + i] = (uint16_t)first_square(suited[i] | bit(UNSUITED));
            places[kings[start + i] + 1]++;
        }
    }
    for (Square king = 0; king <= UNSUITED; king++)
        batch->ends[king] = places[king + 1] += places[king];
    for (size_t i = 0; i < count; i++)
        order[places[kings[i]]++] = (uint16_t)i;
    batch->entries = entries;
    batch->order = order;
    batch->king = 0;
    batch->start = batch->count = 0;
}

ALWAYS_INLINE const Entry *batch_entry(const Batch *batch, size_t i)
{
    return &batch->entries[batch->order[batch->start + i]];
}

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
    for (size_t i = 0, count = batch->count; i < count; i++)
        batch->keys[i] = batch_entry(batch, i)->key;
    for (size_t i = batch->count; i < LANE_COUNT; i++)
        batch->keys[i] = key_tables.of_man[KING][king];
    Lanes slices[128], scalar = circuit_run(circuit, batch->keys, king);
    slice_sliders(circuit, flip_for(king), slices);
    join_slices(slices, batch->sliders);
    slice_others(circuit, king, scalar, slices);
    join_slices(slices, batch->others);
}

/* Goes on to the next batch. False if there is none. */
static bool batch_next(Batch *batch, Circuit *circuit)
{
    batch->start += batch->count;
    for (; batch->start == batch->ends[batch->king]; batch->king++)
        if (batch->king == UNSUITED)
            return false;
    size_t left = batch->ends[batch->king] - batch->start;
    batch->count = smaller(left, LANE_COUNT);
    batch->traced = batch->king != UNSUITED && left >= SMALLEST_BATCH;
    if (batch->traced)
        batch_trace(batch, circuit);
    return true;
}

#endif
