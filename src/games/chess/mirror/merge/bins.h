/* Where the children that arrive on a level wait to be merged.
 *
 * One table for a whole level would miss the cache at every insert. So arrivals are only sorted
 * into bins by their hash, which writes memory in long runs, and later each bin is merged on its
 * own in a table that the cache can hold. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_MERGE_BINS_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_MERGE_BINS_H

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "games/chess/mirror/brood.h"
#include "games/chess/mirror/pool.h"

typedef struct {
    Page *pages;   /* the newest first; the others are full */
    uint32_t room; /* for blocks in the newest */
    uint32_t page_count;
} Bin;

/* Each bin gathers a block in the cache, and adds it to its pages when it is full. */
typedef struct {
    Bin *bins;
    Block *gathering;
    uint8_t *gathered;
    uint32_t count;
    Pool *pool;
} Bins;

/* The choice of a bin mostly ignores the queen and bishops. Half of a position's children then go
 * to one bin together, and stay neighbours when they are merged and visited, which suits the caches
 * and the branch predictor. More than three such men could overfill a table, so they do count. */
ALWAYS_INLINE uint32_t bin_hash(const uint32_t *planes)
{
    uint32_t rooks = planes[STRAIGHT] & ~planes[DIAGONAL],
             sliders = planes[DIAGONAL] & ~planes[LEAPER];
    uint32_t many = drop_first(drop_first(drop_first(sliders))) ? sliders : 0;
    uint32_t hash = planes[LEAPER] * 0x9e3779b1 + (rooks ^ many) * 0x85ebca6b;
    return (hash ^ hash >> 15) * 0xc2b2ae35;
}

/* Where it can, this writes past the cache, which need not fetch the lines first. */
ALWAYS_INLINE void store_block(Block *to, const Block *from)
{
#ifdef __SSE2__
#pragma GCC unroll 20
    for (size_t i = 0; i < sizeof *from / sizeof(__m128i); i++)
        _mm_stream_si128((__m128i *)to + i, ((const __m128i *)from)[i]);
#else
    *to = *from;
#endif
}

ALWAYS_INLINE void bin_add_block(Bin *bin, Pool *pool, const Block *block)
{
    if (__builtin_expect(!bin->room, 0)) {
        Page *page = pool_take(pool);
        page->next = bin->pages;
        *bin = (Bin){page, (uint32_t)pool->page_blocks, bin->page_count + 1};
    }
    store_block(&bin->pages->blocks[pool->page_blocks - bin->room--], block);
}

ALWAYS_INLINE void bins_put(Bins bins, size_t bin, MirrorKey key, Digit digit)
{
    Block *block = &bins.gathering[bin];
    size_t place = bins.gathered[bin];
    block->keys[place] = key;
    block->digits[place] = digit;
    bins.gathered[bin] = (place + 1) % BLOCK_LENGTH;
    if (__builtin_expect(place + 1 == BLOCK_LENGTH, 0))
        bin_add_block(&bins.bins[bin], bins.pool, block);
}

/* One more than the most pages that adding a brood to so many bins can take. */
static inline size_t pages_for_brood(const Pool *pool, size_t bin_count)
{
    return bin_count + LARGEST_BROOD / (BLOCK_LENGTH * pool->page_blocks) + 1;
}

static __attribute__((noinline)) void bins_add(Bins bins, const Brood *brood)
{
    uint32_t chosen[LARGEST_BROOD];
    size_t count = brood->count;
    for (size_t i = 0; i < count; i++)
        chosen[i] = (bin_hash(planes_of(brood->keys) + 4 * i) >> 16) * bins.count >> 16;
    for (size_t i = 0; i < count; i++)
        bins_put(bins, chosen[i], brood->keys[i], brood->digits[i]);
}

#endif
