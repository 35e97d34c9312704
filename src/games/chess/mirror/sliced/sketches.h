/* Finding the plays of positions whose children are wanted. The circuit does the hard part, and the
 * rest is done here for a few positions at a time, with no branch or table, so that it vectorises.
 */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_SKETCHES_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_SKETCHES_H

#include "games/chess/mirror/rules/plays.h"
#include "games/chess/mirror/sliced/batches.h"

enum { SKETCHED_TOGETHER = 32 };

static const Piece usual_pieces[USUAL_PIECES] = {QUEEN, BISHOP, BISHOP, KNIGHT, KNIGHT, ROOK, ROOK};

typedef struct {
    _Alignas(64) Bitboard faults[SKETCHED_TOGETHER]; /* not 0 if the rest means nothing */
    Bitboard pawns[PAWN_MOVE_COUNT][SKETCHED_TOGETHER], king[SKETCHED_TOGETHER];
    Bitboard targets[USUAL_PIECES][SKETCHED_TOGETHER];
    Bitboard men[USUAL_PIECES][SKETCHED_TOGETHER]; /* the first is the one who moves */
    Bitboard beside[SKETCHED_TOGETHER];  /* double steps whose reflection lands beside a pawn */
    Bitboard engaged[SKETCHED_TOGETHER]; /* pawns on rank 2 that may take, be taken, or step so */
} Sketches;

ALWAYS_INLINE Bitboard knight_leaps(Bitboard knights)
{
    Bitboard near = (knights & ~FILE_A) >> 1 | (knights & ~FILE_H) << 1;
    Bitboard far = (knights & ~(FILE_A | FILE_A << 1)) >> 2 | (knights & ~(FILE_H | FILE_H >> 1))
                                                                  << 2;
    return near << 16 | near >> 16 | far << 8 | far >> 8;
}

ALWAYS_INLINE uint32_t shifted(uint32_t set, int step)
{
    return step > 0 ? set << step : set >> -step;
}

/* The squares of the near half that a rook attacks in one direction, doubling his range each time.
 * No step can lead to those that are not `allowed`. */
ALWAYS_INLINE uint32_t rook_ray(uint32_t rook, uint32_t empty, int step, uint32_t allowed)
{
    empty &= allowed;
    FOR_UNROLLED (int round = 0; round < 3; round++) {
        int leap = step * (1 << round);
        if (__builtin_abs(leap) >= 32)
            break;
        rook |= empty & shifted(rook, leap);
        empty &= shifted(empty, leap);
    }
    return shifted(rook, step) & allowed;
}

/* A rook stays in the near half, where his only check is answered by its reflection. */
ALWAYS_INLINE uint32_t rook_slides(uint32_t rook, uint32_t empty)
{
    return rook_ray(rook, empty, 8, ~0U) | rook_ray(rook, empty, -8, ~0U) |
           rook_ray(rook, empty, 1, (uint32_t)~FILE_A) |
           rook_ray(rook, empty, -1, (uint32_t)~FILE_H);
}

ALWAYS_INLINE void sketch_piece(Sketches *sketches, size_t i, int piece, Bitboard men,
                                Bitboard targets)
{
    sketches->men[piece][i] = men | bit(63);
    sketches->targets[piece][i] = targets;
}

/* One set of targets serves all the pawns: only one can be pushed to a square, and those that can
 * capture there are alike unless one is pinned. That, or a pinned rook, is a fault. */
static __attribute__((noinline)) void sketch_some(Sketches *restrict sketches,
                                                  const Batch *restrict batch, size_t first)
{
    const uint32_t *planes = planes_of(batch->keys + first);
    const Bitboard *sliders = (const Bitboard *)(batch->sliders + first);
    const Bitboard *others = (const Bitboard *)(batch->others + first);
    Bitboard checks = knight_attacks(mirror_square(batch->king));
    for (size_t i = 0; i < SKETCHED_TOGETHER; i++) {
        Symmetric position = planes_decode(planes + 4 * i);
        Bitboard open = ~position.white, black = position.occupied & open;
        Bitboard steps = others[2 * i], pinned = others[2 * i + 1] & position.white;
        Bitboard queens = position.diagonal & position.straight;
        Bitboard bishops = position.diagonal & ~queens, diagonals = sliders[2 * i + 1] & open;
        Bitboard knights = position.knights & ~pinned, last_knight = all_but_first(knights);
        uint32_t rooks = (uint32_t)(position.straight & ~queens), last_rook = drop_first(rooks);
        uint32_t empty = (uint32_t)~position.occupied;
        Bitboard leaps[2] = {knight_leaps(knights ^ last_knight) & open & ~checks,
                             knight_leaps(last_knight) & open & ~checks};
        sketch_piece(sketches, i, 0, queens, sliders[2 * i] & open);
        sketch_piece(sketches, i, 1, bishops & LIGHT_SQUARES, diagonals & LIGHT_SQUARES);
        sketch_piece(sketches, i, 2, bishops & ~LIGHT_SQUARES, diagonals & ~LIGHT_SQUARES);
        sketch_piece(sketches, i, 3, knights, leaps[0]);
        sketch_piece(sketches, i, 4, last_knight, leaps[1]);
        sketch_piece(sketches, i, 5, rooks, rook_slides(rooks ^ last_rook, empty) & open);
        sketch_piece(sketches, i, 6, last_rook, rook_slides(last_rook, empty) & open);
        sketches->king[i] = others[2 * i + 1] & open;

        Bitboard pawns[PAWN_MOVE_COUNT];
        pawn_targets(&position, position.pawns, steps, pawns);
        FOR_UNROLLED (PawnMove move = 0; move < PAWN_MOVE_COUNT; move++)
            sketches->pawns[move][i] = pawns[move];
        sketches->beside[i] = steps_beside_pawn(&position, pawns[DOUBLE_PUSH]);
        Bitboard taken = sliders[2 * i] | diagonals | leaps[0] | leaps[1] | steps;
        sketches->engaged[i] = pawns[TAKE_LEFT] >> 7 | pawns[TAKE_RIGHT] >> 9 |
                               (taken & RANK(7)) >> 40 | sketches->beside[i] >> 16;
        sketches->faults[i] = (~steps & bit(A1)) | (rooks & pinned) |
                              (pawn_attacks_up(position.pawns & pinned) & black);
    }
}

/* To be called for each position of a batch in turn. False if its plays must be found the long way.
 */
ALWAYS_INLINE bool sketch_next(Sketches *sketches, const Batch *batch, size_t i)
{
    if (!batch->traced)
        return false;
    if (i % SKETCHED_TOGETHER == 0)
        sketch_some(sketches, batch, i);
    return __builtin_expect(!sketches->faults[i % SKETCHED_TOGETHER], 1);
}

/* Sets the targets of the pushes of some pawns on rank 2. False if a mirrored play might take one
 * of them off his square in another way, or if a push might leave a capture en passant. */
ALWAYS_INLINE bool sketched_pushes(const Sketches *sketches, size_t i, Bitboard pawns,
                                   Bitboard *pushes)
{
    i %= SKETCHED_TOGETHER;
    *pushes =
        (sketches->pawns[PUSH][i] & pawns << 8) | (sketches->pawns[DOUBLE_PUSH][i] & pawns << 16);
    return !(sketches->engaged[i] & pawns);
}

ALWAYS_INLINE void sketched_plays(const Sketches *sketches, const Batch *batch, size_t i,
                                  Plays *plays)
{
    size_t place = i % SKETCHED_TOGETHER;
    FOR_UNROLLED (PawnMove move = 0; move < PAWN_MOVE_COUNT; move++)
        plays->pawns[move] = sketches->pawns[move][place];
    FOR_UNROLLED (int piece = 0; piece < USUAL_PIECES; piece++)
        plays->pieces[piece] =
            (ManPlays){sketches->targets[piece][place], first_square(sketches->men[piece][place]),
                       usual_pieces[piece]};
    plays->king = (ManPlays){sketches->king[place], batch->king, KING};
    plays->passing = 0;
    if (__builtin_expect(sketches->beside[place] != 0, 0)) {
        Symmetric position = key_decode(batch->keys[i]);
        plays->passing = passing_steps(&position, plays->pawns[DOUBLE_PUSH]);
    }
    plays->piece_count = USUAL_PIECES;
    plays->promotion_count = 0;
    plays->mates = 0;
}

#endif
