/* Counts already found, by board and depth. A hash only chooses the place: whole boards are
 * compared, so a hit is always right. A full cache forgets its smaller counts.
 *
 * It starts small and doubles, so a small job takes little memory however much it is
 * allowed. */
#ifndef GAMECENSUS_GAMES_CHESS_PERFT_CACHE_H
#define GAMECENSUS_GAMES_CHESS_PERFT_CACHE_H

#include "base/count.h"
#include "games/chess/perft/board.h"

typedef struct {
    PerftBoard board; /* all zero, which no real board is, where the entry is free */
    Count packed;     /* the count, above eight bits of depth */
} CacheEntry;

typedef struct {
    CacheEntry entries[2];
} CacheBucket;

typedef struct {
    CacheBucket *buckets; /* owned; NULL for no cache */
    size_t size, limit;   /* buckets in use, and allowed */
    size_t stores;
} Cache;

/* It has one bucket at least, and grows to `bytes` unless the system refuses. False if it refuses
 * even the first few. */
bool cache_open(Cache *cache, uint64_t bytes);
void cache_close(Cache *cache);

static inline uint64_t cache_fold(uint64_t a, uint64_t b)
{
    unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

static inline uint64_t board_hash(const PerftBoard *board)
{
    return cache_fold(board->own ^ 0x9e3779b97f4a7c15, board->marked ^ 0xbf58476d1ce4e5b9) +
           cache_fold(board->straight ^ 0x94d049bb133111eb, board->diagonal ^ 0xd6e8feb86659fd93);
}

static inline CacheBucket *cache_bucket(const Cache *cache, const PerftBoard *board, int depth)
{
    uint64_t hash = (board_hash(board) + depth) * 0x9e3779b97f4a7c15;
    return &cache->buckets[(unsigned __int128)hash * cache->size >> 64];
}

static inline void cache_prefetch(const Cache *cache, const PerftBoard *board, int depth)
{
    const CacheBucket *bucket = cache_bucket(cache, board, depth);
    __builtin_prefetch(bucket);
    __builtin_prefetch(&bucket->entries[1].packed);
}

static inline bool cache_find(const Cache *cache, const PerftBoard *board, int depth, Count *count)
{
    const CacheEntry *entry = cache_bucket(cache, board, depth)->entries;
    entry += board_equal(&entry[1].board, board) & ((uint8_t)entry[1].packed == depth);
    *count = entry->packed >> 8;
    return board_equal(&entry->board, board) & ((uint8_t)entry->packed == depth);
}

/* The depth must be below 256. A count of more than 120 bits is not kept. */
void cache_store(Cache *cache, const PerftBoard *board, int depth, Count count);

#endif
