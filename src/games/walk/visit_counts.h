/* The reference walker's plain count of the visits to each square, in a hash table. So that walks
 * of real length fit in memory, an entry holds a patch of neighbouring squares. */
#ifndef GAMECENSUS_GAMES_WALK_VISIT_COUNTS_H
#define GAMECENSUS_GAMES_WALK_VISIT_COUNTS_H

#include "games/walk/board.h"

enum { PATCH_SIDE = 4 };

typedef struct {
    uint64_t number; /* 0 in a free entry */
    uint16_t visits[PATCH_SIDE][PATCH_SIDE];
} VisitPatch;

/* Starts zeroed; release `patches` with free. */
typedef struct {
    VisitPatch *patches;
    size_t capacity, count;
} VisitCounts;

int64_t counts_get(const VisitCounts *counts, Point point);
/* Fails if the table would pass `memory` bytes. */
bool counts_add(VisitCounts *counts, Point point, uint64_t memory);

#endif
