#include "games/chess/perft/cache.h"

#include <sys/mman.h>

#include "base/alloc.h"

enum { FIRST_SIZE = 1 << 12 };

bool cache_open(Cache *cache, uint64_t bytes)
{
    size_t limit = bytes < sizeof(CacheBucket) ? 1 : bytes / sizeof(CacheBucket);
    size_t size = limit < FIRST_SIZE ? limit : FIRST_SIZE;
    *cache = (Cache){alloc_pages(size * sizeof(CacheBucket)), size, limit, 0};
    return cache->buckets;
}

void cache_close(Cache *cache)
{
    alloc_free_pages(cache->buckets, cache->size * sizeof(CacheBucket));
    *cache = (Cache){0};
}

/* The first entry keeps the count of the greater depth, and the second takes what comes. */
static void place(Cache *cache, CacheEntry entry)
{
    CacheEntry *entries = cache_bucket(cache, &entry.board, (uint8_t)entry.packed)->entries;
    bool deeper = (uint8_t)entry.packed >= (uint8_t)entries[0].packed;
    entries[1] = deeper ? entries[0] : entry;
    if (deeper)
        entries[0] = entry;
}

/* An entry's bucket can only move up, so working down from the top moves each just once. */
static void grow(Cache *cache)
{
    size_t old_size = cache->size, size = old_size < cache->limit / 2 ? 2 * old_size : cache->limit;
    void *buckets = mremap(cache->buckets, old_size * sizeof(CacheBucket),
                           size * sizeof(CacheBucket), MREMAP_MAYMOVE);
    if (buckets == MAP_FAILED) {
        cache->limit = old_size;
        return;
    }
    cache->buckets = buckets;
    cache->size = size;
    for (size_t i = old_size; i--;) {
        CacheBucket old = cache->buckets[i];
        cache->buckets[i] = (CacheBucket){0};
        for (int j = 1; j >= 0; j--)
            if (old.entries[j].board.own)
                place(cache, old.entries[j]);
    }
}

void cache_store(Cache *cache, const PerftBoard *board, int depth, Count count)
{
    if (count >> 120)
        return;
    if (++cache->stores > cache->size / 2 && cache->size < cache->limit)
        grow(cache);
    place(cache, (CacheEntry){*board, count << 8 | (Count)depth});
}
