/* The language evaluated literally, as a check on evaluate.c. It follows the syntax tree, tests for
 * overflow before it computes, and shares no arithmetic with the instructions. */
#include "base/expression/reference_primes.h"

typedef struct {
    const Integer *values;
    ArithmeticFault fault; /* the first one; values after it mean nothing */
    Operation faulty;
} Evaluation;

static Integer fail(Evaluation *evaluation, Operation operation, ArithmeticFault fault)
{
    if (!evaluation->fault) {
        evaluation->fault = fault;
        evaluation->faulty = operation;
    }
    return 0;
}

static Integer sum(Evaluation *evaluation, Integer a, Integer b)
{
    bool fits = b >= 0 ? a <= INTEGER_MAX - b : a >= INTEGER_MIN - b;
    return fits ? a + b : fail(evaluation, OP_ADD, FAULT_OVERFLOW);
}

static Integer difference(Evaluation *evaluation, Integer a, Integer b)
{
    bool fits = b >= 0 ? a >= INTEGER_MIN + b : a <= INTEGER_MAX + b;
    return fits ? a - b : fail(evaluation, OP_SUBTRACT, FAULT_OVERFLOW);
}

static Integer product(Evaluation *evaluation, Integer a, Integer b)
{
    if (a == 0 || b == 0)
        return 0;
    bool fits = a > 0 ? (b > 0 ? a <= INTEGER_MAX / b : b >= INTEGER_MIN / a)
                      : (b > 0 ? a >= INTEGER_MIN / b : a >= INTEGER_MAX / b);
    return fits ? a * b : fail(evaluation, OP_MULTIPLY, FAULT_OVERFLOW);
}

static Integer absolute(Evaluation *evaluation, Integer a)
{
    return a < 0 ? difference(evaluation, 0, a) : a;
}

static Integer truncated_remainder(Integer a, Integer b)
{
    return b == -1 ? 0 : a % b;
}

static Integer division(Evaluation *evaluation, Operation operation, Integer a, Integer b)
{
    if (b == 0)
        return fail(evaluation, operation, FAULT_ZERO_DIVISOR);
    Integer rest = truncated_remainder(a, b);
    bool below_zero = rest != 0 && (a < 0) != (b < 0);
    if (operation == OP_MODULO)
        return below_zero ? rest + b : rest;
    return b == -1 ? difference(evaluation, 0, a) : a / b - below_zero;
}

static Integer power(Evaluation *evaluation, Integer base, Integer exponent)
{
    if (exponent < 0)
        return fail(evaluation, OP_POWER, FAULT_NEGATIVE_POWER);
    if (exponent > 128) /* only 0, 1 and -1 have such powers, and theirs repeat */
        exponent = 128 + exponent % 2;
    Integer result = 1;
    for (; exponent > 0; exponent--)
        result = product(evaluation, result, base);
    return result;
}

static Integer euclid(Integer a, Integer b)
{
    return b == 0 ? a : euclid(b, truncated_remainder(a, b));
}

static Integer square_root(Integer n)
{
    Integer root = 0;
    for (Integer bit = (Integer)1 << 63; bit > 0; bit /= 2)
        if (root + bit <= n / (root + bit))
            root += bit;
    return root;
}

static Integer of_digits(Operation operation, Integer n)
{
    char digits[WIDE_INTEGER_TEXT_SIZE];
    Integer result = operation == OP_DIGITPRODUCT;
    for (const char *digit = integer_format(n, digits); *digit; digit++)
        result = operation == OP_DIGITSUM ? result + (*digit - '0') : result * (*digit - '0');
    return result;
}

static Integer of_factors(Evaluation *evaluation, Operation operation, Integer n)
{
    if (n < 1)
        return fail(evaluation, operation, FAULT_NOT_POSITIVE);
    Integer divisors = 1, sigma = 1, omega = 0, bigomega = 0, least = n, greatest = 1;
    while (n > 1) {
        Integer prime = reference_prime_factor(n), powers = 1, power_sum = 1, exponent = 0;
        if (!prime)
            return fail(evaluation, operation, FAULT_HARD_FACTORS);
        for (; n % prime == 0; n /= prime, exponent++) {
            powers *= prime;
            if (operation == OP_SIGMA)
                power_sum = sum(evaluation, power_sum, powers);
        }
        divisors *= exponent + 1;
        sigma = product(evaluation, sigma, power_sum);
        omega++;
        bigomega += exponent;
        least = prime < least ? prime : least;
        greatest = prime > greatest ? prime : greatest;
    }
    const Integer results[] = {divisors, sigma, omega, bigomega, least, greatest};
    return results[operation - OP_DIVISORS];
}

static Integer unary(Evaluation *evaluation, Operation operation, Integer a)
{
    switch (operation) {
    case OP_PLUS:
        return a;
    case OP_NEGATE:
        return difference(evaluation, 0, a);
    case OP_NOT:
        return a == 0;
    case OP_ABS:
        return absolute(evaluation, a);
    case OP_ISPRIME:
        return reference_is_prime(a);
    case OP_ISQRT:
        return a < 0 ? fail(evaluation, operation, FAULT_NEGATIVE) : square_root(a);
    case OP_DIGITSUM:
    case OP_DIGITPRODUCT:
        return a < 0 ? fail(evaluation, operation, FAULT_NEGATIVE) : of_digits(operation, a);
    default:
        return of_factors(evaluation, operation, a);
    }
}

static Integer binary(Evaluation *evaluation, Operation operation, Integer a, Integer b)
{
    switch (operation) {
    case OP_ADD:
        return sum(evaluation, a, b);
    case OP_SUBTRACT:
        return difference(evaluation, a, b);
    case OP_MULTIPLY:
        return product(evaluation, a, b);
    case OP_POWER:
        return power(evaluation, a, b);
    case OP_MIN:
        return b < a ? b : a;
    case OP_MAX:
        return b > a ? b : a;
    case OP_GCD:
        return absolute(evaluation, euclid(a, b));
    default:
        return division(evaluation, operation, a, b);
    }
}

static bool holds(Operation comparison, Integer a, Integer b)
{
    if (a == b)
        return comparison == OP_EQUAL || comparison == OP_AT_MOST || comparison == OP_AT_LEAST;
    return comparison == OP_UNEQUAL ||
           (a < b ? comparison == OP_LESS || comparison == OP_AT_MOST
                  : comparison == OP_GREATER || comparison == OP_AT_LEAST);
}

static Integer value_of(Evaluation *evaluation, const Node *node)
{
    Operation operation = node->operation;
    if (operation == OP_LITERAL)
        return node->value;
    if (operation == OP_NAME)
        return evaluation->values[node->value];
    Integer a = value_of(evaluation, node->first);
    if (evaluation->fault)
        return 0;
    if (operation == OP_AND)
        return a ? value_of(evaluation, node->second) : a;
    if (operation == OP_OR)
        return a ? a : value_of(evaluation, node->second);
    if (operation == OP_IF)
        return value_of(evaluation, a ? node->second : node->third);
    if (!node->second)
        return unary(evaluation, operation, a);
    if (!operation_compares(operation))
        return binary(evaluation, operation, a, value_of(evaluation, node->second));
    for (; node; node = node->third) {
        Integer b = value_of(evaluation, node->second);
        if (!holds(node->operation, a, b))
            return 0;
        a = b;
    }
    return 1;
}

bool expression_evaluate_reference(const Expression *expression, const Integer *values,
                                   Integer *result, Error *error)
{
    Evaluation evaluation = {.values = values};
    *result = value_of(&evaluation, expression->root);
    return !evaluation.fault ||
           expression_fail(expression, values, evaluation.faulty, evaluation.fault, error);
}
