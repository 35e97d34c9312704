/* The table that merges the positions of one level, on their whole keys, and adds their weights.
 *
 * Every insert misses the cache, so inserts go in batches, whose cache lines are all asked for
 * first. A line holds two entries. An insert that finds both taken joins the next batch, for the
 * next line. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_TABLE_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_TABLE_H

#include <string.h>

#include "base/count.h"
#include "games/chess/mirror/key.h"

typedef struct {
    union {
        MirrorKey key;
        uint64_t halves[2];
    };
    Count weight; /* the number of lines that reach it; both are 0 in a free slot */
} Entry;

enum { INSERT_BATCH = 128, MOST_WAITING = INSERT_BATCH + MAX_MOVES };

/* Open addressing, in memory that the caller owns. */
typedef struct {
    Entry *slots;
    size_t slot_count, count;
    bool *overflowed;
    /* The inserts that wait. The first `retried` of them have their lines. */
    Entry waiting[MOST_WAITING];
    Entry *lines[MOST_WAITING];
    size_t waiting_count, retried;
} Table;

/* Takes `room` entries at `start`, from the first whole cache line on. */
static inline void table_open(Table *table, Entry *start, size_t room, bool *overflowed)
{
    table->slots = start + (uintptr_t)start / sizeof(Entry) % 2;
    table->slot_count = (room - 1) / 2 * 2;
    table->count = table->waiting_count = table->retried = 0;
    table->overflowed = overflowed;
    memset(table->slots, 0, table->slot_count * sizeof(Entry));
}

/* Whether to stop before the children of one more position. Probing soon gets dear past this load. */
static inline bool table_is_full(const Table *table)
{
    return 8 * (table->count + MOST_WAITING) > 7 * table->slot_count;
}

/* The first half of a key is never 0, since it has the king. */
ALWAYS_INLINE bool is_free(const Entry *slot)
{
    return !slot->halves[0];
}

ALWAYS_INLINE bool slot_suits(const Entry *slot, const Entry *entry)
{
    return is_free(slot) + !((slot->halves[0] ^ entry->halves[0]) | (slot->halves[1] ^ entry->halves[1]));
}

static __attribute__((noinline)) void table_settle(Table *table)
{
    Entry *slots = table->slots, *end = slots + table->slot_count;
    size_t count = table->waiting_count, line_count = table->slot_count / 2, added = 0, retried = 0;
    for (size_t i = table->retried; i < count; i++) {
        table->lines[i] = slots + 2 * (size_t)((Count)key_hash(table->waiting[i].key) * line_count >> 64);
        __builtin_prefetch(table->lines[i], 1);
    }
    for (size_t i = 0; i < count; i++) {
        const Entry *entry = &table->waiting[i];
        Entry *slot = table->lines[i] + !slot_suits(table->lines[i], entry);
        if (__builtin_expect(slot_suits(slot, entry), 1)) {
            added += is_free(slot);
            slot->key = entry->key;
            if (!count_add(&slot->weight, entry->weight))
                *table->overflowed = true;
        } else {
            table->lines[retried] = slot + 1 == end ? slots : slot + 1;
            __builtin_prefetch(table->lines[retried], 1);
            table->waiting[retried++] = *entry;
        }
    }
    table->count += added;
    table->waiting_count = table->retried = retried;
}

/* Takes at most MAX_MOVES keys. */
ALWAYS_INLINE void table_add(Table *table, const MirrorKey *keys, size_t count, Count weight)
{
    Entry *waiting = table->waiting + table->waiting_count;
    for (size_t i = 0; i < count; i++)
        waiting[i] = (Entry){{keys[i]}, weight};
    table->waiting_count += count;
    while (table->waiting_count >= INSERT_BATCH)
        table_settle(table);
}

/* Ends the table, and packs its entries at `packed`, which is not past the start of its slots.
 * Returns their number. */
static inline size_t table_close(Table *table, Entry *packed)
{
    while (table->waiting_count)
        table_settle(table);
    size_t count = 0;
    for (const Entry *slot = table->slots, *end = slot + table->slot_count; slot < end; slot++) {
        bool taken = !is_free(slot);
        memmove(&packed[count], slot, sizeof *slot);
        count += taken;
    }
    return count;
}

#endif
