#include "base/expression/number_theory.h"

#include "base/expression/primes.h"

static Count magnitude(Integer a)
{
    return a < 0 ? -(Count)a : (Count)a;
}

static Integer combine_digits(Operation operation, Count n)
{
    Count sum = 0, product = 1; /* which never passes n */
    do {
        Count rest = n >> 64 ? n / 10 : (uint64_t)n / 10;
        sum += n - 10 * rest;
        product *= n - 10 * rest;
        n = rest;
    } while (n);
    return (Integer)(operation == OP_DIGITSUM ? sum : product);
}

/* 1 + p + ... + p^exponent is less than twice p^exponent, so it fits a Count. */
static Count sum_of_powers(Count prime, int exponent)
{
    Count sum = 1;
    for (; exponent > 0; exponent--)
        sum = sum * prime + 1;
    return sum;
}

static ArithmeticFault combine_factors(Operation operation, Count n, Integer *result)
{
    Factors factors;
    if (!count_factor(n, &factors))
        return FAULT_HARD_FACTORS;
    Integer value = operation == OP_OMEGA || operation == OP_BIGOMEGA ? 0 : 1;
    for (int i = 0; i < factors.count; i++) {
        Integer prime = (Integer)factors.primes[i];
        int exponent = factors.exponents[i];
        if (operation == OP_DIVISORS) {
            value *= exponent + 1;
        } else if (operation == OP_SIGMA) {
            Count sum = 0;
            if (!count_add_product(&sum, value, sum_of_powers(prime, exponent)) || sum >> 127)
                return FAULT_OVERFLOW;
            value = (Integer)sum;
        } else if (operation == OP_OMEGA || operation == OP_BIGOMEGA) {
            value += operation == OP_OMEGA ? 1 : exponent;
        } else if (i == 0 || (prime < value) == (operation == OP_LPF)) {
            value = prime;
        }
    }
    *result = value;
    return FAULT_NONE;
}

ArithmeticFault number_theory_apply(Operation operation, Integer a, Integer b, Integer *result)
{
    switch (operation) {
    case OP_GCD:
        *result = (Integer)count_gcd(magnitude(a), magnitude(b));
        return *result < 0 ? FAULT_OVERFLOW : FAULT_NONE;
    case OP_ISPRIME:
        *result = a > 0 && count_is_prime(a);
        return FAULT_NONE;
    case OP_ISQRT:
    case OP_DIGITSUM:
    case OP_DIGITPRODUCT:
        if (a < 0)
            return FAULT_NEGATIVE;
        *result = operation == OP_ISQRT ? (Integer)count_sqrt(a) : combine_digits(operation, a);
        return FAULT_NONE;
    default:
        return a < 1 ? FAULT_NOT_POSITIVE : combine_factors(operation, a, result);
    }
}
