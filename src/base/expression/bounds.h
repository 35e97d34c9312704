/* What an expression can be when each name is known only to lie in a range. A search uses this to
 * settle a whole region at once. */
#ifndef GAMECENSUS_BASE_EXPRESSION_BOUNDS_H
#define GAMECENSUS_BASE_EXPRESSION_BOUNDS_H

#include "base/expression/expression.h"

typedef struct {
    Integer low, high; /* inclusive */
} Bounds;

typedef enum { TRUTH_NEVER, TRUTH_ALWAYS, TRUTH_UNKNOWN } Truth;

/* Takes the bounds of each name. The first two answers also promise that no evaluation within them
 * fails. The third promises nothing. */
Truth expression_truth(const Expression *expression, const Bounds *values);

#endif
