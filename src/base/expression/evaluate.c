/* Runs the instructions. Numbers have 128 bits throughout, but those that fit 64 are multiplied and
 * divided by the machine's own instructions. */
#include "base/expression/number_theory.h"

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

static inline bool fits_64_bits(Integer a)
{
    return a == (int64_t)a;
}

static inline ArithmeticFault overflow_if(bool overflowed)
{
    return UNLIKELY(overflowed) ? FAULT_OVERFLOW : FAULT_NONE;
}

/* Python's quotient rounds down, so its remainder has the sign of the divisor. */
static inline ArithmeticFault divide(Operation operation, Integer a, Integer b, Integer *result)
{
    if (UNLIKELY(b == 0))
        return FAULT_ZERO_DIVISOR;
    if (UNLIKELY(b == -1))
        return overflow_if(__builtin_sub_overflow(0, operation == OP_DIVIDE ? a : 0, result));
    bool narrow = fits_64_bits(a) && fits_64_bits(b);
    Integer quotient = narrow ? (int64_t)a / (int64_t)b : a / b;
    Integer remainder = narrow ? (int64_t)a % (int64_t)b : a % b;
    bool rounded_up = remainder != 0 && (remainder ^ b) < 0;
    *result = operation == OP_DIVIDE ? quotient - rounded_up : remainder + (rounded_up ? b : 0);
    return FAULT_NONE;
}

static inline ArithmeticFault multiply(Integer a, Integer b, Integer *result)
{
    if (UNLIKELY(!fits_64_bits(a) || !fits_64_bits(b)))
        return overflow_if(__builtin_mul_overflow(a, b, result));
    *result = (Integer)(int64_t)a * (int64_t)b;
    return FAULT_NONE;
}

static inline ArithmeticFault power(Integer base, Integer exponent, Integer *result)
{
    if (UNLIKELY(exponent < 0))
        return FAULT_NEGATIVE_POWER;
    *result = exponent & 1 ? base : 1;
    while (exponent >>= 1)
        if (multiply(base, base, &base) || (exponent & 1 && multiply(*result, base, result)))
            return FAULT_OVERFLOW;
    return FAULT_NONE;
}

static inline ArithmeticFault exactly(Integer value, Integer *result)
{
    *result = value;
    return FAULT_NONE;
}

static inline ArithmeticFault apply(Operation operation, Integer a, Integer b, Integer *result)
{
    switch (operation) {
    case OP_PLUS:
        return exactly(a, result);
    case OP_NEGATE:
        return overflow_if(__builtin_sub_overflow(0, a, result));
    case OP_NOT:
        return exactly(!a, result);
    case OP_ABS:
        return a < 0 ? overflow_if(__builtin_sub_overflow(0, a, result)) : exactly(a, result);
    case OP_ADD:
        return overflow_if(__builtin_add_overflow(a, b, result));
    case OP_SUBTRACT:
        return overflow_if(__builtin_sub_overflow(a, b, result));
    case OP_MULTIPLY:
        return multiply(a, b, result);
    case OP_DIVIDE:
        return divide(OP_DIVIDE, a, b, result);
    case OP_MODULO:
        return divide(OP_MODULO, a, b, result);
    case OP_POWER:
        return power(a, b, result);
    case OP_MIN:
        return exactly(a < b ? a : b, result);
    case OP_MAX:
        return exactly(a > b ? a : b, result);
    case OP_LESS:
        return exactly(a < b, result);
    case OP_AT_MOST:
        return exactly(a <= b, result);
    case OP_GREATER:
        return exactly(a > b, result);
    case OP_AT_LEAST:
        return exactly(a >= b, result);
    case OP_EQUAL:
        return exactly(a == b, result);
    case OP_UNEQUAL:
        return exactly(a != b, result);
    default: {
        Integer value = 0; /* apart, so that `result` can stay in registers */
        ArithmeticFault fault = number_theory_apply(operation, a, b, &value);
        *result = value;
        return fault;
    }
    }
}

bool expression_evaluate(const Expression *expression, const Integer *values, Integer *result,
                         Error *error)
{
    Integer results[MAX_NODES];
    const Integer *const origins[ORIGIN_COUNT] = {values, expression->literals, results};
    const Instruction *at = expression->instructions, *end = at + expression->instruction_count;
    Integer value = 0;
    do {
        ArithmeticFault fault = apply(at->operation, origins[at->first.origin][at->first.index],
                                      origins[at->second.origin][at->second.index], &value);
        if (UNLIKELY(fault))
            return expression_fail(expression, values, at->operation, fault, error);
        results[at->result] = value;
        if (UNLIKELY(at->condition && at->condition & (value ? JUMP_IF_TRUE : JUMP_IF_FALSE)))
            at = expression->instructions + at->jump;
        else
            at++;
    } while (at != end);
    *result = value;
    return true;
}
