/* Which squares are still open, in sparse tiles of 64 x 64 bits.
 *
 * An array by label fails on a walk that runs off along an edge, whose labels grow as the square of
 * its length. Tiles cost only what is near the path, and a piece's next squares share a few of
 * them.
 *
 * A tile is a plane of "closed" bits and then the planes of a binary counter for each square. The
 * counter has b bits and starts at 2^b - visits, so the last visit carries out of it into the
 * closed bit. With one visit, b is 0.
 *
 * A tile is *finished* once all the squares that a piece could reach in it are closed. Now and then
 * such tiles are freed, and noted as single squares of a coarser set of tiles. So a walk that fills
 * the plane needs memory for little more than its rim. */
#ifndef GAMECENSUS_GAMES_WALK_TILES_H
#define GAMECENSUS_GAMES_WALK_TILES_H

#include "games/walk/walk.h"

/* A square's row in the high 32 bits and its column in the low, so that a leap is one addition. */
typedef uint64_t Address;

enum { TILE_SIDE = 64 };

/* Fewer tiles are not worth a sweep for finished ones, after which look-ups are dearer. */
enum { TILES_FIRST_SWEEP = 1 << 15 };

/* Addresses are coloured as a chessboard is, and some leapers keep to one colour. */
typedef enum { EVEN_COLOUR, ODD_COLOUR, BOTH_COLOURS } TileColour;

static inline TileColour address_colour(Address address)
{
    return (address ^ address >> 32) & 1;
}

typedef struct {
    Address key;     /* the address of the tile's last square; 0 in a free slot */
    uint64_t *words; /* a free slot has a shared plane of open squares */
} TileSlot;

typedef struct Tiles {
    TileSlot *slots; /* a hash table with linear probing */
    int shift;       /* it has 2^(64 - shift) slots */
    int counter_bits;
    uint64_t counter_start;
    size_t tile_count;
    uint64_t memory_left;
    struct Tiles *finished; /* a closed square for each tile that was freed; NULL before any is */
    /* The tile counts at which to look for finished tiles: in any case, and if memory is short. */
    size_t next_sweep, soonest_sweep;
    const uint64_t *finished_plane;
} Tiles;

/* These fail only for want of memory. Call tiles_free whatever they return. */
bool tiles_init(Tiles *tiles, int64_t visits, TileColour colour, uint64_t memory);
/* Adds the missing tile with this key, and returns its words or NULL. It may free others. */
uint64_t *tiles_add(Tiles *tiles, Address key);
void tiles_free(Tiles *tiles);

/* Saves the tiles, or loads them into a set that is new and was made alike. A load that runs out of
 * memory fails with the error's status STATUS_OK. */
bool tiles_save(Tiles *tiles, WordChannel *to, Error *error);
bool tiles_load(Tiles *tiles, WordChannel *from, Error *error);

/* The closed bits of a tile that has no slot: it is finished, or was never entered. */
const uint64_t *tiles_absent_plane(const Tiles *tiles, Address key);

/* The bytes that one tile takes, with its share of the table. */
uint64_t tiles_bytes_each(int64_t visits);

static inline Address tile_key(Address address)
{
    return address | (Address)(TILE_SIDE - 1) << 32 | (TILE_SIDE - 1);
}

static inline size_t tile_row(Address address)
{
    return (address >> 32) % TILE_SIDE;
}

/* The slot with this key, or the free one where it belongs. */
static inline TileSlot *tiles_find(const Tiles *tiles, Address key)
{
    size_t i = key * 0x9e3779b97f4a7c15 >> tiles->shift;
    while (__builtin_expect(tiles->slots[i].key != key, 0) && tiles->slots[i].key)
        i = (i + 1) & UINT64_MAX >> tiles->shift;
    return &tiles->slots[i];
}

/* The closed bits of the tile that holds an address. */
static inline const uint64_t *tiles_plane(const Tiles *tiles, Address address)
{
    const TileSlot *slot = tiles_find(tiles, tile_key(address));
    if (__builtin_expect(tiles->finished != NULL, 0) && !slot->key)
        return tiles_absent_plane(tiles, tile_key(address));
    return slot->words;
}

static inline bool tiles_closed(const Tiles *tiles, Address address)
{
    return tiles_plane(tiles, address)[tile_row(address)] >> address % TILE_SIDE & 1;
}

/* Whether a square has had any of its visits. */
static inline bool tiles_entered(const Tiles *tiles, Address address)
{
    bool entered = tiles_closed(tiles, address);
    if (!tiles->counter_bits)
        return entered;
    const TileSlot *slot = tiles_find(tiles, tile_key(address));
    for (int plane = 1; slot->key && plane <= tiles->counter_bits; plane++) {
        uint64_t bits = slot->words[plane * TILE_SIDE + tile_row(address)] >> address % TILE_SIDE;
        entered |= (bits ^ tiles->counter_start >> (plane - 1)) & 1;
    }
    return entered;
}

/* Counts a visit to an open square. */
static inline bool tiles_visit(Tiles *tiles, Address address)
{
    const TileSlot *slot = tiles_find(tiles, tile_key(address));
    uint64_t *words = slot->key ? slot->words : tiles_add(tiles, tile_key(address));
    if (!words)
        return false;
    uint64_t *row = words + tile_row(address), carry = UINT64_C(1) << address % TILE_SIDE;
    for (int plane = 1; plane <= tiles->counter_bits; plane++) {
        row[plane * TILE_SIDE] ^= carry;
        carry &= ~row[plane * TILE_SIDE];
    }
    *row |= carry;
    return true;
}

#endif
