/* Writing the key for each of a set of target squares.
 *
 * A move and its reflection empty one pair of squares and fill another, whatever they capture. The
 * keys are written `stride` or more at a time, since a loop that stops after a varying few is
 * mispredicted at more cost than the spare stores. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_RULES_STEPS_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_RULES_STEPS_H

#include "games/chess/mirror/rules/key.h"

enum { SPARE_KEYS = 16 }; /* the most that are written past the last */

#ifdef __AVX512VBMI2__

#include <immintrin.h>

typedef uint32_t FourKeys __attribute__((vector_size(64)));
typedef uint8_t SquareList __attribute__((vector_size(64)));

#define RANK_FROM(n) (n), (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6, (n) + 7

/* A byte for each square of a set: the number of its pair, plus 32 in the near half. */
ALWAYS_INLINE __m512i list_squares(Bitboard set)
{
    const SquareList all = {RANK_FROM(32), RANK_FROM(40), RANK_FROM(48), RANK_FROM(56),
                            RANK_FROM(24), RANK_FROM(16), RANK_FROM(8),  RANK_FROM(0)};
    return _mm512_mask_compress_epi8((__m512i)all, set, (__m512i)all);
}

/* Four bytes of a list, each in all the planes of a key. */
ALWAYS_INLINE __m512i spread(__m512i list, uint32_t first)
{
    const FourKeys places = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
    return _mm512_maskz_permutexvar_epi8(0x1111111111111111, (__m512i)(places + first), list);
}

/* A rotation ignores the 32 that marks the near half, where a shift gives nothing. */
ALWAYS_INLINE void write_four(MirrorKey key, Piece piece, Bitboard targets, int advance,
                              uint32_t first, MirrorKey *out)
{
    const __m512i one = _mm512_set1_epi32(1);
    const __m512i code = _mm512_broadcast_i32x4((__m128i)-key_code(piece));
    __m512i left = _mm512_broadcast_i32x4((__m128i)key), to = spread(list_squares(targets), first);
    if (advance) {
        __m512i from = spread(list_squares(targets >> advance), first);
        left = _mm512_andnot_si512(_mm512_rolv_epi32(one, from), left);
    }
    __m512i man = _mm512_mask_sllv_epi32(code, 0x1111 << FAR, one, to);
    __m512i pair = _mm512_rolv_epi32(one, to);
    _mm512_storeu_si512(out + first, _mm512_ternarylogic_epi32(pair, man, left, 0xca));
}

/* `advance` is how far behind each target its man stands, or 0 if `key` is already without him. */
ALWAYS_INLINE MirrorKey *write_steps(MirrorKey key, Piece piece, Bitboard targets, int advance,
                                     int stride, MirrorKey *out)
{
    int count = popcount(targets), done = 0;
#pragma GCC unroll 4
    for (; done < stride; done += 4)
        write_four(key, piece, targets, advance, (uint32_t)done, out);
    for (; __builtin_expect(done < count, 0); done += 4)
        write_four(key, piece, targets, advance, (uint32_t)done, out);
    return out + count;
}

#else

/* `advance` is how far behind each target its man stands, or 0 if `key` is already without him. */
ALWAYS_INLINE MirrorKey *write_steps(MirrorKey key, Piece piece, Bitboard targets, int advance,
                                     int stride, MirrorKey *out)
{
    MirrorKey *end = out + popcount(targets);
    do {
#pragma GCC unroll 16
        for (int i = 0; i < stride; i++) {
            size_t to = pop_square_or_64(&targets);
            MirrorKey left = advance ? key & key_tables.without[to - (size_t)advance] : key;
            out[i] = (left & key_tables.without[to]) | key_tables.of_man[piece][to];
        }
        out += stride;
    } while (targets);
    return end;
}

#endif

#endif
