/* Small factors are found by trial division and others by Pollard's rho. Primes are known by the
 * Baillie-PSW test, which has been checked to be exact below 2^64 and has no known exception.
 *
 * GMP does the arithmetic that is wider than the machine's. Its own test of primes, like FLINT's
 * factoring, ends the process when an allocation fails, so only its calls on limbs are used. */
#include "base/expression/primes.h"

#include <gmp.h>
#include <stdint.h>

#include "base/alloc.h"

_Static_assert(GMP_NUMB_BITS == 64, "a Count is two limbs");

enum { RHO_MAX_STEPS = 1 << 24, RHO_STEPS_PER_GCD = 64 };

static const uint8_t small_primes[] = {
    2,   3,   5,   7,   11,  13,  17,  19,  23,  29,  31,  37,  41,  43,  47,  53,  59,  61,
    67,  71,  73,  79,  83,  89,  97,  101, 103, 107, 109, 113, 127, 131, 137, 139, 149, 151,
    157, 163, 167, 173, 179, 181, 191, 193, 197, 199, 211, 223, 227, 229, 233, 239, 241, 251,
};
enum { NEXT_PRIME = 257 };

static inline Count remainder_of(Count a, Count b)
{
    return (a | b) >> 64 ? a % b : (uint64_t)a % (uint64_t)b;
}

Count count_gcd(Count a, Count b)
{
    while ((a | b) >> 64 && b) {
        Count rest = a % b;
        a = b;
        b = rest;
    }
    return a && b ? mpn_gcd_1(&(mp_limb_t){(mp_limb_t)a}, 1, (mp_limb_t)b) : a | b;
}

Count count_sqrt(Count n)
{
    mp_limb_t limbs[] = {(mp_limb_t)n, (mp_limb_t)(n >> 64)}, root = 0;
    if (n)
        mpn_sqrtrem(&root, NULL, limbs, limbs[1] ? 2 : 1);
    return root;
}

/* The next four take residues below n. */
static inline Count multiply_mod(Count a, Count b, Count n)
{
    if (!(n >> 64))
        return remainder_of((Count)(uint64_t)a * (uint64_t)b, n);
    mp_limb_t first[] = {(mp_limb_t)a, (mp_limb_t)(a >> 64)};
    mp_limb_t second[] = {(mp_limb_t)b, (mp_limb_t)(b >> 64)};
    mp_limb_t modulus[] = {(mp_limb_t)n, (mp_limb_t)(n >> 64)}, product[4], quotient[3], rest[2];
    mpn_mul_n(product, first, second, 2);
    mpn_tdiv_qr(quotient, rest, 0, product, 4, modulus, 2);
    return (Count)rest[1] << 64 | rest[0];
}

static Count add_mod(Count a, Count b, Count n)
{
    return a + b >= n ? a + b - n : a + b;
}

static Count subtract_mod(Count a, Count b, Count n)
{
    return a >= b ? a - b : a + n - b;
}

static Count halve_mod(Count a, Count n)
{
    return (a & 1 ? a + n : a) / 2;
}

static int top_bit(Count n)
{
    return n >> 64 ? 127 - __builtin_clzll(n >> 64) : 63 - __builtin_clzll((uint64_t)n);
}

static bool passes_strong_test_to_base_2(Count n)
{
    Count odd = n - 1, power = 2;
    int twos = 0;
    for (; !(odd & 1); odd /= 2)
        twos++;
    for (int bit = top_bit(odd) - 1; bit >= 0; bit--) {
        power = multiply_mod(power, power, n);
        if (odd >> bit & 1)
            power = add_mod(power, power, n);
    }
    if (power == 1)
        return true;
    for (; twos > 1 && power != n - 1; twos--)
        power = multiply_mod(power, power, n);
    return power == n - 1;
}

static int jacobi_symbol(Count a, Count n)
{
    int sign = 1;
    while (a) {
        for (; !(a & 1); a /= 2)
            sign *= n % 8 == 3 || n % 8 == 5 ? -1 : 1;
        sign *= a % 4 == 3 && n % 4 == 3 ? -1 : 1;
        Count rest = remainder_of(n, a);
        n = a;
        a = rest;
    }
    return n == 1 ? sign : 0;
}

/* With Selfridge's parameters: P = 1, and D = 1 - 4Q the first of 5, -7, 9, ... with (D/n) = -1. */
static bool passes_strong_lucas_test(Count n)
{
    if (count_sqrt(n) * count_sqrt(n) == n)
        return false;
    Count d = 5;
    for (Count size = 7; jacobi_symbol(d, n) != -1; size += 2)
        d = size % 4 == 1 ? size : n - size;
    Count q = halve_mod(halve_mod(subtract_mod(1, d, n), n), n), odd = n + 1;
    int twos = 0;
    for (; !(odd & 1); odd /= 2)
        twos++;
    Count u = 1, v = 1, q_power = q;
    for (int bit = top_bit(odd) - 1; bit >= 0; bit--) {
        u = multiply_mod(u, v, n);
        v = subtract_mod(multiply_mod(v, v, n), add_mod(q_power, q_power, n), n);
        q_power = multiply_mod(q_power, q_power, n);
        if (odd >> bit & 1) {
            Count next_u = halve_mod(add_mod(u, v, n), n);
            v = halve_mod(add_mod(multiply_mod(d, u, n), v, n), n);
            u = next_u;
            q_power = multiply_mod(q_power, q, n);
        }
    }
    for (; twos > 1 && v; twos--) {
        v = subtract_mod(multiply_mod(v, v, n), add_mod(q_power, q_power, n), n);
        q_power = multiply_mod(q_power, q_power, n);
    }
    return !u || !v;
}

/* For a number above 1 that no small prime below its square root divides. */
static bool rest_is_prime(Count n)
{
    return n < NEXT_PRIME * NEXT_PRIME ||
           (passes_strong_test_to_base_2(n) && passes_strong_lucas_test(n));
}

bool count_is_prime(Count n)
{
    for (size_t i = 0; i < LENGTH_OF(small_primes) && small_primes[i] * small_primes[i] <= n; i++)
        if (!remainder_of(n, small_primes[i]))
            return false;
    return n > 1 && rest_is_prime(n);
}

/* Brent's form of the rho method, on x*x + c. Returns a divisor above 1, which is n itself if this
 * c fails, or 1 when the steps run out. */
static Count rho_divisor(Count n, Count c, int stride)
{
    Count fixed = 2, moving = 2, product = 1;
    for (int step = 1; step <= RHO_MAX_STEPS; step++) {
        moving = add_mod(multiply_mod(moving, moving, n), c, n);
        product = multiply_mod(product, subtract_mod(moving, fixed, n), n);
        Count divisor = step % stride ? 1 : count_gcd(product, n);
        if (divisor > 1)
            return divisor;
        if (!(step & (step - 1)))
            fixed = moving;
    }
    return 1;
}

static void add_prime(Factors *factors, Count prime)
{
    int i = 0;
    while (i < factors->count && factors->primes[i] != prime)
        i++;
    if (i == factors->count) {
        factors->primes[factors->count++] = prime;
        factors->exponents[i] = 0;
    }
    factors->exponents[i]++;
}

static bool factor_rest(Count n, Factors *factors)
{
    if (rest_is_prime(n)) {
        add_prime(factors, n);
        return true;
    }
    Count divisor = count_sqrt(n);
    if (divisor * divisor != n)
        divisor = rho_divisor(n, 1, n >> 32 ? RHO_STEPS_PER_GCD : 4);
    for (Count c = 1; divisor == n; c++)
        divisor = rho_divisor(n, c, 1);
    return divisor > 1 && factor_rest(divisor, factors) && factor_rest(n / divisor, factors);
}

bool count_factor(Count n, Factors *factors)
{
    factors->count = 0;
    for (size_t i = 0; i < LENGTH_OF(small_primes) && small_primes[i] * small_primes[i] <= n; i++)
        for (; !remainder_of(n, small_primes[i]); n /= small_primes[i])
            add_prime(factors, small_primes[i]);
    return n == 1 || factor_rest(n, factors);
}
