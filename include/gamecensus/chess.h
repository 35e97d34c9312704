/* Counting the lines of chess (perft) and of mirror chess, on the calling thread, with the fastest
 * kernel that the CPU has. The calls keep no state, and may run on any number of threads.
 *
 * `fen` is a FEN, or "startpos". `depth` is from 0 to 60. A call uses up to `memory` bytes to merge
 * transpositions, and a few megabytes besides, up to one of them on the stack; with 0 it merges
 * none. A count may need 128 bits, so it is written in decimal digits.
 *
 * Each call returns 0 and writes its counts. Otherwise it returns 2 for a bad argument, or 1 if the
 * system refused the memory or a count passed 128 bits, and writes the cause to `message`, which
 * may be NULL if its size is 0. */
#ifndef GAMECENSUS_CHESS_H
#define GAMECENSUS_CHESS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GAMECENSUS_COUNT_SIZE 40 /* 39 digits and a NUL */

/* The sequences of `depth` legal half-moves. */
int gamecensus_perft(const char *fen, int depth, size_t memory, char nodes[GAMECENSUS_COUNT_SIZE],
                     char *message, size_t message_size);

/* The lines of mirror chess whose move `depth` is a play (OEIS A136257), and those of them that end
 * there in mate. The position must be symmetric, with White to move. */
int gamecensus_mirror(const char *fen, int depth, size_t memory, char plays[GAMECENSUS_COUNT_SIZE],
                      char mates[GAMECENSUS_COUNT_SIZE], char *message, size_t message_size);

#ifdef __cplusplus
}
#endif

#endif
