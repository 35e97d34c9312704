/* Trial division settles every number below 2^24. Beyond it come the Miller-Rabin test to every
 * base up to 64, of which those up to 41 are proved to be enough below 3.3e24, and Floyd's form of
 * the rho method. */
#include "base/expression/reference_primes.h"

#include "base/count.h"

enum { LAST_TRIAL = 1 << 12, LAST_BASE = 64, MAX_STEPS = 1 << 23 };

/* The least divisor above 1, or 0 if trials do not settle it. */
static Count divisor_by_trial(Count n)
{
    for (Count divisor = 2; divisor <= LAST_TRIAL; divisor++) {
        if (divisor * divisor > n)
            return n;
        if (n % divisor == 0)
            return divisor;
    }
    return 0;
}

static Count times(Count a, Count b, Count n)
{
    if (n <= UINT64_MAX)
        return a * b % n;
    Count product = 0;
    for (; b > 0; b /= 2) {
        product += b % 2 * a;
        product -= product >= n ? n : 0;
        a += a;
        a -= a >= n ? n : 0;
    }
    return product;
}

static Count raised(Count base, Count exponent, Count n)
{
    if (exponent == 0)
        return 1;
    Count root = raised(base, exponent / 2, n), square = times(root, root, n);
    return exponent % 2 ? times(square, base, n) : square;
}

/* Modulo a prime, the only square roots of 1 are 1 and -1. */
static bool proves_composite(Count base, Count n)
{
    for (Count exponent = n - 1;; exponent /= 2) {
        Count power = raised(base, exponent, n);
        if (power != 1)
            return power != n - 1 || exponent == n - 1;
        if (exponent % 2)
            return false;
    }
}

bool reference_is_prime(Integer n)
{
    if (n < 2)
        return false;
    Count divisor = divisor_by_trial(n);
    if (divisor)
        return divisor == (Count)n;
    for (Count base = 2; base <= LAST_BASE; base++)
        if (proves_composite(base, n))
            return false;
    return true;
}

static Count common_divisor(Count a, Count b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

/* A divisor above 1, which may be n, or 0. */
static Count divisor_by_rho(Count n, Count c)
{
    Count slow = 2, fast = 2;
    for (int step = 0; step < MAX_STEPS; step++) {
        slow = (times(slow, slow, n) + c) % n;
        for (int twice = 0; twice < 2; twice++)
            fast = (times(fast, fast, n) + c) % n;
        Count divisor = common_divisor(n, slow > fast ? slow - fast : fast - slow);
        if (divisor > 1)
            return divisor;
    }
    return 0;
}

Integer reference_prime_factor(Integer n)
{
    Count divisor = divisor_by_trial(n);
    if (divisor)
        return (Integer)divisor;
    if (n < 2 || reference_is_prime(n))
        return n;
    Count c = 1;
    do
        divisor = divisor_by_rho(n, c++);
    while (divisor == (Count)n);
    return divisor ? reference_prime_factor((Integer)divisor) : 0;
}
