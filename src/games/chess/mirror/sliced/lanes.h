/* Sets of lanes: one bit for each position of a batch, in the widest vector that the file is
 * compiled for. That must be AVX2 at least. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_LANES_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_LANES_H

#include <immintrin.h>
#include <string.h>

#include "games/chess/mirror/rules/short_key.h"

#ifdef __AVX512VBMI2__
#define LANE_BYTES 64
#else
#define LANE_BYTES 32
#endif

/* Vectors pass only between static functions, so their calling convention is of no concern. */
#pragma GCC diagnostic ignored "-Wpsabi"

#define FOR_UNROLLED _Pragma("GCC unroll 64") for

enum {
    LANE_COUNT = 8 * LANE_BYTES,
    LANE_WORDS = LANE_BYTES / 8,
    BLOCKS = LANE_BYTES / 16, /* of 128 bits, and so keys to a vector */
};

typedef uint64_t Lanes __attribute__((vector_size(LANE_BYTES)));

#define NO_LANES ((Lanes){0})
#define ALL_LANES (~NO_LANES)

/* AVX-512 does any function of three vectors in one instruction, which compilers often miss. */
#if LANE_BYTES == 64
#define OF_THREE(table, a, b, c, plainly)                                                          \
    (Lanes) _mm512_ternarylogic_epi64((__m512i)(a), (__m512i)(b), (__m512i)(c), table)
#else
#define OF_THREE(table, a, b, c, plainly) (plainly)
#endif

/* For tight loops. gcc 12 would make ~b on its own, by an instruction that waits for whatever its
 * register held before. */
ALWAYS_INLINE Lanes but_not(Lanes a, Lanes b)
{
    return OF_THREE(0x30, a, b, b, a & ~b);
}

ALWAYS_INLINE Lanes choose(Lanes condition, Lanes then, Lanes otherwise)
{
    return OF_THREE(0xe2, then, condition, otherwise, otherwise ^ ((then ^ otherwise) & condition));
}

/* Adds two bits to *sum in each lane, and returns the carry. */
ALWAYS_INLINE Lanes add_bits(Lanes *sum, Lanes a, Lanes b)
{
    Lanes old = *sum;
    *sum = OF_THREE(0x96, old, a, b, old ^ (a ^ b));
    return OF_THREE(0xd4, a, b, *sum, (a & b) | (old & (a ^ b)));
}

/* The bytes of the lower or upper half of each block of `a` and `b`, in turn. */
ALWAYS_INLINE Lanes interleave(Lanes a, Lanes b, bool upper)
{
#if LANE_BYTES == 64
    return (Lanes)(upper ? _mm512_unpackhi_epi8((__m512i)a, (__m512i)b)
                         : _mm512_unpacklo_epi8((__m512i)a, (__m512i)b));
#else
    return (Lanes)(upper ? _mm256_unpackhi_epi8((__m256i)a, (__m256i)b)
                         : _mm256_unpacklo_epi8((__m256i)a, (__m256i)b));
#endif
}

/* Transposes the 16 by 16 bytes that the rows have in each block. */
ALWAYS_INLINE void transpose_bytes(Lanes rows[16])
{
    FOR_UNROLLED (int gap = 8; gap; gap /= 2)
        FOR_UNROLLED (int i = 0; i < 16; i++)
            if (!(i & gap)) {
                Lanes a = rows[i], b = rows[i + gap];
                rows[i] = interleave(a, b, false);
                rows[i + gap] = interleave(a, b, true);
            }
}

/* Transposes the 8 by 8 bits that the rows have in each byte. */
ALWAYS_INLINE void transpose_bits(Lanes rows[8])
{
    FOR_UNROLLED (int gap = 4; gap; gap /= 2)
        FOR_UNROLLED (int i = 0; i < 8; i++)
            if (!(i & gap)) {
                Lanes lower = NO_LANES | UINT64_MAX / (((uint64_t)1 << gap) + 1);
                Lanes a = rows[i], b = rows[i + gap];
                rows[i] = choose(lower, a, b << gap);
                rows[i + gap] = choose(lower, a >> gap, b);
            }
}

ALWAYS_INLINE void transpose_each_byte(Lanes slices[128])
{
    for (Lanes *byte = slices; byte < slices + 128; byte += 8) {
        Lanes rows[8];
        FOR_UNROLLED (int i = 0; i < 8; i++)
            rows[i] = byte[i];
        transpose_bits(rows);
        FOR_UNROLLED (int i = 0; i < 8; i++)
            byte[i] = rows[i];
    }
}

/* Turns LANE_COUNT keys into a set of lanes for each bit of a key. */
ALWAYS_INLINE void slice_keys(const MirrorKey *keys, Lanes slices[128])
{
    for (int part = 0; part < 8; part++) {
        Lanes rows[16];
        FOR_UNROLLED (int i = 0; i < 16; i++)
            memcpy(&rows[i], keys + (16 * part + i) * BLOCKS, sizeof(Lanes));
        transpose_bytes(rows);
        FOR_UNROLLED (int i = 0; i < 16; i++)
            slices[8 * i + part] = rows[i];
    }
    transpose_each_byte(slices);
}

/* The other way: gathers the 128 bits of each lane, in the order of the keys. Spoils the slices. */
static inline void join_slices(Lanes slices[128], KeyHalves *joined)
{
    transpose_each_byte(slices);
    for (int part = 0; part < 8; part++) {
        Lanes rows[16];
        FOR_UNROLLED (int i = 0; i < 16; i++)
            rows[i] = slices[8 * i + part];
        transpose_bytes(rows);
        FOR_UNROLLED (int i = 0; i < 16; i++)
            memcpy(joined + (16 * part + i) * BLOCKS, &rows[i], sizeof(Lanes));
    }
}

/* Which of the keys that slice_keys took is in a bit of a word. */
ALWAYS_INLINE int key_of_lane(int word, int bit_of_word)
{
    int part = bit_of_word % 8, row = word % 2 * 8 + bit_of_word / 8;
    return (16 * part + row) * BLOCKS + word / 2;
}

/* Writes 64 * word + bit for each lane of a sparse set, and up to 4 numbers more. Returns how many.
 */
ALWAYS_INLINE size_t list_lanes(Lanes lanes, uint16_t *list)
{
    size_t count = 0;
    for (int word = 0; word < LANE_WORDS; word++) {
        uint64_t set = lanes[word];
        uint16_t *out = list + count;
        count += (size_t)popcount(set);
        do
            FOR_UNROLLED (int i = 0; i < 4; i++)
                *out++ = (uint16_t)(64 * (size_t)word + pop_square_or_64(&set));
        while (set);
    }
    return count;
}

/* A number below 256 in each lane, lowest bit first. */
typedef struct {
    Lanes bits[8];
} LaneNumbers;

/* Adds 1 for each of eight sets to the three lowest bits, and returns the carry. */
ALWAYS_INLINE Lanes add_eight_sets(LaneNumbers *numbers, const Lanes sets[8])
{
    Lanes *bits = numbers->bits, fours[2];
    FOR_UNROLLED (int half = 0; half < 2; half++) {
        Lanes twos = add_bits(&bits[0], sets[4 * half], sets[4 * half + 1]);
        fours[half] =
            add_bits(&bits[1], twos, add_bits(&bits[0], sets[4 * half + 2], sets[4 * half + 3]));
    }
    return add_bits(&bits[2], fours[0], fours[1]);
}

ALWAYS_INLINE void add_carry(LaneNumbers *numbers, int place, Lanes carry)
{
    FOR_UNROLLED (; place < 8; place++) {
        Lanes old = numbers->bits[place];
        numbers->bits[place] ^= carry;
        carry &= old;
    }
}

/* A bit for each word. */
ALWAYS_INLINE uint64_t equal_words(Lanes a, Lanes b)
{
#if LANE_BYTES == 64
    return _mm512_cmpeq_epi64_mask((__m512i)a, (__m512i)b);
#else
    return (uint64_t)_mm256_movemask_pd((__m256d)(a == b));
#endif
}

/* The keys of LANE_WORDS entries, or with `half` 1 their weights. */
ALWAYS_INLINE Lanes halves_of(const ShortEntry *entries, int half)
{
    Lanes first, second;
    memcpy(&first, entries, sizeof first);
    memcpy(&second, entries + BLOCKS, sizeof second);
#if LANE_BYTES == 64
    Lanes places = (Lanes){0, 2, 4, 6, 8, 10, 12, 14} + (uint64_t)half;
    return (Lanes)_mm512_permutex2var_epi64((__m512i)first, (__m512i)places, (__m512i)second);
#else
    __m256i mixed = half ? _mm256_unpackhi_epi64((__m256i)first, (__m256i)second)
                         : _mm256_unpacklo_epi64((__m256i)first, (__m256i)second);
    return (Lanes)_mm256_permute4x64_epi64(mixed, 0xd8);
#endif
}

/* A byte for each word. */
ALWAYS_INLINE Lanes widen_bytes(const uint8_t *bytes)
{
#if LANE_BYTES == 64
    return (Lanes)_mm512_cvtepu8_epi64(_mm_loadl_epi64((const __m128i *)bytes));
#else
    return (Lanes)_mm256_cvtepu8_epi64(_mm_loadu_si32(bytes));
#endif
}

/* The products of the words' lower halves. */
ALWAYS_INLINE Lanes multiply_halves(Lanes a, Lanes b)
{
#if LANE_BYTES == 64
    return (Lanes)_mm512_mul_epu32((__m512i)a, (__m512i)b);
#else
    return (Lanes)_mm256_mul_epu32((__m256i)a, (__m256i)b);
#endif
}

/* The words of `high` count 2^32 times. Neither vector's sum may pass 64 bits. */
ALWAYS_INLINE Count sum_of_halves(Lanes low, Lanes high)
{
    uint64_t sums[2] = {0};
    for (int word = 0; word < LANE_WORDS; word++) {
        sums[0] += low[word];
        sums[1] += high[word];
    }
    return sums[0] + ((Count)sums[1] << 32);
}

/* The sum of the lanes' numbers, each times the weight of its key. It adds the weights themselves
 * to `*all`. */
ALWAYS_INLINE Count weigh_numbers(LaneNumbers numbers, const uint64_t *weights, Count *all)
{
    transpose_bits(numbers.bits);
    uint8_t bytes[8][BLOCKS][16], by_key[LANE_COUNT];
    memcpy(bytes, numbers.bits, sizeof bytes);
    for (int part = 0; part < 8; part++)
        for (int row = 0; row < 16; row++)
            for (int block = 0; block < BLOCKS; block++)
                by_key[(16 * part + row) * BLOCKS + block] = bytes[part][block][row];
    Lanes low = NO_LANES, high = NO_LANES, plain_low = NO_LANES, plain_high = NO_LANES;
    for (int key = 0; key < LANE_COUNT; key += LANE_WORDS) {
        Lanes some, factors = widen_bytes(by_key + key);
        memcpy(&some, weights + key, sizeof some);
        low += multiply_halves(some, factors);
        high += multiply_halves(some >> 32, factors);
        plain_low += some;
        plain_high += some >> 32;
    }
    *all += sum_of_halves(plain_low - (plain_high << 32), plain_high);
    return sum_of_halves(low, high);
}

#endif
