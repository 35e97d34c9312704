#include "base/expression/tree.h"

#include <stdlib.h>

void expression_free(Expression *expression)
{
    free(expression);
}

const char *expression_text(const Expression *expression)
{
    return expression->text;
}

bool expression_reads(const Expression *expression, size_t name)
{
    for (size_t i = 0; i < expression->node_count; i++)
        if (expression->nodes[i].operation == OP_NAME && expression->nodes[i].value == name)
            return true;
    return false;
}

int expression_sole_name(const Expression *expression)
{
    return expression->root->operation == OP_NAME ? (int)expression->root->value : -1;
}
