/* Inside the module: an expression as a syntax tree, and as instructions. */
#ifndef GAMECENSUS_BASE_EXPRESSION_TREE_H
#define GAMECENSUS_BASE_EXPRESSION_TREE_H

#include <stdint.h>

#include "base/expression/expression.h"

#define INTEGER_MAX ((Integer)(~(unsigned __int128)0 >> 1))
#define INTEGER_MIN (-INTEGER_MAX - 1)

typedef enum {
    /* No operand. */
    OP_LITERAL,
    OP_NAME,
    /* One operand. */
    OP_PLUS,
    OP_NEGATE,
    OP_NOT,
    OP_ABS,
    OP_ISQRT,
    OP_ISPRIME,
    OP_DIVISORS,
    OP_SIGMA,
    OP_OMEGA,
    OP_BIGOMEGA,
    OP_LPF,
    OP_GPF,
    OP_DIGITSUM,
    OP_DIGITPRODUCT,
    /* Two operands. A function of more is applied from left to right. */
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MODULO,
    OP_POWER,
    OP_MIN,
    OP_MAX,
    OP_GCD,
    /* Comparisons. In a chain, `third` is the next one, whose `first` is this one's `second`. */
    OP_LESS,
    OP_AT_MOST,
    OP_GREATER,
    OP_AT_LEAST,
    OP_EQUAL,
    OP_UNEQUAL,
    /* These evaluate only the operands that they need. */
    OP_AND,
    OP_OR,
    OP_IF, /* `second` if `first` else `third` */
} Operation;

static inline bool operation_compares(Operation operation)
{
    return operation >= OP_LESS && operation <= OP_UNEQUAL;
}

typedef struct Node {
    Operation operation;
    const struct Node *first, *second, *third; /* NULL where there is none */
    Integer value;                             /* of a literal; of a name, its place */
    const char *spelling;                      /* of a name, within the expression's text */
    int spelling_length;
} Node;

/* No token makes more than one node, and no node more than four instructions. */
enum { MAX_NODES = EXPRESSION_MAX_LENGTH, MAX_INSTRUCTIONS = 4 * MAX_NODES };

/* Where an instruction finds a number. */
typedef enum { FROM_VALUES, FROM_LITERALS, FROM_RESULTS, ORIGIN_COUNT } Origin;
typedef struct {
    uint16_t origin, index;
} Operand;

typedef enum { JUMP_NEVER, JUMP_IF_FALSE, JUMP_IF_TRUE, JUMP_ALWAYS } JumpCondition;

/* Computes results[result]. If that meets the condition, the next instruction is `jump`.
 * The last instruction to run gives the expression's value. */
typedef struct {
    uint8_t operation, condition;
    uint16_t result, jump;
    Operand first, second;
} Instruction;

struct Expression {
    const Node *root;
    size_t node_count, instruction_count;
    char text[EXPRESSION_MAX_LENGTH + 1];
    Integer literals[MAX_NODES]; /* by the number of their node */
    Node nodes[MAX_NODES];
    Instruction instructions[MAX_INSTRUCTIONS];
};

/* Makes the instructions from the tree. */
void expression_compile(Expression *expression);

typedef enum {
    FAULT_NONE,
    FAULT_OVERFLOW,
    FAULT_ZERO_DIVISOR,
    FAULT_NEGATIVE_POWER,
    FAULT_NEGATIVE,     /* the function takes 0 or more */
    FAULT_NOT_POSITIVE, /* the function takes 1 or more */
    FAULT_HARD_FACTORS, /* the search for factors was given up */
} ArithmeticFault;

/* Sets the error of an evaluation that met this fault in this operation, and returns false. */
bool expression_fail(const Expression *expression, const Integer *values, Operation operation,
                     ArithmeticFault fault, Error *error);

typedef struct {
    const char *name;
    Operation operation;
} Function;

extern const Function expression_functions[]; /* ends with a NULL name */

#endif
