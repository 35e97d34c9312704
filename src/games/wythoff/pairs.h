/* The pairs (A(n), B(n)) of the game `st`, for numbers of any length, in exact arithmetic. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_PAIRS_H
#define GAMECENSUS_GAMES_WYTHOFF_PAIRS_H

#include <gmp.h>

#include "games/wythoff/formula.h"

/* Sets a = A(n). */
void pairs_a_of(const Quotient *game, const mpz_t n, mpz_t a);
/* Sets b = B(n), given a = A(n); b is neither of them. */
void pairs_b_of(const Quotient *game, const mpz_t n, const mpz_t a, mpz_t b);
/* Sets n to the last for which A(n) <= heap, and returns whether A(n) = heap. */
bool pairs_find_a(const Quotient *game, const mpz_t heap, mpz_t n);

#endif
