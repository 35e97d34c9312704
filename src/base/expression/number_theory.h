/* Inside the module: the functions of the language that look at factors or digits. */
#ifndef GAMECENSUS_BASE_EXPRESSION_NUMBER_THEORY_H
#define GAMECENSUS_BASE_EXPRESSION_NUMBER_THEORY_H

#include "base/expression/tree.h"

/* Applies OP_GCD to both numbers, or one of OP_ISQRT to OP_DIGITPRODUCT to the first. */
ArithmeticFault number_theory_apply(Operation operation, Integer a, Integer b, Integer *result);

#endif
