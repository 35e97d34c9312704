#include "games/walk/visit_counts.h"

#include "base/random.h"

/* A coordinate that a piece can see, as a positive number below 2^32. */
static uint64_t positive(int64_t coordinate)
{
    return (uint64_t)(coordinate + 2 * (int64_t)BOARD_REACH);
}

static uint64_t patch_number(Point point)
{
    return positive(point.x) / PATCH_SIDE << 32 | positive(point.y) / PATCH_SIDE;
}

static uint16_t *patch_visits(VisitPatch *patch, Point point)
{
    return &patch->visits[positive(point.x) % PATCH_SIDE][positive(point.y) % PATCH_SIDE];
}

/* The entry with this number, or the free one where it belongs. */
static VisitPatch *counts_find(const VisitCounts *counts, uint64_t number)
{
    size_t i = random_below(&(Random){number}, counts->capacity);
    while (counts->patches[i].number && counts->patches[i].number != number)
        i = i + 1 < counts->capacity ? i + 1 : 0;
    return &counts->patches[i];
}

static bool counts_grow(VisitCounts *counts, uint64_t memory)
{
    VisitCounts grown = {.capacity = counts->capacity * 3 / 2 + 64, .count = counts->count};
    if ((counts->capacity + grown.capacity) * sizeof(VisitPatch) > memory)
        return false;
    grown.patches = calloc(grown.capacity, sizeof(VisitPatch));
    if (!grown.patches)
        return false;
    for (size_t i = 0; i < counts->capacity; i++)
        if (counts->patches[i].number)
            *counts_find(&grown, counts->patches[i].number) = counts->patches[i];
    free(counts->patches);
    *counts = grown;
    return true;
}

int64_t counts_get(const VisitCounts *counts, Point point)
{
    return counts->count ? *patch_visits(counts_find(counts, patch_number(point)), point) : 0;
}

bool counts_add(VisitCounts *counts, Point point, uint64_t memory)
{
    if (counts->count >= counts->capacity * 3 / 4 && !counts_grow(counts, memory))
        return false;
    VisitPatch *patch = counts_find(counts, patch_number(point));
    counts->count += patch->number == 0;
    patch->number = patch_number(point);
    ++*patch_visits(patch, point);
    return true;
}
