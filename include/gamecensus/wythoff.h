/* The (s,t)-Wythoff games, whose rules are in docs/wythoff.md.
 *
 * The calls keep no state, and may run on any number of threads. They return 0 on success.
 * Otherwise they return 2 for a bad argument or 1 if memory ran out, and write the cause to
 * `message`, which may be NULL if its size is 0. */
#ifndef GAMECENSUS_WYTHOFF_H
#define GAMECENSUS_WYTHOFF_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The members mean what the program's keys of the same names do. A NULL text takes the key's
 * default, and a member that does not apply to the game is ignored. */
typedef struct {
    const char *game, *play;
    int64_t s, t, k;
    const char *x_moves, *y_moves, *diagonal;
} gamecensus_wythoff_rules;

/* Takes two heaps in decimal, of any length in a named game. Sets *wins to 0 if the player to move
 * loses (P) and to 1 if that player wins (N). Sets *x_after and *y_after to the heaps after a
 * winning move, to be released with free, or to NULL if there is no such move.
 *
 * For as long as a query runs, the library stands in for GMP's allocation functions, so that it can
 * report their failure. It passes other threads' requests on to the functions that were set before,
 * and restores those afterwards. So do not call mp_set_memory_functions during a query. */
int gamecensus_wythoff_query(const gamecensus_wythoff_rules *rules, const char *x, const char *y,
                             int *wins, char **x_after, char **y_after, char *message,
                             size_t message_size);

/* Solves the positions with 0 <= x, y < size from the rules, and counts those that are P. Unless it
 * is NULL, `visit` is called with each of them, in order of x and then y. */
int gamecensus_wythoff_solve(const gamecensus_wythoff_rules *rules, int64_t size,
                             void (*visit)(void *context, int64_t x, int64_t y), void *context,
                             int64_t *count, char *message, size_t message_size);

#ifdef __cplusplus
}
#endif

#endif
