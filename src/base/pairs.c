#include "base/pairs.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

void pairs_add(Pairs *pairs, const char *name, const char *text)
{
    pairs->items = alloc_resize(pairs->items, pairs->count + 1, sizeof *pairs->items);
    pairs->items[pairs->count++] = (Pair){alloc_printf("%s", name), alloc_printf("%s", text)};
}

const char *pairs_find(const Pairs *pairs, const char *name)
{
    for (size_t i = 0; i < pairs->count; i++)
        if (!strcmp(pairs->items[i].name, name))
            return pairs->items[i].text;
    return NULL;
}

void pairs_free(Pairs *pairs)
{
    for (size_t i = 0; i < pairs->count; i++) {
        free(pairs->items[i].name);
        free(pairs->items[i].text);
    }
    free(pairs->items);
    *pairs = (Pairs){0};
}
