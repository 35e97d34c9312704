/* The memory that a team of threads shares, in equal pages that are asked of the system only when
 * they are needed. A page belongs to the thread that first touched it, and so lies near its core.
 * Another thread borrows it only when the budget has no new page left.
 *
 * The budget is soft: a page is never refused for its sake. Callers compare `taken` with it where
 * they are able to stop. */
#ifndef GAMECENSUS_BASE_PAGE_POOL_H
#define GAMECENSUS_BASE_PAGE_POOL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* A page has a header, and spare bytes at its end so that a vector may read past any piece. */
enum { PAGE_HEADER = 64, PAGE_OVERHEAD = PAGE_HEADER + 64 };

typedef struct PoolPage PoolPage;
typedef struct PoolThread PoolThread;

typedef struct {
    size_t page_size, budget; /* bytes; pages */
    int thread_count;
    PoolThread *threads;
    atomic_size_t mapped, taken; /* pages */
} PagePool;

/* One thread's pieces that are all released together. Start with just `pool` and `thread` set. */
typedef struct {
    PagePool *pool;
    int thread;
    PoolPage *pages;
    char *next;
    size_t room;
} PageArena;

/* `page_size` is a power of two, from 4 kB. False if memory is refused. */
bool page_pool_start(PagePool *pool, size_t page_size, size_t budget, int threads);
void page_pool_free(PagePool *pool);

static inline size_t page_pool_taken(const PagePool *pool)
{
    return atomic_load_explicit((atomic_size_t *)&pool->taken, memory_order_relaxed);
}

bool page_arena_turn(PageArena *arena);

/* A piece of at most `page_size` - PAGE_OVERHEAD bytes, aligned to 16 and not zeroed. NULL if the
 * system refuses memory. */
static inline void *page_arena_take(PageArena *arena, size_t size)
{
    size = (size + 15) / 16 * 16;
    if (size > arena->room && !page_arena_turn(arena))
        return NULL;
    void *piece = arena->next;
    arena->next += size;
    arena->room -= size;
    return piece;
}

/* Gives back all its pages, and leaves it empty. No other thread may be using the pool. */
void page_arena_release(PageArena *arena);

#endif
