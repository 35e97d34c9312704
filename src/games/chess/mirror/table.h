/* The table that merges the positions of one level, on their whole keys, and adds their weights.
 *
 * Every insert misses the cache, so each one's cache line is asked for well ahead. A line holds two
 * entries. An insert that finds both taken waits for the next brood, and then tries the next line.
 */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_TABLE_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_TABLE_H

#include <string.h>

#include "games/chess/mirror/brood.h"

enum { LOOK_AHEAD = 96, MOST_WAITING = 2 * LARGEST_BROOD };

/* Open addressing, in memory that the caller owns. A free slot is all zeros. */
typedef struct {
    Entry *slots;
    size_t slot_count, count;
    bool *overflowed;
    Entry waiting[MOST_WAITING];
    Entry *awaited[MOST_WAITING]; /* their lines */
    size_t waiting_count;
} Table;

static inline Entry *cache_line_from(Entry *start)
{
    return start + (uintptr_t)start / sizeof(Entry) % 2;
}

/* Takes `room` entries at `start`, from the first whole cache line on. They must be zeroed. */
static inline void table_open(Table *table, Entry *start, size_t room, bool *overflowed)
{
    table->slots = cache_line_from(start);
    table->slot_count = (room - 1) / 2 * 2;
    table->count = table->waiting_count = 0;
    table->overflowed = overflowed;
}

/* Whether to stop before one more brood. Probing soon gets dear past this load. */
static inline bool table_is_full(const Table *table)
{
    return 8 * (table->count + table->waiting_count + LARGEST_BROOD) > 7 * table->slot_count;
}

/* The first half of a key is never 0, since it has the king. */
ALWAYS_INLINE bool is_free(const Entry *slot)
{
    return !slot->halves[0];
}

ALWAYS_INLINE bool holds_another(const Entry *slot, const uint64_t key[2])
{
    return ((slot->halves[0] ^ key[0]) | (slot->halves[1] ^ key[1])) &
           only_if(!is_free(slot), ~0ULL);
}

/* Returns 1 if it took a free slot. */
ALWAYS_INLINE size_t table_insert(Table *table, Entry *line, const MirrorKey *key, Count weight)
{
    uint64_t halves[2];
    memcpy(halves, key, sizeof halves);
    Entry *slot = line + holds_another(line, halves);
    if (__builtin_expect(holds_another(slot, halves), 0)) {
        line = line + 2 == table->slots + table->slot_count ? table->slots : line + 2;
        __builtin_prefetch(line, 1);
        table->awaited[table->waiting_count] = line;
        table->waiting[table->waiting_count++] = (Entry){{*key}, weight};
        return 0;
    }
    size_t added = is_free(slot);
    slot->key = *key;
    if (__builtin_expect(!count_add(&slot->weight, weight), 0))
        *table->overflowed = true;
    return added;
}

static void table_retry(Table *table)
{
    size_t count = table->waiting_count, added = 0;
    table->waiting_count = 0;
    for (size_t i = 0; i < count; i++)
        added += table_insert(table, table->awaited[i], &table->waiting[i].key,
                              table->waiting[i].weight);
    table->count += added;
}

static __attribute__((noinline)) void table_add(Table *table, const Brood *brood)
{
    Entry *lines[LARGEST_BROOD + LOOK_AHEAD], *slots = table->slots;
    const Entry *parents = brood->parents;
    size_t count = brood->count, line_count = table->slot_count / 2, added = 0;
    for (size_t i = 0; i < count; i++) {
        lines[i] = slots + 2 * (size_t)((Count)key_hash(brood->keys[i]) * line_count >> 64);
        if (i < LOOK_AHEAD)
            __builtin_prefetch(lines[i], 1);
    }
    for (size_t i = 0; i < LOOK_AHEAD; i++)
        lines[count + i] = slots;
    do
        table_retry(table);
    while (table->waiting_count + count > MOST_WAITING);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(lines[i + LOOK_AHEAD], 1);
        added +=
            table_insert(table, lines[i], &brood->keys[i], parents[brood->parent_of[i]].weight);
    }
    table->count += added;
}

/* Ends the table, and packs its entries at `packed`, which is not past the start of its slots.
 * Returns their number. */
static inline size_t table_close(Table *table, Entry *packed)
{
    while (table->waiting_count)
        table_retry(table);
    size_t count = 0;
    for (const Entry *slot = table->slots, *end = slot + table->slot_count; slot < end; slot++) {
        bool taken = !is_free(slot);
        memmove(&packed[count], slot, sizeof *slot);
        count += taken;
    }
    return count;
}

#endif
