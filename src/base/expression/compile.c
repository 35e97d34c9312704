/* From a syntax tree to instructions. A name or a literal costs none, since an instruction reads it
 * in place. Every instruction can jump on the truth of its own result, so `and`, `or`, `if` and
 * chained comparisons seldom cost one either. Each node has the result that bears its number. */
#include "base/expression/tree.h"

static void compile_into(Expression *expression, const Node *node, uint16_t result);

static uint16_t number_of(const Expression *expression, const Node *node)
{
    return (uint16_t)(node - expression->nodes);
}

static Instruction *emit(Expression *expression, Operation operation, Operand first, Operand second,
                         uint16_t result)
{
    Instruction *instruction = &expression->instructions[expression->instruction_count++];
    *instruction = (Instruction){operation, JUMP_NEVER, result, 0, first, second};
    return instruction;
}

static void jump_here(Expression *expression, Instruction *instruction, JumpCondition condition)
{
    instruction->condition = condition;
    instruction->jump = (uint16_t)expression->instruction_count;
}

/* Emits what the node needs, and says where its value will be. */
static Operand compile_operand(Expression *expression, const Node *node)
{
    uint16_t number = number_of(expression, node);
    if (node->operation == OP_NAME)
        return (Operand){FROM_VALUES, (uint16_t)node->value};
    if (node->operation == OP_LITERAL) {
        expression->literals[number] = node->value;
        return (Operand){FROM_LITERALS, number};
    }
    compile_into(expression, node, number);
    return (Operand){FROM_RESULTS, number};
}

/* Returns an instruction that always runs last and gives the node's value, to carry a jump. */
static Instruction *compile_test(Expression *expression, const Node *node, uint16_t result)
{
    compile_into(expression, node, result);
    Operand value = {FROM_RESULTS, result};
    if (node->third || node->operation >= OP_AND)
        return emit(expression, OP_PLUS, value, value, result);
    return &expression->instructions[expression->instruction_count - 1];
}

static void compile_comparison(Expression *expression, const Node *node, Operand first,
                               uint16_t result)
{
    Operand second = compile_operand(expression, node->second);
    Instruction *comparison = emit(expression, node->operation, first, second, result);
    if (node->third) {
        compile_comparison(expression, node->third, second, result);
        jump_here(expression, comparison, JUMP_IF_FALSE);
    }
}

static void compile_if(Expression *expression, const Node *node, uint16_t result)
{
    Instruction *test = compile_test(expression, node->first, result);
    Instruction *chosen = compile_test(expression, node->second, result);
    jump_here(expression, test, JUMP_IF_FALSE);
    compile_into(expression, node->third, result);
    jump_here(expression, chosen, JUMP_ALWAYS);
}

static void compile_into(Expression *expression, const Node *node, uint16_t result)
{
    Operation operation = node->operation;
    if (!node->first) {
        Operand value = compile_operand(expression, node);
        emit(expression, OP_PLUS, value, value, result);
    } else if (operation == OP_IF) {
        compile_if(expression, node, result);
    } else if (operation == OP_AND || operation == OP_OR) {
        Instruction *test = compile_test(expression, node->first, result);
        compile_into(expression, node->second, result);
        jump_here(expression, test, operation == OP_OR ? JUMP_IF_TRUE : JUMP_IF_FALSE);
    } else if (operation_compares(operation)) {
        compile_comparison(expression, node, compile_operand(expression, node->first), result);
    } else {
        Operand first = compile_operand(expression, node->first);
        Operand second = node->second ? compile_operand(expression, node->second) : first;
        emit(expression, operation, first, second, result);
    }
}

void expression_compile(Expression *expression)
{
    compile_into(expression, expression->root, number_of(expression, expression->root));
}
