#include "games/walk/tiles.h"

#include <stdlib.h>
#include <string.h>

/* The table is kept so empty that a look-up seldom takes a second probe. */
enum { FIRST_SHIFT = 64 - 8, SLOTS_PER_TILE = 4, MALLOC_OVERHEAD = 16 };

static const uint64_t open_plane[TILE_SIDE];

static int counter_bits(int64_t visits)
{
    int bits = 0;
    while (INT64_C(1) << bits < visits)
        bits++;
    return bits;
}

static size_t tile_bytes(int bits)
{
    return (size_t)(bits + 1) * sizeof open_plane;
}

uint64_t tiles_bytes_each(int64_t visits)
{
    return tile_bytes(counter_bits(visits)) + MALLOC_OVERHEAD +
           2 * sizeof(TileSlot) * SLOTS_PER_TILE;
}

static size_t slot_count(const Tiles *tiles)
{
    return tiles->slots ? (size_t)1 << (64 - tiles->shift) : 0;
}

static void *take_memory(Tiles *tiles, size_t bytes)
{
    if (bytes + MALLOC_OVERHEAD > tiles->memory_left)
        return NULL;
    tiles->memory_left -= bytes + MALLOC_OVERHEAD;
    return malloc(bytes);
}

static bool resize_table(Tiles *tiles, int shift)
{
    size_t old_count = slot_count(tiles), count = (size_t)1 << (64 - shift);
    TileSlot *old = tiles->slots, *slots = take_memory(tiles, count * sizeof *slots);
    if (!slots)
        return false;
    for (size_t i = 0; i < count; i++)
        slots[i] = (TileSlot){.words = (uint64_t *)open_plane};
    tiles->slots = slots;
    tiles->shift = shift;
    for (size_t i = 0; i < old_count; i++)
        if (old[i].key)
            *tiles_find(tiles, old[i].key) = old[i];
    free(old);
    tiles->memory_left += old_count * sizeof *old;
    return true;
}

bool tiles_init(Tiles *tiles, int64_t visits, uint64_t memory)
{
    int bits = counter_bits(visits);
    *tiles = (Tiles){
        .counter_bits = bits,
        .counter_start = (UINT64_C(1) << bits) - (uint64_t)visits,
        .memory_left = memory,
    };
    return resize_table(tiles, FIRST_SHIFT);
}

uint64_t *tiles_add(Tiles *tiles, Address key)
{
    if (tiles->tile_count * SLOTS_PER_TILE == slot_count(tiles) &&
        !resize_table(tiles, tiles->shift - 1))
        return NULL;
    uint64_t *words = take_memory(tiles, tile_bytes(tiles->counter_bits));
    if (!words)
        return NULL;
    uint64_t set_planes = tiles->counter_start << 1; /* plane 0 is the closed bits */
    for (int plane = 0; plane <= tiles->counter_bits; plane++)
        memset(words + plane * TILE_SIDE, set_planes >> plane & 1 ? 0xff : 0, sizeof open_plane);
    *tiles_find(tiles, key) = (TileSlot){key, words};
    tiles->tile_count++;
    return words;
}

void tiles_free(Tiles *tiles)
{
    for (size_t i = 0, count = slot_count(tiles); i < count; i++)
        if (tiles->slots[i].key)
            free(tiles->slots[i].words);
    free(tiles->slots);
    *tiles = (Tiles){0};
}
