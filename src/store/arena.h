/* Allocations that are freed together. */
#ifndef GAMECENSUS_STORE_ARENA_H
#define GAMECENSUS_STORE_ARENA_H

#include <stdlib.h>

#include "base/alloc.h"

/* Empty when zeroed. */
typedef struct {
    void **blocks;
    size_t count;
} Arena;

/* Takes a block from malloc, and returns it. */
static inline void *arena_keep(Arena *arena, void *block)
{
    arena->blocks = alloc_resize(arena->blocks, arena->count + 1, sizeof *arena->blocks);
    return arena->blocks[arena->count++] = block;
}

static inline void *arena_zeroed(Arena *arena, size_t count, size_t size)
{
    return arena_keep(arena, alloc_zeroed(count, size));
}

static inline char *arena_text(Arena *arena, const char *text)
{
    return arena_keep(arena, alloc_printf("%s", text));
}

static inline void arena_free(Arena *arena)
{
    for (size_t i = 0; i < arena->count; i++)
        free(arena->blocks[i]);
    free(arena->blocks);
    *arena = (Arena){0};
}

#endif
