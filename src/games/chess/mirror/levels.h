/* The search that the fast kernels share, compiled once for each instruction set.
 *
 * Walking every line is hopeless: by move 8 lines outnumber positions 2,500 to 1. So the tree is
 * searched level by level, and each position is visited once, with its number of lines as a weight.
 * Merging stops two moves from the end, where counting a position's plays costs about as much as
 * finding it in a table.
 *
 * The levels lie one after another in the search's memory, each followed by its Workshop. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_LEVELS_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_LEVELS_H

#include <math.h>

#include "games/chess/mirror/breed.h"
#include "games/chess/mirror/deepest.h"
#include "games/chess/mirror/table.h"

enum {
    SMALLEST_CHUNK = 4096,
    LARGEST_CHUNK = 16384,
    SMALLEST_TABLE = 8192,
    MOST_PARENTS = 8,
    CLEARED_AT_ONCE = 1 << 18
};

/* What finding the next level takes, which is too much for the stack of a deep search. */
typedef struct {
    Brood brood;
    Table table;                    /* the next level, as far as it has been found */
    size_t listed;                  /* or, without merging, the length of its plain list */
    _Alignas(64) Sketch sketches[]; /* for a chunk */
} Workshop;

typedef struct {
    int moves;
    const Entry *entries;
    size_t count;
    Workshop *workshop;
    Entry *free; /* for the levels below */
} Level;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* In entries, with one to spare for alignment. */
static size_t workshop_size(const Searcher *searcher)
{
    return (sizeof(Workshop) + searcher->chunk * sizeof(Sketch)) / sizeof(Entry) + 1;
}

/* The most entries for the next level, so that it and those below get equal shares. */
static size_t next_share(const Searcher *searcher, const Level *level)
{
    size_t levels = (size_t)(searcher->deepest - level->moves);
    return (size_t)(searcher->memory_end - level->free) / levels - workshop_size(searcher);
}

static bool search_level(Searcher *searcher, int moves, Entry *entries, size_t count);

static bool open_table(Searcher *searcher, Table *table, Entry *start, size_t room)
{
    for (size_t done = 0; done < room && may_go_on(searcher); done += CLEARED_AT_ONCE)
        memset(start + done, 0, smaller(room - done, CLEARED_AT_ONCE) * sizeof *start);
    table_open(table, start, room, &searcher->overflowed);
    return may_go_on(searcher);
}

static __attribute__((noinline)) bool add_entries(Searcher *searcher, Table *table,
                                                  const Entry *entries, size_t count)
{
    Brood brood;
    for (size_t start = 0; start < count && may_go_on(searcher); start += brood.count) {
        brood.parents = entries + start;
        brood.count = smaller(count - start, FULL_BROOD);
        for (uint32_t i = 0; i < brood.count; i++) {
            brood.keys[i] = brood.parents[i].key;
            brood.parent_of[i] = i;
        }
        table_add(table, &brood);
    }
    return may_go_on(searcher);
}

/* Moves a full table into a larger one, or else counts its positions onward and starts it afresh.
 * Either way it can take a brood: a quarter of the smallest table is room for one.
 *
 * `expected` is a guess at the number of all the level's children. They have a few more parents
 * each than the level's positions had, so their table ends up about half full. */
static bool make_room(Searcher *searcher, const Level *level, double expected)
{
    Table *table = &level->workshop->table;
    size_t held = table_close(table, level->free), share = next_share(searcher, level);
    double wanted =
        fmax(1.75 * expected / searcher->parents[level->moves], 2 * (double)table->slot_count);
    size_t room = (size_t)fmin(wanted, (double)(share - held));
    if (4 * room > 5 * table->slot_count)
        return open_table(searcher, table, level->free + held, room) &&
               add_entries(searcher, table, level->free, held);
    return search_level(searcher, level->moves + 1, level->free, held) &&
           open_table(searcher, table, level->free, share);
}

static bool merge_brood(Searcher *searcher, const Level *level, double expected)
{
    Workshop *workshop = level->workshop;
    if (table_is_full(&workshop->table) && !make_room(searcher, level, expected))
        return false;
    table_add(&workshop->table, &workshop->brood);
    return true;
}

static bool list_brood(Searcher *searcher, const Level *level)
{
    Workshop *workshop = level->workshop;
    if (workshop->listed + workshop->brood.count > searcher->chunk) {
        if (!search_level(searcher, level->moves + 1, level->free, workshop->listed))
            return false;
        workshop->listed = 0;
    }
    for (size_t i = 0; i < workshop->brood.count; i++)
        level->free[workshop->listed++] = (Entry){{workshop->brood.keys[i]}, 1};
    return true;
}

/* A table starts small. Positions come in random order, so by the time it is full, those that have
 * been visited tell how large it should be. */
static bool search_inner_level(Searcher *searcher, const Level *level)
{
    Workshop *workshop = level->workshop;
    Brood *brood = &workshop->brood;
    bool merge = searcher->search->merge;
    size_t arrived = workshop->listed = 0;
    if (merge && !open_table(searcher, &workshop->table, level->free, SMALLEST_TABLE))
        return false;
    for (size_t start = 0; start < level->count; start += searcher->chunk) {
        size_t count = smaller(level->count - start, searcher->chunk);
        brood->parents = level->entries + start;
        sketch_entries(&searcher->sketcher, brood->parents, count, workshop->sketches);
        for (uint32_t done = 0; done < count;) {
            breed(searcher, level->moves, brood, workshop->sketches, &done, count);
            arrived += brood->count;
            double expected = (double)arrived * (double)level->count / (double)(start + done);
            if (!may_go_on(searcher) ||
                !(merge ? merge_brood(searcher, level, expected) : list_brood(searcher, level)))
                return false;
        }
    }
    size_t held = merge ? table_close(&workshop->table, level->free) : workshop->listed;
    searcher->parents[level->moves + 1] =
        fmin((double)(arrived + 1) / (double)(held + 1), MOST_PARENTS);
    return search_level(searcher, level->moves + 1, level->free, held);
}

static bool search_deepest_level(Searcher *searcher, const Level *level)
{
    Sketch *sketches = searcher->search->unsketched ? NULL : level->workshop->sketches;
    for (size_t start = 0; start < level->count && may_go_on(searcher); start += searcher->chunk) {
        size_t count = smaller(level->count - start, searcher->chunk);
        if (sketches)
            sketch_entries(&searcher->sketcher, level->entries + start, count, sketches);
        visit_deepest(searcher, level->entries + start, sketches, count);
    }
    return may_go_on(searcher);
}

/* Counts onward from some or all of a level's positions, which end where free memory begins. */
static bool search_level(Searcher *searcher, int moves, Entry *entries, size_t count)
{
    Entry *end = entries + count;
    Level level = {moves, entries, count, (Workshop *)cache_line_from(end),
                   end + workshop_size(searcher)};
    if (moves < searcher->deepest)
        return search_inner_level(searcher, &level);
    if (moves == searcher->search->depth - 2)
        return search_deepest_level(searcher, &level);
    return visit_late_level(searcher, entries, count);
}

static bool search_levels(const MirrorSearch *search, Error *error)
{
    _Static_assert(sizeof(Searcher) + 128 <= MIRROR_BASE_MEMORY &&
                       sizeof(Workshop) + SMALLEST_CHUNK * sizeof(Sketch) +
                               (SMALLEST_TABLE + 2) * sizeof(Entry) <=
                           MIRROR_LEVEL_MEMORY,
                   "the least memory holds the searcher and the smallest of each level");
    Searcher *searcher = search->memory;
    searcher->search = search;
    searcher->deepest = search->split > search->depth - 2 ? search->split : search->depth - 2;
    searcher->overflowed = false;
    searcher->memory_end = (Entry *)search->memory + search->memory_size / sizeof(Entry);
    searcher->error = error;
    for (int moves = 0; moves <= search->depth; moves++)
        searcher->parents[moves] = 1;

    searcher->chunk = search->memory_size < 4 * mirror_least_memory(search->depth) ? SMALLEST_CHUNK
                                                                                   : LARGEST_CHUNK;
    circuit_start(&searcher->circuit);
    sketcher_start(&searcher->sketcher, &searcher->circuit);
    last_move_start(&searcher->last_move, &searcher->circuit,
                    tally_of_move(searcher, search->depth));

    Entry *root = (Entry *)(searcher + 1);
    *root = (Entry){{key_from_position(&search->root)}, 1};
    if (search->split == 0 && !class_holds_key(&search->class, &root->key))
        return true;
    if (!search_level(searcher, 0, root, 1))
        return false;
    last_move_finish(&searcher->last_move);
    return may_go_on(searcher);
}

#endif
