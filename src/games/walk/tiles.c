#include "games/walk/tiles.h"

#include <stdlib.h>
#include <string.h>

/* The table is kept so empty that a look-up seldom takes a second probe. */
enum { FIRST_SHIFT = 64 - 8, SLOTS_PER_TILE = 4, MALLOC_OVERHEAD = 16 };

/* When memory is short, a sweep comes while there is enough to start the set of finished tiles. */
enum { SWEEP_RESERVE = 8 << 10 };

#define TWICE(...) __VA_ARGS__, __VA_ARGS__
#define PLANE_OF(even_row, odd_row)                                                                \
    {                                                                                              \
        TWICE(TWICE(TWICE(TWICE(TWICE(even_row, odd_row)))))                                       \
    }

static const uint64_t open_plane[TILE_SIDE];
static const uint64_t finished_planes[][TILE_SIDE] = {
    [EVEN_COLOUR] = PLANE_OF(0x5555555555555555, 0xaaaaaaaaaaaaaaaa),
    [ODD_COLOUR] = PLANE_OF(0xaaaaaaaaaaaaaaaa, 0x5555555555555555),
    [BOTH_COLOURS] = PLANE_OF(UINT64_MAX, UINT64_MAX),
};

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
    return calloc(1, bytes);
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

bool tiles_init(Tiles *tiles, int64_t visits, TileColour colour, uint64_t memory)
{
    int bits = counter_bits(visits);
    *tiles = (Tiles){
        .counter_bits = bits,
        .counter_start = (UINT64_C(1) << bits) - (uint64_t)visits,
        .memory_left = memory,
        .next_sweep = TILES_FIRST_SWEEP,
        .finished_plane = finished_planes[colour],
    };
    return resize_table(tiles, FIRST_SHIFT);
}

static uint64_t *make_tile(Tiles *tiles, Address key)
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

/* A tile's square in the set of finished tiles. */
static Address coarse_address(Address key)
{
    return (key >> 32) / TILE_SIDE << 32 | (uint32_t)key / TILE_SIDE;
}

const uint64_t *tiles_absent_plane(const Tiles *tiles, Address key)
{
    return tiles_closed(tiles->finished, coarse_address(key)) ? tiles->finished_plane : open_plane;
}

/* The finished set has no memory of its own. It borrows all that is left, and gives the rest back.
 */
static bool lend_memory(Tiles *tiles)
{
    if (tiles->finished) {
        tiles->finished->memory_left = tiles->memory_left;
        return true;
    }
    tiles->finished = take_memory(tiles, sizeof(Tiles));
    if (tiles->finished && tiles_init(tiles->finished, 1, BOTH_COLOURS, tiles->memory_left))
        return true;
    free(tiles->finished);
    tiles->finished = NULL;
    return false;
}

static bool note_finished(Tiles *tiles, Address key)
{
    if (!lend_memory(tiles))
        return false;
    bool noted = tiles_visit(tiles->finished, coarse_address(key));
    tiles->memory_left = tiles->finished->memory_left;
    return noted;
}

/* Every tile is taken out of the table, and put back unless it is finished. Starting at a free slot
 * means that one which moves up leaves no gap before another. */
static void sweep(Tiles *tiles)
{
    size_t count = slot_count(tiles), first = 0;
    while (tiles->slots[first].key)
        first++;
    for (size_t i = first; i < first + count; i++) {
        TileSlot tile = tiles->slots[i % count];
        if (!tile.key)
            continue;
        tiles->slots[i % count] = (TileSlot){.words = (uint64_t *)open_plane};
        if (!memcmp(tile.words, tiles->finished_plane, sizeof open_plane) &&
            note_finished(tiles, tile.key)) {
            free(tile.words);
            tiles->tile_count--;
            tiles->memory_left += tile_bytes(tiles->counter_bits) + MALLOC_OVERHEAD;
        } else {
            *tiles_find(tiles, tile.key) = tile;
        }
    }
    tiles->next_sweep =
        tiles->tile_count > TILES_FIRST_SWEEP / 2 ? 2 * tiles->tile_count : TILES_FIRST_SWEEP;
    tiles->soonest_sweep = tiles->tile_count + tiles->tile_count / 16 + 1;
}

uint64_t *tiles_add(Tiles *tiles, Address key)
{
    bool table_full = tiles->tile_count * SLOTS_PER_TILE == slot_count(tiles);
    uint64_t needed = tile_bytes(tiles->counter_bits) + SWEEP_RESERVE +
                      (table_full ? 2 * slot_count(tiles) * sizeof(TileSlot) : 0);
    if (tiles->tile_count >= tiles->next_sweep ||
        (tiles->memory_left < needed && tiles->tile_count >= tiles->soonest_sweep))
        sweep(tiles);
    return make_tile(tiles, key);
}

/* The number of tiles; each one's key and words; and whether a finished set follows, as they do. */
bool tiles_save(Tiles *tiles, WordChannel *to, Error *error)
{
    sweep(tiles);
    size_t words = tile_bytes(tiles->counter_bits) / sizeof(uint64_t);
    bool saved = to->carry(to, &(uint64_t){tiles->tile_count}, 1, error);
    for (TileSlot *slot = tiles->slots; saved && slot < tiles->slots + slot_count(tiles); slot++)
        saved = !slot->key ||
                (to->carry(to, &slot->key, 1, error) && to->carry(to, slot->words, words, error));
    return saved && to->carry(to, &(uint64_t){tiles->finished != NULL}, 1, error) &&
           (!tiles->finished || tiles_save(tiles->finished, to, error));
}

bool tiles_load(Tiles *tiles, WordChannel *from, Error *error)
{
    uint64_t count, key, any_finished;
    error->status = STATUS_OK;
    if (!from->carry(from, &count, 1, error))
        return false;
    /* They come in the order of their hashes, and so would pile up in a table that is too small. */
    while (slot_count(tiles) / SLOTS_PER_TILE < count)
        if (!resize_table(tiles, tiles->shift - 1))
            return false;
    for (; count > 0; count--) {
        uint64_t *words = from->carry(from, &key, 1, error) ? make_tile(tiles, key) : NULL;
        if (!words ||
            !from->carry(from, words, tile_bytes(tiles->counter_bits) / sizeof *words, error))
            return false;
    }
    if (!from->carry(from, &any_finished, 1, error))
        return false;
    if (!any_finished)
        return true;
    if (!lend_memory(tiles) || !tiles_load(tiles->finished, from, error))
        return false;
    tiles->memory_left = tiles->finished->memory_left;
    return true;
}

void tiles_free(Tiles *tiles)
{
    if (tiles->finished)
        tiles_free(tiles->finished);
    free(tiles->finished);
    for (size_t i = 0, count = slot_count(tiles); i < count; i++)
        if (tiles->slots[i].key)
            free(tiles->slots[i].words);
    free(tiles->slots);
    *tiles = (Tiles){0};
}
