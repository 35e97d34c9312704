/* Who wins from one position, and how. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_QUERY_H
#define GAMECENSUS_GAMES_WYTHOFF_QUERY_H

#include <gmp.h>

#include "games/wythoff/rules.h"

/* A game that has no formula is solved from its rules, within these limits on a heap. The second is
 * for a `move` that reads the heaps. */
enum { WYTHOFF_MAX_SOLVED_HEAP = 30000, WYTHOFF_MAX_VARYING_HEAP = 2000 };

typedef enum {
    WYTHOFF_P,       /* the player to move loses */
    WYTHOFF_N,       /* the player to move wins */
    WYTHOFF_NO_MOVE, /* the player to move has won a misere game */
} WythoffOutcome;

/* Judges the position (x, y), whose heaps are not negative. With WYTHOFF_N it makes a winning move,
 * and otherwise leaves the heaps alone. Only a game without a formula can fail. */
bool wythoff_query(const WythoffGame *game, mpz_t x, mpz_t y, WythoffOutcome *outcome,
                   Error *error);

typedef struct {
    WythoffOutcome outcome;
    char *x, *y; /* with WYTHOFF_N, the heaps after a winning move, to be freed; else NULL */
} WythoffAnswer;

/* The same for heaps as people type them. Unlike the call above it survives GMP's running out of
 * memory, and then fails with STATUS_FAILED. */
bool wythoff_query_text(const WythoffGame *game, const char *x, const char *y,
                        WythoffAnswer *answer, Error *error);

#endif
