/* Emptying a bin, whose pages go back to the pool as they are read. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_READER_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_READER_H

#include "games/chess/mirror/merge/bins.h"

typedef struct {
    Block last;
    Page *page;
    size_t read, filled; /* blocks of that page */
    size_t left;         /* arrivals */
    Pool *pool;
} Reader;

/* Takes over all that a bin holds, so that the bin may be filled again meanwhile. */
static inline void reader_open(Reader *reader, Bins bins, size_t index)
{
    Bin bin = bins.bins[index];
    size_t page_blocks = bins.pool->page_blocks, gathered = bins.gathered[index];
    *reader = (Reader){.last = bins.gathering[index],
                       .page = bin.pages,
                       .filled = page_blocks - bin.room,
                       .left = (bin.page_count * page_blocks - bin.room) * BLOCK_LENGTH + gathered,
                       .pool = bins.pool};
    bins.bins[index] = (Bin){0};
    bins.gathered[index] = 0;
}

/* Returns up to so many blocks, which last until a page is next taken, and sets how many arrivals
 * they hold. */
ALWAYS_INLINE const Block *reader_next(Reader *reader, size_t most_blocks, size_t *length)
{
    if (!reader->page) {
        *length = reader->left;
        reader->left = 0;
        return &reader->last;
    }
    const Block *blocks = reader->page->blocks + reader->read;
    size_t left = reader->filled - reader->read, count = smaller(left, most_blocks);
    *length = count * BLOCK_LENGTH;
    reader->left -= *length;
    reader->read += count;
    if (count == left) {
        reader->page = pool_return(reader->pool, reader->page);
        reader->read = 0;
        reader->filled = reader->pool->page_blocks;
    }
    return blocks;
}

/* The blocks that come next, or some others. */
ALWAYS_INLINE const Block *reader_peek(const Reader *reader)
{
    return reader->page ? reader->page->blocks + reader->read : &reader->last;
}

#endif
