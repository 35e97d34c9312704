/* The pages in which keys wait, each with a digit of its weight. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_POOL_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_POOL_H

#include <stdlib.h>

#include "games/chess/mirror/digits.h"

enum { BLOCK_LENGTH = 16 };

typedef struct {
    _Alignas(64) MirrorKey keys[BLOCK_LENGTH];
    Digit digits[BLOCK_LENGTH];
} Block;

typedef struct Page {
    struct Page *next;
    Block blocks[];
} Page;

/* The pages that all the levels share. Those that have been used are used again first. */
typedef struct {
    Page *returned;
    char *untouched;
    size_t page_blocks, free;
} Pool;

static inline size_t page_bytes(size_t blocks)
{
    return sizeof(Page) + blocks * sizeof(Block);
}

/* Callers see to it that there is one; going on without would overwrite other memory. */
static inline Page *pool_take(Pool *pool)
{
    if (!pool->free)
        abort();
    Page *page = pool->returned;
    pool->free--;
    if (page) {
        pool->returned = page->next;
        return page;
    }
    page = (Page *)pool->untouched;
    pool->untouched += page_bytes(pool->page_blocks);
    return page;
}

/* Returns the page that followed it. */
static inline Page *pool_return(Pool *pool, Page *page)
{
    Page *next = page->next;
    page->next = pool->returned;
    pool->returned = page;
    pool->free++;
    return next;
}

#endif
