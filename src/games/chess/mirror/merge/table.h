/* The table that merges equal positions and adds their weights. It compares whole keys, so no count
 * rests on a hash. It is meant to fit the cache, and is opened at the size that each use needs.
 *
 * It has open addressing with linear probing, and holds short entries or full ones, never both. A
 * free slot is all zeros, as all are while it is empty. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_MERGE_TABLE_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_MERGE_TABLE_H

#include <string.h>

#include "games/chess/mirror/rules/short_key.h"

enum { TABLE_BATCH = 1024, LOOK_AHEAD = 32 };

typedef struct {
    void *slots;
    size_t bytes;    /* of the slots; a power of two */
    uint32_t *taken; /* the numbers of those in use, in order, with room for LOOK_AHEAD more */
    size_t count;
    int bits; /* of a slot's number */
} MergeTable;

/* The most entries that a table of so many slots takes. */
static inline size_t table_capacity(size_t slots)
{
    return slots / 4 * 3;
}

/* Readies an empty table for so many entries of this size, or as many as it can hold. */
static inline void table_open(MergeTable *table, size_t entries, size_t entry_size)
{
    size_t slots = smaller(entries / 3 * 4 + 8, table->bytes / entry_size);
    table->bits = 64 - __builtin_clzll(slots - 1);
}

static inline size_t table_room(const MergeTable *table)
{
    return table_capacity((size_t)1 << table->bits) - table->count;
}

/* Copies out so many entries, from the `first` that was taken on, and frees their slots. The caller
 * takes them all, and then sets the count to 0. */
static inline void table_take_shorts(const MergeTable *table, size_t first, size_t count,
                                     ShortEntry *out)
{
    ShortEntry *slots = table->slots;
    const uint32_t *taken = table->taken + first;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&slots[taken[i + LOOK_AHEAD]], 1);
        out[i] = slots[taken[i]];
        slots[taken[i]] = (ShortEntry){0};
    }
}

/* The table must have room. False if the weight overflows. */
static inline bool table_add_full(MergeTable *table, const Entry *entry)
{
    Entry *slots = table->slots;
    size_t number = key_hash(entry->key) >> (64 - table->bits);
    /* A key has a king, so its first plane is never 0. */
    while (slots[number].key[STRAIGHT] && !key_equal(slots[number].key, entry->key))
        number = (number + 1) & (((size_t)1 << table->bits) - 1);
    table->taken[table->count] = (uint32_t)number;
    table->count += !slots[number].key[STRAIGHT];
    slots[number].key = entry->key;
    return count_add(&slots[number].weight, entry->weight);
}

static inline Entry table_take_full(const MergeTable *table, size_t i)
{
    Entry *slot = (Entry *)table->slots + table->taken[i], entry = *slot;
    *slot = (Entry){0};
    return entry;
}

#endif
