/* Counting the lines of mirror chess that pass through one class of positions. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SEARCH_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SEARCH_H

#include "games/chess/mirror/request.h"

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

/* The least memory for each thread of a search of this depth. */
size_t mirror_least_memory(int depth);

/* A kernel with its threads and memory, for any number of searches of up to `depth` moves. */
typedef struct MirrorSearcher MirrorSearcher;

/* The kernel must be one that the CPU has. The calling thread is one of the threads, and the only
 * one of MIRROR_REFERENCE. Memory is taken only as it is needed. NULL on failure. */
MirrorSearcher *mirror_searcher_new(MirrorKernel kernel, int depth, int threads, size_t memory,
                                    Error *error);
void mirror_searcher_free(MirrorSearcher *searcher);

/* All searchers add the same numbers. Fails when stopped, when the system refuses memory, or when a
 * count passes 128 bits. The searcher can be used again after any of those. */
bool mirror_search(MirrorSearcher *searcher, const MirrorSearch *search, Error *error);

/* Counts a whole tree with the search's root, depth, merge and stop flag, and sets plays[n] and
 * mates[n] for n = 0..depth. */
bool mirror_count(MirrorSearcher *searcher, MirrorSearch search, Count plays[], Count mates[],
                  Error *error);

#endif
