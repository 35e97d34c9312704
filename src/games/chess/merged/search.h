/* Searching the chess positions of one class, level by level.
 *
 * By the seventh half-move, lines outnumber positions 33 to 1. So the tree is searched a level at a
 * time, and a position is visited once, weighted by its number of lines. A search owns the
 * positions of its class up to `split` half-moves from the root, and after that whatever follows
 * from those at `split`. It rebuilds them from the root, so searches exchange nothing, and those of
 * classes that partition the positions add up to the whole tree. */
#ifndef GAMECENSUS_GAMES_CHESS_MERGED_SEARCH_H
#define GAMECENSUS_GAMES_CHESS_MERGED_SEARCH_H

#include "base/stop.h"
#include "games/chess/census.h"
#include "games/chess/merged/ownership.h"
#include "games/chess/move_stats.h"
#include "games/chess/perft/perft.h"

typedef struct {
    bool mirror; /* only a census can be of mirror chess, whose moves are whole ones */
    Position root;
    int depth, split; /* split <= depth <= PERFT_MAX_DEPTH */
    BoardClass class;
    bool merge; /* transpositions */

    void *memory; /* the caller's, aligned to 64 bytes; it need not be zeroed */
    size_t memory_size;
    const StopFlag *stop;

    /* Each has depth + 1 elements, which the search adds to. For a position that it owns after n
     * half-moves, reached by w lines, it adds w to lines[n] if n <= split, and w times the
     * position's moves to nodes[n + 1] and stats[n + 1]. */
    Count *lines, *nodes;
    MoveStats *stats; /* or NULL */

    bool onward; /* a census also counts the nodes and mates of the next move */
    /* Optional, for that of mirror chess: it is shown those moves. See mirror/observer.h. */
    struct MirrorObserver *observer;
} ClassSearch;

enum { CLASS_SEARCH_BASE_MEMORY = 1 << 20, CLASS_SEARCH_LEVEL_MEMORY = 160 << 10 };

/* The least memory_size for a search of this depth. */
static inline size_t class_search_least_memory(int depth)
{
    return CLASS_SEARCH_BASE_MEMORY + (size_t)depth * CLASS_SEARCH_LEVEL_MEMORY;
}

/* What a position of a merged level takes of that memory. */
enum { CHESS_POSITION_BYTES = 64, MIRROR_POSITION_BYTES = 48 };

/* The kernel must be one that the CPU has. Fails when stopped, or when a count passes 128 bits. */
bool class_search_count(PerftKernel kernel, const ClassSearch *search, Error *error);

/* The same by the plain rules. It plays out every line, and needs no memory. */
bool class_search_reference(const ClassSearch *search, Error *error);

/* Sets the census of the class after exactly `depth` half-moves. It ignores `split`, `merge` and
 * the three arrays. Fails when stopped. */
bool class_search_census(PerftKernel kernel, ClassSearch search, LevelCensus *level, Error *error);

#endif
