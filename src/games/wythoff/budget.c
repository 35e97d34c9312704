#include "games/wythoff/budget.h"

#include <inttypes.h>
#include <stdlib.h>

static bool spend(Budget *budget, uint64_t bytes)
{
    budget->used += bytes;
    return budget->used <= budget->limit;
}

static void *checked(const Budget *budget, void *block)
{
    if (!block && budget->used <= budget->limit)
        error_format(budget->error, STATUS_FAILED,
                     "out of memory: the system refused the solver %" PRIu64 "M",
                     (budget->used >> 20) + 1);
    else if (!block)
        error_format(budget->error, STATUS_FAILED,
                     "out of memory: the solver needs at least %" PRIu64 "M and may use %" PRIu64
                     "M; %s",
                     (budget->used >> 20) + 1, budget->limit >> 20,
                     budget->cure ? budget->cure : "raise 'memory', or lower 'threads' or 'size'");
    return block;
}

void *budget_alloc(Budget *budget, size_t count, size_t size)
{
    return checked(budget, spend(budget, count * size) ? calloc(count, size) : NULL);
}

void *budget_grow(Budget *budget, void *array, size_t *capacity, size_t size)
{
    size_t more = *capacity / 2 + 8;
    void *grown = spend(budget, more * size) ? realloc(array, (*capacity + more) * size) : NULL;
    if (grown)
        *capacity += more;
    return checked(budget, grown);
}
