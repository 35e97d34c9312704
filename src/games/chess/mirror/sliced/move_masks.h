/* Finding the plays of positions whose children are wanted. The circuit does the hard part, and the
 * rest is done here for a few positions at a time, with no branch or table, so that it vectorises.
 */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_MOVE_MASKS_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_MOVE_MASKS_H

#include "games/chess/mirror/rules/plays.h"
#include "games/chess/mirror/rules/short_key.h"
#include "games/chess/mirror/sliced/batches.h"

enum { MASKED_TOGETHER = 32 };

typedef struct {
    _Alignas(64) Bitboard faults[MASKED_TOGETHER]; /* not 0 if the rest means nothing */
    Bitboard pawns[PAWN_MOVE_COUNT][MASKED_TOGETHER];
    Bitboard targets[KEY_BYTES][MASKED_TOGETHER]; /* by byte of the short key */
    Bitboard beside[MASKED_TOGETHER]; /* double steps whose reflection lands beside a pawn */
    uint64_t counts[MASKED_TOGETHER]; /* of all the plays, none of which mates */
} MoveMasks;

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

/* One set of targets serves all the pawns: only one can be pushed to a square, and those that can
 * capture there are alike unless one is pinned. That, or a pinned rook, is a fault. */
static __attribute__((noinline)) void find_masks(MoveMasks *restrict masks,
                                                 const Batch *restrict batch, size_t first)
{
    const uint32_t *planes = planes_of(batch->keys + first);
    const Bitboard *sliders = (const Bitboard *)(batch->sliders + first);
    const Bitboard *others = (const Bitboard *)(batch->others + first);
    Bitboard checks = knight_attacks(mirror_square(batch->king));
    for (size_t i = 0; i < MASKED_TOGETHER; i++) {
        Symmetric position = planes_decode(planes + 4 * i);
        Bitboard open = ~position.white, black = position.occupied & open;
        Bitboard steps = others[2 * i], pinned = others[2 * i + 1] & position.white;
        Bitboard queens = position.diagonal & position.straight;
        Bitboard diagonals = sliders[2 * i + 1] & open;
        Bitboard knights = position.knights, last_knight = all_but_first(knights);
        uint32_t rooks = (uint32_t)(position.straight & ~queens), last_rook = drop_first(rooks);
        uint32_t empty = (uint32_t)~position.occupied;
        masks->targets[KING_BYTE][i] = others[2 * i + 1] & open;
        masks->targets[QUEEN_BYTE][i] = sliders[2 * i] & open;
        masks->targets[KNIGHT_BYTES][i] =
            knight_leaps((knights ^ last_knight) & ~pinned) & open & ~checks;
        masks->targets[KNIGHT_BYTES + 1][i] = knight_leaps(last_knight & ~pinned) & open & ~checks;
        masks->targets[BISHOP_BYTES][i] = diagonals & LIGHT_SQUARES;
        masks->targets[BISHOP_BYTES + 1][i] = diagonals & ~LIGHT_SQUARES;
        masks->targets[ROOK_BYTES][i] = rook_slides(rooks ^ last_rook, empty) & open;
        masks->targets[ROOK_BYTES + 1][i] = rook_slides(last_rook, empty) & open;

        Bitboard pawns[PAWN_MOVE_COUNT];
        pawn_targets(&position, position.pawns, steps, pawns);
        FOR_UNROLLED (PawnMove move = 0; move < PAWN_MOVE_COUNT; move++)
            masks->pawns[move][i] = pawns[move];
        masks->beside[i] = steps_beside_pawn(&position, pawns[DOUBLE_PUSH]);
        masks->faults[i] = (~steps & bit(A1)) | (rooks & pinned) |
                           (pawn_attacks_up(position.pawns & pinned) & black);
    }
    for (size_t i = 0; i < MASKED_TOGETHER; i++) {
        uint64_t count = 0;
        FOR_UNROLLED (int byte = 0; byte < KEY_BYTES; byte++)
            count += (uint64_t)popcount(masks->targets[byte][i]);
        FOR_UNROLLED (PawnMove move = 0; move < PAWN_MOVE_COUNT; move++)
            count += (uint64_t)popcount(masks->pawns[move][i]);
        masks->counts[i] = count;
    }
}

/* To be called for each position of a batch in turn. False if its plays must be found the long way.
 */
ALWAYS_INLINE bool masks_next(MoveMasks *masks, const Batch *batch, size_t i)
{
    if (!batch->traced)
        return false;
    if (i % MASKED_TOGETHER == 0)
        find_masks(masks, batch, i);
    return __builtin_expect(!masks->faults[i % MASKED_TOGETHER], 1);
}

ALWAYS_INLINE void masked_targets(const MoveMasks *masks, size_t i, Bitboard targets[KEY_BYTES])
{
    FOR_UNROLLED (int byte = 0; byte < KEY_BYTES; byte++)
        targets[byte] = masks->targets[byte][i % MASKED_TOGETHER];
}

/* Leaves the pieces' plays unset. */
ALWAYS_INLINE void masked_pawn_and_king_plays(const MoveMasks *masks, const Batch *batch, size_t i,
                                              Plays *plays)
{
    size_t place = i % MASKED_TOGETHER;
    FOR_UNROLLED (PawnMove move = 0; move < PAWN_MOVE_COUNT; move++)
        plays->pawns[move] = masks->pawns[move][place];
    plays->king = (ManPlays){masks->targets[KING_BYTE][place], batch->king, KING};
    plays->passing = 0;
    if (__builtin_expect(masks->beside[place] != 0, 0)) {
        Symmetric position = key_decode(batch->keys[i]);
        plays->passing = passing_steps(&position, plays->pawns[DOUBLE_PUSH]);
    }
    plays->promotion_count = 0;
}

/* The long way, for an ordinary position with both of its keys. */
static __attribute__((noinline)) void find_plays_by_byte(MirrorKey key, ShortKey short_key,
                                                         Plays *plays, Bitboard targets[KEY_BYTES])
{
    Symmetric position = key_decode(key);
    find_plays(&position, plays);
    Bitboard by_square[65];
    by_square[64] = 0;
    for (int i = plays->piece_count; i--;) /* the padding, which claims a1, first */
        by_square[plays->pieces[i].from] = plays->pieces[i].targets;
    targets[KING_BYTE] = plays->king.targets;
    for (int byte = QUEEN_BYTE; byte < KEY_BYTES; byte++)
        targets[byte] = by_square[smaller(key_byte(short_key, byte) / 2, 64)];
}

#endif
