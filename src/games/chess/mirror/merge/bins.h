/* Merging the bins of a group, and passing on its distinct positions. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_MERGE_BINS_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_MERGE_BINS_H

#include "games/chess/mirror/merge/workspace.h"

/* Neighbouring bins of one group, by their numbers: the task of one thread. */
typedef struct {
    WorkItem item;
    const Group *group;
    uint32_t first, end;
} BinRange;

/* Where the positions after `moves` go, if the region wants them. */
typedef struct {
    MergeWorkspace *workspace;
    const Region *region;
    int moves;
    MirrorLevel *level; /* NULL on the deepest level, which goes straight to the kernel */
    const StopFlag *stop;
} Destination;

/* Adds tasks for all of a group's bins to a lane. False if memory is refused. */
bool bins_add_tasks(const Group *group, PageArena *arena, WorkLane *lane);

/* False if it is stopped, if a weight overflows, or if memory is refused. */
bool bins_merge(const Destination *destination, int thread, const BinRange *range);

#endif
