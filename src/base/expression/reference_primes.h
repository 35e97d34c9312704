/* Inside the module: primes and factors by the plainest methods, as a check on primes.c. */
#ifndef GAMECENSUS_BASE_EXPRESSION_REFERENCE_PRIMES_H
#define GAMECENSUS_BASE_EXPRESSION_REFERENCE_PRIMES_H

#include "base/expression/tree.h"

bool reference_is_prime(Integer n);

/* Some prime factor of a number above 1, or 0 if the search was given up. */
Integer reference_prime_factor(Integer n);

#endif
