/* Interval arithmetic on the syntax tree. Each function gives up, with false, where an evaluation
 * might fail. So does any value past 2^62, which keeps the arithmetic here from overflowing. */
#include "base/expression/bounds.h"

#include "base/expression/number_theory.h"

static const Integer LARGEST = (Integer)1 << 62;

static Integer lesser(Integer a, Integer b)
{
    return a < b ? a : b;
}

static Integer greater(Integer a, Integer b)
{
    return a > b ? a : b;
}

static Bounds hull(Bounds a, Bounds b)
{
    return (Bounds){lesser(a.low, b.low), greater(a.high, b.high)};
}

static Bounds between(Integer a, Integer b)
{
    return (Bounds){lesser(a, b), greater(a, b)};
}

static bool is_moderate(Bounds a)
{
    return a.low >= -LARGEST && a.high <= LARGEST;
}

static Truth truth_of(Bounds a)
{
    if (a.low > 0 || a.high < 0)
        return TRUTH_ALWAYS;
    return a.low == a.high ? TRUTH_NEVER : TRUTH_UNKNOWN;
}

static Bounds magnitude(Bounds a)
{
    return (Bounds){greater(0, greater(a.low, -a.high)), greater(a.high, -a.low)};
}

static Bounds product(Bounds a, Bounds b)
{
    return hull(between(a.low * b.low, a.low * b.high), between(a.high * b.low, a.high * b.high));
}

static Integer floor_quotient(Integer a, Integer b)
{
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static bool bound_division(Operation operation, Bounds a, Bounds b, Bounds *result)
{
    if (truth_of(b) != TRUTH_ALWAYS)
        return false;
    Bounds quotient = hull(between(floor_quotient(a.low, b.low), floor_quotient(a.low, b.high)),
                           between(floor_quotient(a.high, b.low), floor_quotient(a.high, b.high)));
    if (operation == OP_DIVIDE) {
        *result = quotient;
    } else if (quotient.low == quotient.high) {
        Bounds taken = product(quotient, b);
        *result = (Bounds){a.low - taken.high, a.high - taken.low};
    } else {
        *result = b.low > 0 ? (Bounds){0, b.high - 1} : (Bounds){b.low + 1, 0};
    }
    return true;
}

static bool bound_power(Bounds base, Bounds exponent, Bounds *result)
{
    if (exponent.low < 0 || exponent.high > 62)
        return false;
    Bounds power = {1, 1};
    for (Integer i = 0; is_moderate(power); i++, power = product(power, base)) {
        *result = i <= exponent.low ? power : hull(*result, power);
        if (i == exponent.high)
            return true;
    }
    return false;
}

/* No function of a positive number exceeds its square, and none below 2^62 is too hard to factor.
 */
static bool bound_function(Operation operation, Bounds a, Bounds b, Bounds *result)
{
    if (a.low == a.high && b.low == b.high) {
        bool defined = !number_theory_apply(operation, a.low, b.low, &result->low);
        result->high = result->low;
        return defined;
    }
    if (operation == OP_GCD || operation == OP_ISPRIME) {
        *result = (Bounds){0, operation == OP_GCD ? magnitude(hull(a, b)).high : 1};
        return true;
    }
    if (operation == OP_ISQRT)
        return !number_theory_apply(operation, a.low, 0, &result->low) &&
               !number_theory_apply(operation, a.high, 0, &result->high);
    *result = (Bounds){0, a.high * a.high};
    return a.low > 0;
}

static bool bound_arithmetic(Operation operation, Bounds a, Bounds b, Bounds *result)
{
    switch (operation) {
    case OP_PLUS:
    case OP_ADD:
        *result = (Bounds){a.low + b.low, a.high + b.high};
        return true;
    case OP_NEGATE:
        *result = (Bounds){-a.high, -a.low};
        return true;
    case OP_SUBTRACT:
        *result = (Bounds){a.low - b.high, a.high - b.low};
        return true;
    case OP_NOT:
        *result = (Bounds){truth_of(a) == TRUTH_NEVER, truth_of(a) != TRUTH_ALWAYS};
        return true;
    case OP_ABS:
        *result = magnitude(a);
        return true;
    case OP_MULTIPLY:
        *result = product(a, b);
        return true;
    case OP_MIN:
        *result = (Bounds){lesser(a.low, b.low), lesser(a.high, b.high)};
        return true;
    case OP_MAX:
        *result = (Bounds){greater(a.low, b.low), greater(a.high, b.high)};
        return true;
    case OP_DIVIDE:
    case OP_MODULO:
        return bound_division(operation, a, b, result);
    case OP_POWER:
        return bound_power(a, b, result);
    default:
        return bound_function(operation, a, b, result);
    }
}

static Bounds compare(Operation comparison, Bounds a, Bounds b)
{
    bool less = a.low < b.high;
    bool more = a.high > b.low;
    bool equal = a.low <= b.high && a.high >= b.low;
    switch (comparison) {
    case OP_LESS:
        return (Bounds){!equal && !more, less};
    case OP_AT_MOST:
        return (Bounds){!more, less || equal};
    case OP_GREATER:
        return (Bounds){!equal && !less, more};
    case OP_AT_LEAST:
        return (Bounds){!less, more || equal};
    case OP_EQUAL:
        return (Bounds){!less && !more, equal};
    default:
        return (Bounds){!equal, less || more};
    }
}

static bool bound_node(const Node *node, const Bounds *values, Bounds *result);

static bool bound_chain(const Node *node, const Bounds *values, Bounds a, Bounds *result)
{
    *result = (Bounds){1, 1};
    for (Bounds b; node && result->high; node = node->third, a = b) {
        if (!bound_node(node->second, values, &b))
            return false;
        Bounds link = compare(node->operation, a, b);
        *result = (Bounds){result->low && link.low, link.high};
    }
    return true;
}

/* `and`, `or` and `if` each choose between two values by the truth of `a`. */
static bool bound_choice(const Node *node, const Bounds *values, Bounds a, Bounds *result)
{
    Truth truth = truth_of(a);
    Bounds if_true = {a.low + (a.low == 0), a.high - (a.high == 0)}, if_false = {0, 0};
    if (truth != TRUTH_NEVER && node->operation != OP_OR &&
        !bound_node(node->second, values, &if_true))
        return false;
    if (truth != TRUTH_ALWAYS && node->operation != OP_AND &&
        !bound_node(node->operation == OP_OR ? node->second : node->third, values, &if_false))
        return false;
    *result = truth == TRUTH_UNKNOWN  ? hull(if_true, if_false)
              : truth == TRUTH_ALWAYS ? if_true
                                      : if_false;
    return true;
}

static bool bound_node(const Node *node, const Bounds *values, Bounds *result)
{
    Operation operation = node->operation;
    if (operation == OP_LITERAL || operation == OP_NAME) {
        *result = operation == OP_NAME ? values[node->value] : (Bounds){node->value, node->value};
        return is_moderate(*result);
    }
    Bounds a, b = {0, 0};
    if (!bound_node(node->first, values, &a))
        return false;
    if (operation == OP_AND || operation == OP_OR || operation == OP_IF)
        return bound_choice(node, values, a, result);
    if (operation_compares(operation))
        return bound_chain(node, values, a, result);
    return (!node->second || bound_node(node->second, values, &b)) &&
           bound_arithmetic(operation, a, b, result) && is_moderate(*result);
}

Truth expression_truth(const Expression *expression, const Bounds *values)
{
    Bounds result;
    return bound_node(expression->root, values, &result) ? truth_of(result) : TRUTH_UNKNOWN;
}
