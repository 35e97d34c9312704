/* The table that merges the positions of one level, on their whole keys, and adds their weights.
 * Every insert misses the cache, so inserts wait in a line while their slots are fetched. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_TABLE_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_TABLE_H

#include <string.h>

#include "base/count.h"
#include "games/chess/mirror/key.h"

typedef struct {
    MirrorKey key;
    Count weight; /* the number of lines that reach it; 0 in a free slot */
} Entry;

enum { WAITING_INSERTS = 32 };

/* Open addressing, in memory that the caller owns. */
typedef struct {
    Entry *slots;
    size_t slot_count, count;
    struct {
        Entry entry;
        Entry *slot;
    } waiting[WAITING_INSERTS];
    size_t arrived;
    bool *overflowed;
} Table;

static inline void table_open(Table *table, Entry *slots, size_t slot_count, bool *overflowed)
{
    memset(slots, 0, slot_count * sizeof *slots);
    *table = (Table){.slots = slots, .slot_count = slot_count, .overflowed = overflowed};
}

/* Past this load, probing costs more than a larger table. */
static inline bool table_is_full(const Table *table)
{
    return 8 * (table->count + WAITING_INSERTS + MAX_MOVES) > 5 * table->slot_count;
}

ALWAYS_INLINE Entry *table_first_slot(const Table *table, MirrorKey key)
{
    return table->slots + (size_t)((Count)key_hash(key) * table->slot_count >> 64);
}

ALWAYS_INLINE void table_settle(Table *table, const Entry *entry, Entry *slot)
{
    while ((slot->weight != 0) & !same_key(slot->key, entry->key))
        if (++slot == table->slots + table->slot_count)
            slot = table->slots;
    table->count += !slot->weight;
    slot->key = entry->key;
    if (!count_add(&slot->weight, entry->weight))
        *table->overflowed = true;
}

ALWAYS_INLINE void table_add(Table *table, MirrorKey key, Count weight)
{
    size_t turn = table->arrived++ % WAITING_INSERTS;
    if (table->waiting[turn].slot)
        table_settle(table, &table->waiting[turn].entry, table->waiting[turn].slot);
    Entry *slot = table_first_slot(table, key);
    __builtin_prefetch(slot, 1);
    __builtin_prefetch(slot + 1, 1);
    table->waiting[turn].entry = (Entry){key, weight};
    table->waiting[turn].slot = slot;
}

/* Ends the table, and packs its entries at `packed`, which is not past the start of its slots.
 * Returns their number. */
static inline size_t table_close(Table *table, Entry *packed)
{
    for (size_t turn = 0; turn < WAITING_INSERTS; turn++)
        if (table->waiting[turn].slot)
            table_settle(table, &table->waiting[turn].entry, table->waiting[turn].slot);
    size_t count = 0;
    for (size_t i = 0; i < table->slot_count; i++) {
        Entry entry = table->slots[i];
        packed[count] = entry;
        count += entry.weight != 0;
    }
    return count;
}

#endif
