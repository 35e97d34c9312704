/* What perft.c shares with its kernels. */
#ifndef GAMECENSUS_GAMES_CHESS_PERFT_KERNEL_H
#define GAMECENSUS_GAMES_CHESS_PERFT_KERNEL_H

#include "base/stop.h"
#include "games/chess/perft/cache.h"
#include "games/chess/perft/max_depth.h"

enum {
    /* Kernels read and write whole vectors, and so run this far past the last board of an array.
     * Any bits will do there: the lanes look nothing up, and those results are dropped. */
    LANE_SLACK = 8,
    /* Leaves are counted once there are this many. The last parent may add a pass and its moves. */
    LEAF_BATCH = 256,
    LEAF_ROOM = LEAF_BATCH + 1 + MAX_MOVES + LANE_SLACK,
};

/* The boards on which the last move is counted. */
typedef struct {
    PerftBoard boards[LEAF_ROOM];
    uint64_t moves[LEAF_ROOM];  /* but for en passant */
    uint32_t totals[LEAF_ROOM]; /* all the moves on the boards before this one; 0 for the first */
} Leaves;

/* The children of the position being searched at one depth. */
typedef struct {
    PerftBoard boards[MAX_MOVES + LANE_SLACK];
    Count counts[MAX_MOVES];
} Siblings;

typedef struct Perft {
    Cache cache;
    const StopFlag *stop;
    Error *error;
    Leaves leaves;
    Siblings siblings[PERFT_MAX_DEPTH + 1];
} Perft;

/* Sets *nodes to the number of lines of exactly `depth` moves, which is at least 1. */
typedef bool PerftSearch(Perft *perft, const PerftBoard *board, int depth, Count *nodes);

PerftSearch perft_search_avx512, perft_search_avx2, perft_search_portable;

#endif
