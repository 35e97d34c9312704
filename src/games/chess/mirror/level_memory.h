/* What each level of a search holds, and how the search's memory is divided among them. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_LEVEL_MEMORY_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_LEVEL_MEMORY_H

#include <math.h>

#include "games/chess/mirror/merge/table.h"
#include "games/chess/mirror/searcher.h"

enum { LARGEST_TABLE = 1 << 20, LARGEST_CHUNK = 32768, MOST_BINS = 8192, PARENTS_A_BIN = 4096 };
enum { BYTES_AN_ENTRY = 256, SMALLEST_CHUNK = MIRROR_LEVEL_MEMORY / BYTES_AN_ENTRY };

_Static_assert(SMALLEST_CHUNK >= FULL_BROOD + MAX_MOVES,
               "a chunk holds a brood that is not merged");
_Static_assert(SMALLEST_CHUNK >= 2 * RUN_LENGTH, "a table that is half free can take a run");
_Static_assert(LARGEST_CHUNK <= UINT16_MAX, "a chunk's order has 16 bits");

typedef struct {
    Brood brood; /* children of this level's positions */
    Bins bins;
    size_t arrived;
    size_t reserve; /* pages that it leaves to the levels below */
    Entry *entries; /* the positions to visit next; up to the capacity of the table */
    size_t count;
    uint16_t *order; /* for a chunk of them */
    Batch batch;
    Sketches sketches;
} Level;

typedef struct {
    Level *at; /* by the number of moves from the root */
    int deepest;
    Pool pool;
    Table table;
    size_t chunk, most_bins;
} Levels;

static inline void *carve(char **memory, size_t count, size_t size)
{
    void *start = *memory;
    *memory += (count * size + 63) / 64 * 64;
    return start;
}

/* With so many pages, a level can always take a brood. */
static inline size_t least_pages(const Levels *levels)
{
    return levels->most_bins + pages_for_brood(&levels->pool, levels->most_bins);
}

/* A level's share of the memory is at least MIRROR_LEVEL_MEMORY. Its entries and their order take
 * under a sixth of that, its other parts a fifth, and its least pages under half. The root's
 * level needs no pages, which leaves room for the table. */
static void levels_start(Levels *levels, int deepest, char *memory, size_t size, bool *overflowed)
{
    size_t count = (size_t)deepest + 1, share = size / count;
    size_t capacity = smaller(share / BYTES_AN_ENTRY, LARGEST_TABLE);
    const char *end = memory + size;
    levels->deepest = deepest;
    levels->chunk = smaller(capacity, LARGEST_CHUNK);
    levels->most_bins = smaller(smaller(share / 8192, (size_t)sqrt((double)share) / 4), MOST_BINS);
    levels->at = carve(&memory, count, sizeof(Level));
    levels->table = (Table){.capacity = capacity, .yield = 1, .overflowed = overflowed};
    levels->table.taken = carve(&memory, capacity, sizeof(uint32_t));
    levels->table.slots = carve(&memory, 2 * capacity, sizeof(Entry));
    for (Level *level = levels->at; level < levels->at + count; level++) {
        level->bins = (Bins){.pool = &levels->pool};
        level->bins.bins = carve(&memory, levels->most_bins, sizeof(Bin));
        level->bins.gathered = carve(&memory, levels->most_bins, sizeof(uint8_t));
        level->bins.gathering = carve(&memory, levels->most_bins, sizeof(Block));
        level->arrived = level->count = 0;
        level->order = carve(&memory, 2 * levels->chunk, sizeof(uint16_t));
        level->entries = carve(&memory, capacity, sizeof(Entry));
    }
    size_t blocks = smaller(share / 6 / levels->most_bins / sizeof(Block), 16 * RUN_BLOCKS);
    if (blocks > RUN_BLOCKS)
        blocks -= blocks % RUN_BLOCKS;
    levels->pool = (Pool){NULL, memory, blocks, (size_t)(end - memory) / page_bytes(blocks)};
}

/* Readies an empty level for the children of the one above. It leaves each level below its least
 * pages, and a quarter of the rest to them all. */
static void level_open(Levels *levels, int moves)
{
    Level *level = &levels->at[moves];
    size_t count = smaller(level[-1].arrived / PARENTS_A_BIN + 1, levels->most_bins);
    level->bins.count = (uint32_t)count;
    memset(level->bins.bins, 0, count * sizeof(Bin));
    memset(level->bins.gathered, 0, count);
    size_t below = (size_t)(levels->deepest - moves), least = least_pages(levels);
    level->reserve = below ? below * least + (levels->pool.free - (below + 1) * least) / 4 : 0;
}

/* Whether a level could take a brood, and so many pages more. */
static inline bool level_has_room(const Level *level, size_t pages)
{
    const Pool *pool = level->bins.pool;
    return pool->free >= level->reserve + pages_for_brood(pool, level->bins.count) + pages;
}

#endif
