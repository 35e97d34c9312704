/* Dropping the short entries that a HomeFilter does not keep. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_PRUNING_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_PRUNING_H

#include "games/chess/mirror/merge/home_filter.h"
#include "games/chess/mirror/sliced/lanes.h"

typedef int8_t LaneBytes __attribute__((vector_size(LANE_BYTES)));

/* A bit for each of LANE_WORDS keys that is kept. Their lowest bytes are the king's squares. */
ALWAYS_INLINE uint64_t filter_keeps(const HomeFilter *filter, Lanes keys)
{
    LaneBytes bytes = (LaneBytes)(keys | 0x0101ULL << 8 * ROOK_BYTES), scores = (LaneBytes){0} + 2;
    FOR_UNROLLED (int i = 0; i < 2; i++)
        scores += (bytes == (LaneBytes)(NO_LANES | filter->homes[i])) &
                  (LaneBytes)(NO_LANES | filter->scores[i]);
#if LANE_BYTES == 64
    Lanes sums = (Lanes)_mm512_sad_epu8((__m512i)scores, _mm512_setzero_si512());
#else
    Lanes sums = (Lanes)_mm256_sad_epu8((__m256i)scores, _mm256_setzero_si256());
#endif
    Lanes excess = (uint64_t)(filter->most + 2 * KEY_BYTES) - sums;
    return equal_words(excess >> 63, NO_LANES);
}

/* A bit for each of 1 to 64 keys that is kept. It reads to the end of a vector. */
ALWAYS_INLINE uint64_t keys_kept(const HomeFilter *filter, const ShortKey *keys, size_t count,
                                 Square king)
{
    uint64_t kept = filter->drops_any ? 0 : ~0ULL;
    for (size_t i = 0; filter->drops_any && i < count; i += LANE_WORDS) {
        Lanes some;
        memcpy(&some, keys + i, sizeof some);
        kept |= filter_keeps(filter, (some & ~0xffULL) | (uint64_t)king) << i;
    }
    return kept & ~0ULL >> (64 - count);
}

/* Moves those that are kept to the front, and returns their number. It reads up to a multiple
 * of 64.
 */
static size_t prune_entries(const HomeFilter *filter, ShortEntry *entries, size_t count)
{
    if (!filter->drops_any)
        return count;
    ShortEntry *out = entries;
    for (size_t first = 0; first < count; first += 64) {
        uint64_t kept = 0;
        FOR_UNROLLED (size_t i = 0; i < 64; i += LANE_WORDS)
            kept |= filter_keeps(filter, halves_of(entries + first + i, 0)) << i;
        for (kept &= ~0ULL >> (64 - smaller(count - first, 64)); kept;)
            *out++ = entries[first + (size_t)pop_square(&kept)];
    }
    return (size_t)(out - entries);
}

#endif
