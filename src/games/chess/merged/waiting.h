/* Positions that wait, unmerged, for a search to come to their group. Groups are gathered into bins
 * by their height and a hash, and each bin is a list of pages from a pool of fixed size. */
#ifndef GAMECENSUS_GAMES_CHESS_MERGED_WAITING_H
#define GAMECENSUS_GAMES_CHESS_MERGED_WAITING_H

#include "games/chess/merged/level.h"

enum { WAITING_PAGE = 64, MOST_BIN_SPREAD = 512 };

typedef struct WaitingPage {
    WeightedKey positions[WAITING_PAGE];
    struct WaitingPage *next; /* a full one */
} WaitingPage;

typedef struct {
    WaitingPage *newest;
    size_t count;
} WaitingBin;

typedef struct {
    WaitingBin *bins; /* the higher groups come first */
    size_t spread;    /* bins for each height */
    WaitingPage *unused, *end, *freed;
} Waiting;

/* Each bin has a page that is not full, so a small memory has few bins. */
static Waiting waiting_open(void *memory, size_t bytes)
{
    size_t spread = 1 + bytes / (1 << 20);
    spread = spread < MOST_BIN_SPREAD ? spread : MOST_BIN_SPREAD;
    size_t bin_bytes = GROUP_HEIGHTS * spread * sizeof(WaitingBin);
    WaitingPage *pages = (WaitingPage *)((char *)memory + bin_bytes);
    return (Waiting){memset(memory, 0, bin_bytes), spread, pages,
                     pages + (bytes - bin_bytes) / sizeof *pages, NULL};
}

HOT size_t waiting_bin_count(const Waiting *waiting)
{
    return GROUP_HEIGHTS * waiting->spread;
}

HOT size_t bin_of(const Waiting *waiting, uint64_t group)
{
    uint64_t hash = group * 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 32) * 0xbf58476d1ce4e5b9 >> 32;
    return (GROUP_HEIGHTS - 1 - group_height(group)) * waiting->spread +
           (hash * waiting->spread >> 32);
}

static __attribute__((noinline)) bool add_page(Waiting *waiting, WaitingBin *bin)
{
    WaitingPage *page = waiting->freed;
    if (page)
        waiting->freed = page->next;
    else if (waiting->unused < waiting->end)
        page = waiting->unused++;
    else
        return false;
    page->next = bin->newest;
    bin->newest = page;
    return true;
}

/* False if the pool is used up. */
HOT bool waiting_add(Waiting *waiting, const LevelKey *key, Count weight)
{
    WaitingBin *bin = &waiting->bins[bin_of(waiting, group_of(key, false))];
    size_t place = bin->count % WAITING_PAGE;
    if (place == 0 && !add_page(waiting, bin))
        return false;
    bin->newest->positions[place] = (WeightedKey){*key, weight};
    bin->count++;
    return true;
}

static void waiting_release(Waiting *waiting, WaitingBin *bin)
{
    while (bin->newest) {
        WaitingPage *page = bin->newest;
        bin->newest = page->next;
        page->next = waiting->freed;
        waiting->freed = page;
    }
    bin->count = 0;
}

#endif
