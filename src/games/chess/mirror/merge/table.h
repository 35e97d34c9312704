/* The table that merges the arrivals of a bin, on their whole keys, and adds their weights. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_MERGE_TABLE_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_MERGE_TABLE_H

#include "games/chess/mirror/reader.h"

enum {
    RUN_BLOCKS = 16,
    RUN_LENGTH = RUN_BLOCKS * BLOCK_LENGTH,
    LOOK_AHEAD = 32,
    SLOTS_A_POSITION = 6, /* a second probe is a mispredicted branch */
};

/* Open addressing with linear probing. A free slot is all zeros, as all are between merges. */
typedef struct {
    Entry *slots;    /* 2 * capacity of them */
    uint32_t *taken; /* the numbers of those in use, in the order of their taking */
    size_t capacity; /* in positions */
    size_t zeroed;   /* slots; the others have never been used */
    double yield;    /* positions for each arrival, lately */
    bool *overflowed;
} Table;

ALWAYS_INLINE uint32_t slot_hash(const MirrorKey *key)
{
    uint64_t halves[2];
    memcpy(&halves[0], key, sizeof *halves);
    memcpy(&halves[1], (const char *)key + sizeof *halves, sizeof *halves);
    return (uint32_t)((halves[0] * 0x9e3779b97f4a7c15 + halves[1] * 0xbf58476d1ce4e5b9) >> 32);
}

/* Returns 1 if it took a free slot. The first half of a key is never 0, since it has the king. */
ALWAYS_INLINE size_t table_insert(Table table, size_t slot_count, size_t *number,
                                  const MirrorKey *key, Digit digit)
{
    uint64_t halves[2];
    memcpy(halves, key, sizeof halves);
    for (;; *number = *number + 1 == slot_count ? 0 : *number + 1) {
        Entry *slot = &table.slots[*number];
        size_t is_free = !slot->halves[0];
        uint64_t differing = (slot->halves[0] ^ halves[0]) | (slot->halves[1] ^ halves[1]);
        if (__builtin_expect((differing & (is_free - 1)) != 0, 0))
            continue;
        slot->key = *key;
        add_digit(&slot->weight, digit, table.overflowed);
        return is_free;
    }
}

/* Returns the new number of slots taken. */
ALWAYS_INLINE size_t table_add(Table table, size_t slot_count, size_t count, Reader *reader)
{
    size_t length;
    const Block *blocks = reader_next(reader, RUN_BLOCKS, &length), *next = reader_peek(reader);
    /* Past `length` these are rubbish, which is only ever prefetched. */
    uint32_t homes[RUN_LENGTH + LOOK_AHEAD];
    for (size_t start = 0; start < length; start += BLOCK_LENGTH)
        for (size_t i = 0; i < BLOCK_LENGTH; i++)
            homes[start + i] =
                (uint32_t)((uint64_t)slot_hash(&blocks[start / BLOCK_LENGTH].keys[i]) *
                               (uint32_t)slot_count >>
                           32);
    memset(homes + length, 0, LOOK_AHEAD * sizeof *homes);
    for (size_t i = 0; i < LOOK_AHEAD; i++)
        __builtin_prefetch(&table.slots[homes[i]], 1);
    for (size_t start = 0; start < length; start += BLOCK_LENGTH, blocks++, next++) {
        for (size_t line = 0; line < sizeof *next; line += 64)
            __builtin_prefetch((const char *)next + line);
        size_t end = smaller(length - start, BLOCK_LENGTH);
        for (size_t i = 0; i < end; i++) {
            __builtin_prefetch(&table.slots[homes[start + i + LOOK_AHEAD]], 1);
            size_t number = homes[start + i];
            size_t added =
                table_insert(table, slot_count, &number, &blocks->keys[i], blocks->digits[i]);
            table.taken[count] = (uint32_t)number;
            count += added;
        }
    }
    return count;
}

/* Merges the arrivals that a reader has left, or as many as fit, and writes the positions to `out`,
 * in the order in which they first came. Returns their number. `room` is at least RUN_LENGTH and
 * at most the capacity. */
static __attribute__((noinline)) size_t table_merge(Table *table, Reader *reader, Entry *out,
                                                    size_t room)
{
    size_t slot_count =
        (size_t)(SLOTS_A_POSITION * table->yield * (double)reader->left) + 2 * RUN_LENGTH;
    slot_count = smaller(slot_count, 2 * table->capacity);
    if (table->zeroed < slot_count) {
        memset(table->slots + table->zeroed, 0, (slot_count - table->zeroed) * sizeof(Entry));
        table->zeroed = slot_count;
    }
    size_t most = smaller(room, slot_count / 8 * 7);
    size_t count = 0, arrivals = reader->left;
    while (reader->left && count + RUN_LENGTH <= most)
        count = table_add(*table, slot_count, count, reader);
    Entry *slots = table->slots;
    const uint32_t *taken = table->taken;
    for (size_t i = 0; i < count; i++) {
        out[i] = slots[taken[i]];
        slots[taken[i]] = (Entry){0};
    }
    table->yield = (3 * table->yield + (double)count / (double)(arrivals - reader->left)) / 4;
    return count;
}

#endif
