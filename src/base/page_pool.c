#include "base/page_pool.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

/* Pages are mapped so many at a time, which is enough for huge pages of the system. */
enum { EXTENT_PAGES = 16 };

struct PoolPage {
    _Atomic(PoolPage *) next; /* in its arena, or among the free ones */
    int owner;
    PoolPage *earlier_extent; /* in the first page of an extent */
};

struct PoolThread {
    _Alignas(64) _Atomic(PoolPage *) free;
    PoolPage *extent; /* the latest */
    size_t untouched; /* of its pages */
};

bool page_pool_start(PagePool *pool, size_t page_size, size_t budget, int threads)
{
    size_t size = (size_t)threads * sizeof(PoolThread);
    *pool = (PagePool){page_size, budget, threads, aligned_alloc(64, size), 0, 0};
    return pool->threads && memset(pool->threads, 0, size);
}

void page_pool_free(PagePool *pool)
{
    for (int i = 0; pool->threads && i < pool->thread_count; i++)
        for (PoolPage *extent = pool->threads[i].extent, *earlier; extent; extent = earlier) {
            earlier = extent->earlier_extent;
            alloc_free_pages(extent, EXTENT_PAGES * pool->page_size);
        }
    free(pool->threads);
    pool->threads = NULL;
}

/* Pages are never given back while others are taken, so a page cannot leave and return unseen. */
static PoolPage *take_free(PoolThread *thread)
{
    PoolPage *page = atomic_load(&thread->free);
    while (page && !atomic_compare_exchange_weak(&thread->free, &page, atomic_load(&page->next)))
        ;
    return page;
}

static PoolPage *take_new(PagePool *pool, int owner)
{
    PoolThread *thread = &pool->threads[owner];
    if (!thread->untouched) {
        PoolPage *extent = alloc_pages(EXTENT_PAGES * pool->page_size);
        if (!extent)
            return NULL;
        extent->earlier_extent = thread->extent;
        thread->extent = extent;
        thread->untouched = EXTENT_PAGES;
        pool->mapped += EXTENT_PAGES;
    }
    size_t index = EXTENT_PAGES - thread->untouched--;
    PoolPage *page = (PoolPage *)((char *)thread->extent + index * pool->page_size);
    page->owner = owner;
    return page;
}

static PoolPage *take_page(PagePool *pool, int thread)
{
    PoolPage *page = take_free(&pool->threads[thread]);
    if (!page && !pool->threads[thread].untouched && pool->mapped + EXTENT_PAGES > pool->budget)
        for (int i = 1; !page && i < pool->thread_count; i++)
            page = take_free(&pool->threads[(thread + i) % pool->thread_count]);
    return page ? page : take_new(pool, thread);
}

bool page_arena_turn(PageArena *arena)
{
    PoolPage *page = take_page(arena->pool, arena->thread);
    if (!page)
        return false;
    arena->pool->taken++;
    atomic_store(&page->next, arena->pages);
    arena->pages = page;
    arena->next = (char *)page + PAGE_HEADER;
    arena->room = arena->pool->page_size - PAGE_OVERHEAD;
    return true;
}

void page_arena_release(PageArena *arena)
{
    PagePool *pool = arena->pool;
    size_t count = 0;
    for (PoolPage *page = arena->pages, *next; page; page = next, count++) {
        _Atomic(PoolPage *) *free = &pool->threads[page->owner].free;
        next = page->next;
        atomic_store_explicit(&page->next, *free, memory_order_relaxed);
        atomic_store_explicit(free, page, memory_order_relaxed);
    }
    pool->taken -= count;
    *arena = (PageArena){.pool = pool, .thread = arena->thread};
}
