/* Writing the key for each of a set of target squares.
 *
 * A move and its reflection empty one pair of squares and fill another, whatever they capture. The
 * keys are written `stride` or more at a time, since a loop that stops after a varying few is
 * mispredicted at more cost than the spare stores. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_STEPS_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_STEPS_H

#include "games/chess/mirror/key.h"

enum { SPARE_KEYS = 16 }; /* the most that are written past the last */

#ifdef __AVX512VBMI2__

#include <immintrin.h>

typedef uint32_t FourKeys __attribute__((vector_size(64)));
typedef uint8_t SquareList __attribute__((vector_size(64)));

#define RANK_FROM(n) n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7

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

/* `advance` is how far behind each target its man stands, or 0 if `key` is already without him. A
 * rotation ignores the 32 that marks the near half, where a shift gives nothing. */
ALWAYS_INLINE MirrorKey *write_steps(MirrorKey key, Piece piece, Bitboard targets, int advance,
                                     int stride, MirrorKey *out)
{
    const __m512i one = _mm512_set1_epi32(1), keys = _mm512_broadcast_i32x4((__m128i)key);
    const __m512i code = _mm512_broadcast_i32x4((__m128i)-key_code(piece));
    __m512i to = list_squares(targets), from = list_squares(targets >> advance);
    uint32_t count = (uint32_t)popcount(targets), done = 0;
    do {
#pragma GCC unroll 4
        for (int i = 0; i < stride; i += 4, done += 4) {
            __m512i left = keys, target = spread(to, done);
            if (advance)
                left = _mm512_andnot_si512(_mm512_rolv_epi32(one, spread(from, done)), keys);
            __m512i man = _mm512_mask_sllv_epi32(code, 0x1111 << FAR, one, target);
            __m512i pair = _mm512_rolv_epi32(one, target);
            _mm512_storeu_si512(out + done, _mm512_ternarylogic_epi32(pair, man, left, 0xca));
        }
    } while (__builtin_expect(done < count, 0));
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
