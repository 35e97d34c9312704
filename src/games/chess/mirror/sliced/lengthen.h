/* Turning many short keys into full ones, for the circuit. It has no table and no branch, so that
 * it vectorises. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_LENGTHEN_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_LENGTHEN_H

#include "games/chess/mirror/rules/short_key.h"
#include "games/chess/mirror/sliced/lanes.h"

typedef uint32_t Planes __attribute__((vector_size(LANE_BYTES))); /* one of each of some keys */

enum { PLANE_KEYS = LANE_BYTES / 4 };

/* 0 where the count is 32 or more. */
ALWAYS_INLINE Planes one_shifted(Planes counts)
{
#if LANE_BYTES == 64
    return (Planes)_mm512_sllv_epi32(_mm512_set1_epi32(1), (__m512i)counts);
#else
    return (Planes)_mm256_sllv_epi32(_mm256_set1_epi32(1), (__m256i)counts);
#endif
}

/* Each word of `a` and `b` in turn, from the lower or the upper half of each block. */
ALWAYS_INLINE Planes interleave_planes(Planes a, Planes b, bool upper)
{
#if LANE_BYTES == 64
    return (Planes)(upper ? _mm512_unpackhi_epi32((__m512i)a, (__m512i)b)
                          : _mm512_unpacklo_epi32((__m512i)a, (__m512i)b));
#else
    return (Planes)(upper ? _mm256_unpackhi_epi32((__m256i)a, (__m256i)b)
                          : _mm256_unpacklo_epi32((__m256i)a, (__m256i)b));
#endif
}

/* Transposes the 4 by 4 words that the rows have in each block. */
ALWAYS_INLINE void transpose_planes(Planes rows[4])
{
    FOR_UNROLLED (int round = 0; round < 2; round++) {
        Planes a = rows[0], b = rows[1], c = rows[2], d = rows[3];
        rows[0] = interleave_planes(a, c, false);
        rows[1] = interleave_planes(a, c, true);
        rows[2] = interleave_planes(b, d, false);
        rows[3] = interleave_planes(b, d, true);
    }
}

/* The pieces of PLANE_KEYS short entries, as full keys in their order. */
ALWAYS_INLINE void lengthen_pieces(const ShortEntry *entries, Planes keys[4])
{
    memcpy(keys, entries, 4 * sizeof *keys);
    transpose_planes(keys);
    Planes near[KEY_BYTES], far[KEY_BYTES];
    FOR_UNROLLED (int byte = QUEEN_BYTE; byte < KEY_BYTES; byte++) {
        Planes square = keys[byte / 4] >> (byte % 4 * 8 + 1) & 0x7f; /* 127 if he is absent */
        near[byte] = one_shifted(square);
        far[byte] = byte < ROOK_BYTES ? one_shifted(square ^ 56) : (Planes){0};
    }
    Planes queen = near[QUEEN_BYTE] | far[QUEEN_BYTE], far_men = far[QUEEN_BYTE];
    Planes knights = {0}, bishops = {0}, castling = {0};
    FOR_UNROLLED (int i = 0; i < 2; i++) {
        knights |= near[KNIGHT_BYTES + i] | far[KNIGHT_BYTES + i];
        bishops |= near[BISHOP_BYTES + i] | far[BISHOP_BYTES + i];
        far_men |= far[KNIGHT_BYTES + i] | far[BISHOP_BYTES + i];
        castling |= near[ROOK_BYTES + i] & ((keys[1] >> (16 + 8 * i) & 1) - 1);
    }
    keys[STRAIGHT] = queen | near[ROOK_BYTES] | near[ROOK_BYTES + 1];
    keys[DIAGONAL] = queen | knights | bishops | castling;
    keys[LEAPER] = knights | castling;
    keys[FAR] = far_men;
    transpose_planes(keys);
}

/* Each key gets the pawns and king of `others[its lowest byte & tags]`, but for any pawn whose pair
 * of squares a piece has just taken. It reads and writes up to PLANE_KEYS past the count. */
ALWAYS_INLINE void lengthen_keys(const ShortEntry *entries, size_t count, const MirrorKey *others,
                                 unsigned tags, MirrorKey *keys)
{
    for (size_t first = 0; first < count; first += PLANE_KEYS) {
        Planes pieces[4];
        lengthen_pieces(entries + first, pieces);
        FOR_UNROLLED (size_t i = 0; i < 4; i++) {
            const ShortEntry *some = entries + first + i * BLOCKS;
#define OTHERS(n) (__m128i) others[some[n].key & tags]
#if LANE_BYTES == 64
            __m512i rest = _mm512_broadcast_i32x4(OTHERS(0)), men = (__m512i)pieces[i];
            FOR_UNROLLED (int n = 1; tags && n < BLOCKS; n++)
                rest = _mm512_mask_broadcast_i32x4(rest, (__mmask16)(0xf << 4 * n), OTHERS(n));
            Planes pairs = (Planes)(_mm512_shuffle_epi32(men, 0x55 * STRAIGHT) |
                                    _mm512_shuffle_epi32(men, 0x55 * DIAGONAL));
#else
            __m256i rest = _mm256_setr_m128i(OTHERS(0), OTHERS(1)), men = (__m256i)pieces[i];
            Planes pairs = (Planes)(_mm256_shuffle_epi32(men, 0x55 * STRAIGHT) |
                                    _mm256_shuffle_epi32(men, 0x55 * DIAGONAL));
#endif
#undef OTHERS
            Planes whole = pieces[i] | ((Planes)rest & ~pairs);
            memcpy(keys + first + i * BLOCKS, &whole, sizeof whole);
        }
    }
}

#endif
