/* Perft: the number of sequences of legal moves of each length. */
#ifndef GAMECENSUS_GAMES_CHESS_PERFT_PERFT_H
#define GAMECENSUS_GAMES_CHESS_PERFT_PERFT_H

#include "base/count.h"
#include "base/stop.h"
#include "games/chess/perft/max_depth.h"
#include "games/chess/position.h"

/* One algorithm, compiled for each instruction set. The caller asks base/cpu.h which may be used.
 */
typedef enum { PERFT_AVX512, PERFT_AVX2, PERFT_PORTABLE } PerftKernel;

/* One thread's working space, with the counts that it remembers from one call to the next. */
typedef struct Perft Perft;

/* It remembers up to `memory` bytes of transpositions, and none with 0. It needs 2 MB besides.
 * NULL with STATUS_FAILED if the system refuses the memory. */
Perft *perft_new(uint64_t memory, Error *error);
void perft_free(Perft *perft);

PerftKernel perft_fastest_kernel(void);

/* Sets nodes[n] for n = 0..depth. Fails if it is stopped, or a count passes 128 bits. */
bool perft_count(Perft *perft, PerftKernel kernel, const Position *position, int depth,
                 const StopFlag *stop, Count nodes[], Error *error);

#endif
