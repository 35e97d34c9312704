/* Finding the plays of positions whose children are wanted. The circuit does the hard part: pins,
 * checks, mates and the far-ranging men. Transposed back, that is a sketch of each position, which
 * scalar code completes almost without a branch. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_SKETCHES_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_SKETCHES_H

#include "games/chess/mirror/plays.h"
#include "games/chess/mirror/sliced/circuit.h"

typedef struct {
    KeyHalves sliders; /* the squares that the queen reaches, and the bishops */
    /* The pawns' targets, with a1 if the sketch is valid; and the king's targets, with White's men
     * who are pinned. */
    KeyHalves others;
} Sketch;

typedef struct {
    _Alignas(64) MirrorKey keys[LANE_COUNT];
    uint32_t indices[LANE_COUNT];
    size_t count;
} SketchQueue;

typedef struct {
    SketchQueue queues[KING_SQUARES];
    Circuit *circuit;
} Sketcher;

static void sketcher_start(Sketcher *sketcher, Circuit *circuit)
{
    sketcher->circuit = circuit;
    for (Square king = 0; king < KING_SQUARES; king++)
        sketcher->queues[king].count = 0;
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

static __attribute__((noinline)) void sketch_queue(Sketcher *sketcher, Square king, size_t count,
                                                   Sketch *sketches)
{
    SketchQueue *queue = &sketcher->queues[king];
    for (size_t i = count; i < LANE_COUNT; i++)
        queue->keys[i] = key_tables.of_man[KING][king];
    Lanes slices[128], scalar = circuit_run(sketcher->circuit, queue->keys, king);
    KeyHalves sliders[LANE_COUNT], others[LANE_COUNT];
    slice_sliders(sketcher->circuit, flip_for(king), slices);
    join_slices(slices, sliders);
    slice_others(sketcher->circuit, king, scalar, slices);
    join_slices(slices, others);
    for (size_t i = 0; i < count; i++)
        sketches[queue->indices[i]] = (Sketch){sliders[i], others[i]};
}

ALWAYS_INLINE void ask_for_sketch(Sketcher *sketcher, Square king, MirrorKey key, size_t index,
                                  Sketch *sketches)
{
    SketchQueue *queue = &sketcher->queues[king];
    size_t place = queue->count;
    queue->keys[place] = key;
    queue->indices[place] = (uint32_t)index;
    queue->count = (place + 1) % LANE_COUNT;
    if (place + 1 == LANE_COUNT)
        sketch_queue(sketcher, king, LANE_COUNT, sketches);
}

/* Writes a sketch for each entry. */
static void sketch_entries(Sketcher *sketcher, const Entry *entries, size_t count, Sketch *sketches)
{
    for (size_t start = 0; start < count; start += LANE_COUNT) {
        uint32_t kings[LANE_COUNT];
        size_t length = count - start < LANE_COUNT ? count - start : LANE_COUNT;
        const uint32_t *words = (const uint32_t *)(entries + start);
        for (size_t i = 0; i < length; i++, words += sizeof(Entry) / sizeof *words)
            kings[i] = king_if_suited(words, words[5] | words[6] | words[7]);
        for (size_t i = 0; i < length; i++) {
            sketches[start + i].others = (KeyHalves){0};
            if (kings[i])
                ask_for_sketch(sketcher, first_square(kings[i]), entries[start + i].key, start + i,
                               sketches);
        }
    }
    for (Square king = 0; king < KING_SQUARES; king++) {
        if (sketcher->queues[king].count >= SMALLEST_BATCH)
            sketch_queue(sketcher, king, sketcher->queues[king].count, sketches);
        sketcher->queues[king].count = 0;
    }
}

/* The first of some men, who may be none; then he has no targets. */
ALWAYS_INLINE ManPlays first_man(Piece piece, Bitboard men, Bitboard targets)
{
    return (ManPlays){targets, first_square(men | bit(63)), piece};
}

/* A rook stays in the near half, where his only check is answered by its reflection. */
ALWAYS_INLINE ManPlays first_rook(const Symmetric *position, Bitboard rooks, Bitboard pinned)
{
    Square from = first_square(rooks | bit(63));
    Bitboard open = line_through[position->king][from] | only_if(!(pinned >> from & 1), ~0ULL);
    Bitboard targets = rook_attacks(from, position->occupied) & open & NEAR_HALF & ~position->white;
    return (ManPlays){only_if(rooks, targets), from, ROOK};
}

ALWAYS_INLINE ManPlays first_knight(Bitboard knights, Bitboard open)
{
    Square from = first_square(knights | bit(63));
    return (ManPlays){only_if(knights, knight_attacks(from) & open), from, KNIGHT};
}

/* Sets the targets of the pushes of some pawns on rank 2. False if a mirrored play might take one
 * of them off his square in another way, or if a push might leave a capture en passant. */
ALWAYS_INLINE bool sketch_pushes(const Sketch *sketch, const Symmetric *position, Bitboard pawns,
                                 Bitboard *pushes)
{
    Bitboard steps = sketch->others[0], black = position->occupied & ~position->white;
    Bitboard sideways = position->knights << 2 | position->knights >> 2;
    Bitboard forwards = position->knights << 1 | position->knights >> 1;
    Bitboard attacked = sketch->sliders[0] | sketch->sliders[1] | pawn_attacks_up(position->pawns) |
                        sideways << 8 | sideways >> 8 | forwards << 16;
    *pushes = steps & ~position->occupied & (pawns << 8 | (pawns << 8 & ~position->occupied) << 8);
    return !((~steps & bit(A1)) | (pawn_attacks_up(pawns) & black) |
             (attacked & mirror_set(pawns)) |
             (*pushes & pawn_attacks_up(position->pawns & RANK(5)) >> 16));
}

/* False if the plays must be found the long way. One set of targets serves all the pawns: only one
 * can be pushed to a square, and those that can capture there are alike unless one is pinned. */
ALWAYS_INLINE bool sketch_complete(const Sketch *sketch, const Symmetric *position, Plays *plays)
{
    __builtin_prefetch((const char *)sketch + 8 * sizeof *sketch);
    Bitboard white = position->white, black = position->occupied & ~white;
    Bitboard steps = sketch->others[0], pinned = sketch->others[1] & white;
    if (__builtin_expect(!(steps & bit(A1)) || pawn_attacks_up(position->pawns & pinned) & black,
                         0))
        return false;
    pawn_targets(position, position->pawns, steps, plays->pawns);
    plays->king = sketch->others[1] & ~white;

    Bitboard queens = position->diagonal & position->straight;
    Bitboard bishops = position->diagonal & ~queens, rooks = position->straight & ~queens;
    Bitboard knights = position->knights & ~pinned, diagonals = sketch->sliders[1] & ~white;
    Bitboard leaps = ~white & ~knight_attacks(mirror_square(position->king));
    plays->pieces[0] = first_man(QUEEN, queens, sketch->sliders[0] & ~white);
    plays->pieces[1] = first_man(BISHOP, bishops & LIGHT_SQUARES, diagonals & LIGHT_SQUARES);
    plays->pieces[2] = first_man(BISHOP, bishops & ~LIGHT_SQUARES, diagonals & ~LIGHT_SQUARES);
    plays->pieces[3] = first_knight(knights, leaps);
    plays->pieces[4] = first_knight(all_but_first(knights), leaps);
    plays->pieces[5] = first_rook(position, rooks, pinned);
    plays->pieces[6] = first_rook(position, all_but_first(rooks), pinned);
    plays->piece_count = USUAL_PIECES;
    plays->promotion_count = 0;
    plays->mates = 0;
    return true;
}

#endif
