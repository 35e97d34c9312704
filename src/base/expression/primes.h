/* Primes and factors of numbers below 2^127, without allocating memory. */
#ifndef GAMECENSUS_BASE_EXPRESSION_PRIMES_H
#define GAMECENSUS_BASE_EXPRESSION_PRIMES_H

#include <stdbool.h>

#include "base/count.h"

/* The product of the first 26 primes is past 2^127. */
enum { MAX_DISTINCT_PRIMES = 25 };

typedef struct {
    int count;
    Count primes[MAX_DISTINCT_PRIMES]; /* in no order */
    int exponents[MAX_DISTINCT_PRIMES];
} Factors;

/* These two take any Count. */
Count count_gcd(Count a, Count b);
Count count_sqrt(Count n);

bool count_is_prime(Count n);

/* Factors a positive number. Gives up, with false, only where two prime factors are far above
 * 10^12, which could take minutes. */
bool count_factor(Count n, Factors *factors);

#endif
