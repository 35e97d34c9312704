/* Trapped-knight walks: a leaper keeps moving to the lowest-numbered square that it has not
 * visited.
 *
 * `board` is "spiral", "diagonal", "zigzag", "shell", "half" or "diamond", as docs/walks.md draws
 * them. The calls keep no state, and may run on any number of threads. */
#ifndef GAMECENSUS_WALK_H
#define GAMECENSUS_WALK_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    int64_t terms;   /* the start included */
    int64_t last;    /* the label of the last square */
    int64_t largest; /* the highest label visited */
    int trapped;     /* 1, or 0 if the walk had another move after `max_terms` terms */
} gamecensus_walk_end;

/* Walks the m:n leaper from the square labelled `start`, for at most `max_terms` terms. Unless
 * `squares` is NULL, it has room for `max_terms` labels and receives those of the path.
 *
 * Returns 0 and fills `walk`. Otherwise returns 2 for a bad argument, or 1 if the walk outgrew half
 * of the machine's memory or a label could overflow, and writes the cause to `message`, which may
 * be NULL if its size is 0. */
int gamecensus_walk(const char *board, int64_t m, int64_t n, int64_t start, int64_t max_terms,
                    int64_t *squares, gamecensus_walk_end *walk, char *message,
                    size_t message_size);

/* The label of the square (x, y). It is -1 for an unknown board, off the board, and where x or y
 * is beyond +-10^9. */
int64_t gamecensus_walk_label(const char *board, int64_t x, int64_t y);

#ifdef __cplusplus
}
#endif

#endif
