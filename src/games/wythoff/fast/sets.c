#include "games/wythoff/fast/sets.h"

#include <string.h>

Sets sets_shape(int64_t count, int64_t length)
{
    size_t words = (size_t)length / 64 + 2; /* a window may reach into the next word */
    Sets sets = {.count = (size_t)count, .stride = words};
    for (int level = 1; words > 1; level++) {
        words = words / 64 + 1;
        sets.levels[level] = sets.stride;
        sets.stride += words;
    }
    return sets;
}

uint64_t sets_bytes(const Sets *sets)
{
    return sets->count * sets->stride * sizeof *sets->words;
}

bool sets_alloc(Sets *sets, Budget *budget)
{
    sets->words = budget_alloc(budget, sets->count * sets->stride, sizeof *sets->words);
    return sets->words;
}

void sets_clear(Sets *sets)
{
    if (sets->words)
        memset(sets->words, 0, sets_bytes(sets));
}
