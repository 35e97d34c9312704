/* Allocations that are freed together. */
#ifndef GAMECENSUS_STORE_ARENA_H
#define GAMECENSUS_STORE_ARENA_H

#include <stdlib.h>

#include "base/alloc.h"

/* Empty when zeroed. */
typedef struct {
    void **blocks;
    size_t count;
} Pool;

/* Takes a block from malloc, and returns it. */
static inline void *pool_keep(Pool *pool, void *block)
{
    pool->blocks = alloc_resize(pool->blocks, pool->count + 1, sizeof *pool->blocks);
    return pool->blocks[pool->count++] = block;
}

static inline void *pool_zeroed(Pool *pool, size_t count, size_t size)
{
    return pool_keep(pool, alloc_zeroed(count, size));
}

static inline char *pool_text(Pool *pool, const char *text)
{
    return pool_keep(pool, alloc_printf("%s", text));
}

static inline void pool_free(Pool *pool)
{
    for (size_t i = 0; i < pool->count; i++)
        free(pool->blocks[i]);
    free(pool->blocks);
    *pool = (Pool){0};
}

#endif
