/* Counting the lines of mirror chess that pass through one class of positions. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SEARCH_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SEARCH_H

#include "base/count.h"
#include "base/stop.h"
#include "games/chess/mirror/class.h"

enum { MIRROR_MAX_DEPTH = 60, MIRROR_BASE_MEMORY = 2 << 20, MIRROR_LEVEL_MEMORY = 512 << 10 };

/* A search owns the positions of its class up to `split` moves from the root, and after that
 * whatever follows from those at `split`. For each position that it owns after n moves, reached by
 * w lines, it adds w to lines[n], and w times the position's plays and mates to plays[n + 1] and
 * mates[n + 1]. lines[depth] is counted only if split == depth. So the searches of classes that
 * partition the positions add up to the whole tree. */
typedef struct {
    Position root; /* one that mirror_check_start accepts */
    int depth, split;
    PositionClass class;
    bool merge;      /* transpositions */
    bool unsketched; /* for MIRROR_MIXED, which sets it */

    void *memory; /* the caller's, aligned to 64 bytes; it need not be zeroed */
    size_t memory_size;
    const StopFlag *stop;

    Count *plays, *mates, *lines; /* each of depth + 1 */
} MirrorSearch;

/* The least memory_size for a search of this depth. */
static inline size_t mirror_least_memory(int depth)
{
    return MIRROR_BASE_MEMORY + (size_t)depth * MIRROR_LEVEL_MEMORY;
}

/* MIRROR_MIXED is the fastest kernel, but finds the last move but one by scalar code. So it checks
 * the last move of a search that is one move shorter. */
typedef enum {
    MIRROR_AVX512,
    MIRROR_AVX2,
    MIRROR_PORTABLE,
    MIRROR_MIXED,
    MIRROR_REFERENCE
} MirrorKernel;

MirrorKernel mirror_fastest_kernel(void);

/* The kernel must be one that the CPU has, and all add the same numbers. Fails when stopped, or
 * when a count passes 128 bits. */
bool mirror_search(MirrorKernel kernel, const MirrorSearch *search, Error *error);

/* Counts a whole tree with the search's root, depth, merge, memory and stop flag, and sets
 * plays[n] and mates[n] for n = 0..depth. */
bool mirror_count(MirrorKernel kernel, MirrorSearch search, Count plays[], Count mates[],
                  Error *error);

/* The kernels themselves, for mirror_search. */
bool mirror_search_avx512(const MirrorSearch *search, Error *error);
bool mirror_search_avx2(const MirrorSearch *search, Error *error);
bool mirror_search_portable(const MirrorSearch *search, Error *error);
bool mirror_search_reference(const MirrorSearch *search, Error *error);

#endif
