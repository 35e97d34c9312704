/* The search that the fast kernels share.
 *
 * Walking every line is hopeless: by move 8 lines outnumber positions 2,500 to 1. So the tree is
 * searched level by level, and each position is visited once, with its number of lines as a weight.
 * The deepest level, two moves from the end, is never stored: each slice of it goes straight to the
 * kernel.
 *
 * If an earlier level would not fit the memory, the class is halved, and both halves start from the
 * level before. That repeats some ancestors, but no position of the deepest level. Where no half is
 * smaller, the search counts onward from one part of the level after another. Later positions are
 * then visited more than once, which costs time and changes no sum. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_MERGE_LEVELS_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_MERGE_LEVELS_H

#include "games/chess/mirror/merge/slices.h"

typedef struct {
    MergeWorkspace *workspace; /* whose kernel has been started */
    int deepest;
    const StopFlag *stop;
    MoveTally *tallies; /* by moves; those above the deepest level are added to */
} LevelSearch;

/* Gives the kernel the region's positions on the deepest level, which must be below the root. */
bool levels_search(const LevelSearch *search, MirrorKey root, const Region *region, WorkSpan span,
                   Error *error);

#endif
