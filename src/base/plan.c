#include "base/plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

bool plan_is_valid(const Plan *plan)
{
    bool valid = plan->format && plan->format->word_count <= UNIT_MAX_WORDS && plan->unit_count &&
                 plan->unit_count <= plan->capacity && plan->unit_count <= PLAN_MAX_UNITS;
    for (size_t i = 0; valid && i < plan->unit_count; i++) {
        const Unit *unit = &plan->units[i];
        valid = unit->cost > 0 && isfinite(unit->cost);
        for (size_t word = plan->format->word_count; word < UNIT_MAX_WORDS; word++)
            valid &= !unit->words[word];
    }
    return valid;
}

size_t counter_layout_length(const CounterLayout *layout)
{
    size_t length = 0;
    for (size_t i = 0; i < layout->group_count; i++)
        length += layout->groups[i].length;
    return length;
}

bool counter_layout_same(const CounterLayout *a, const CounterLayout *b)
{
    if (a->group_count != b->group_count)
        return false;
    for (size_t g = 0; g < a->group_count; g++)
        if (strcmp(a->groups[g].name, b->groups[g].name) != 0 ||
            a->groups[g].length != b->groups[g].length)
            return false;
    return true;
}
