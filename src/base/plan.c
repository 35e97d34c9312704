#include "base/plan.h"

#include <stdlib.h>

#include "base/alloc.h"

bool plan_add(Plan *plan, const Unit *unit, Error *error)
{
    if (plan->unit_count == PLAN_MAX_UNITS)
        return error_set(error, STATUS_USAGE,
                         "the job needs more than %d units, the most that a plan holds; "
                         "make it smaller, or lower 'units' or 'split-depth'",
                         PLAN_MAX_UNITS);
    if (plan->unit_count == plan->capacity) {
        plan->capacity = plan->capacity ? 2 * plan->capacity : 64;
        plan->units = alloc_resize(plan->units, plan->capacity, sizeof *plan->units);
    }
    plan->units[plan->unit_count++] = *unit;
    return true;
}

void plan_free(Plan *plan)
{
    free(plan->units);
    *plan = (Plan){0};
}

size_t counter_layout_length(const CounterLayout *layout)
{
    size_t length = 0;
    for (size_t i = 0; i < layout->group_count; i++)
        length += layout->groups[i].length;
    return length;
}
