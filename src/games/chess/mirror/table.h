/* The table that merges the positions of one level, on their whole keys, and adds their weights.
 *
 * Every insert misses the cache, so inserts wait in a ring while their cache lines are fetched. A
 * line holds two entries. An insert that finds both taken goes round again for the next line. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_TABLE_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_TABLE_H

#include <string.h>

#include "base/count.h"
#include "games/chess/mirror/key.h"

typedef struct {
    MirrorKey key;
    Count weight; /* the number of lines that reach it; both are 0 in a free slot */
} Entry;

enum { WAITING_INSERTS = 32 };

typedef struct {
    Entry entry;
    Entry *line;
} Insert;

/* Open addressing, in memory that the caller owns. */
typedef struct {
    Entry *slots;
    size_t slot_count, count;
    Insert waiting[WAITING_INSERTS];
    size_t turn;
    bool *overflowed;
    _Alignas(64) Entry nowhere[2]; /* the line for the empty inserts that pad the ring */
} Table;

/* Takes `room` entries at `start`, from the first whole cache line on. */
static inline void table_open(Table *table, Entry *start, size_t room, bool *overflowed)
{
    *table = (Table){.slots = start + (uintptr_t)start / sizeof(Entry) % 2,
                     .slot_count = (room - 1) / 2 * 2,
                     .overflowed = overflowed};
    memset(table->slots, 0, table->slot_count * sizeof(Entry));
    for (size_t turn = 0; turn < WAITING_INSERTS; turn++)
        table->waiting[turn].line = table->nowhere;
}

/* Whether to stop before the children of one more position. Probing soon gets dear past this load. */
static inline bool table_is_full(const Table *table)
{
    return 8 * (table->count + WAITING_INSERTS + MAX_MOVES) > 7 * table->slot_count;
}

/* The first half of a key is never 0, since it has the king. */
ALWAYS_INLINE bool slot_suits(const Entry *slot, const uint64_t key[2])
{
    uint64_t held[2];
    memcpy(held, &slot->key, sizeof held);
    uint64_t differing = (held[0] ^ key[0]) | (held[1] ^ key[1]);
    return (differing < held[0] ? differing : held[0]) == 0;
}

/* False if the insert must wait for another line. */
ALWAYS_INLINE bool table_settle(Table *table, Insert *insert, size_t *count)
{
    uint64_t key[2];
    memcpy(key, &insert->entry.key, sizeof key);
    Entry *slot = insert->line + !slot_suits(insert->line, key);
    if (__builtin_expect(!slot_suits(slot, key), 0)) {
        insert->line = slot + 1 == table->slots + table->slot_count ? table->slots : slot + 1;
        __builtin_prefetch(insert->line, 1);
        return false;
    }
    *count += !((KeyHalves)slot->key)[0];
    slot->key = insert->entry.key;
    if (!count_add(&slot->weight, insert->entry.weight))
        *table->overflowed = true;
    return true;
}

ALWAYS_INLINE void table_add(Table *table, const MirrorKey *keys, size_t key_count, Count weight)
{
    size_t turn = table->turn, count = table->count, lines = table->slot_count / 2;
    Entry *slots = table->slots;
    for (size_t i = 0; i < key_count; i++) {
        Entry *line = slots + 2 * (size_t)((Count)key_hash(keys[i]) * lines >> 64);
        __builtin_prefetch(line, 1);
        do
            turn = (turn + 1) % WAITING_INSERTS;
        while (!table_settle(table, &table->waiting[turn], &count));
        table->waiting[turn] = (Insert){{keys[i], weight}, line};
    }
    table->turn = turn;
    table->count = count;
}

/* Ends the table, and packs its entries at `packed`, which is not past the start of its slots.
 * Returns their number. */
static inline size_t table_close(Table *table, Entry *packed)
{
    for (size_t turn = 0; turn < WAITING_INSERTS; turn++)
        while (!table_settle(table, &table->waiting[turn], &table->count))
            continue;
    size_t count = 0;
    for (const Entry *slot = table->slots, *end = slot + table->slot_count; slot < end; slot++) {
        bool taken = ((KeyHalves)slot->key)[0];
        memmove(&packed[count], slot, sizeof *slot);
        count += taken;
    }
    return count;
}

#endif
