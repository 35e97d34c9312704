/* The search that the fast kernels share, compiled once for each instruction set.
 *
 * Walking every line is hopeless: by move 8 lines outnumber positions 2,500 to 1. So the tree is
 * searched level by level, and each position is visited once, with its number of lines as a weight.
 * Merging stops two moves from the end, where counting a position's plays costs about as much as
 * finding it in a table.
 *
 * The file that includes this one first includes scalar.h, or else sliced/queues.h and
 * sliced/sketches.h. These say how a position's plays are found and how the last move is counted. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_LEVELS_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_LEVELS_H

#include <math.h>

#include "games/chess/mirror/search.h"
#include "games/chess/mirror/table.h"
#include "games/chess/mirror/tally.h"
#include "games/chess/overflow.h"

typedef struct {
    Circuit circuit;
    Sketcher sketcher;
    LastMove last_move;
    const MirrorSearch *search;
    int deepest; /* the last level that is merged */
    size_t chunk; /* positions that are sketched together; a power of 2 */
    double parents[MIRROR_MAX_DEPTH + 1]; /* of a position on each level, on average */
    bool overflowed;
    Entry *memory_end;
    Error *error;
} Searcher;

enum { SMALLEST_TABLE = 4096, SMALLEST_CHUNK = 4096, MOST_PARENTS = 8 };

static inline Tally tally_of_move(Searcher *searcher, int move)
{
    const MirrorSearch *search = searcher->search;
    return (Tally){&search->plays[move], &search->mates[move], &searcher->overflowed};
}

static bool may_go_on(Searcher *searcher)
{
    if (searcher->overflowed)
        return overflow_report(searcher->error);
    return stop_poll(searcher->search->stop, searcher->error);
}

ALWAYS_INLINE bool class_holds_key(const PositionClass *class, const MirrorKey *key)
{
    return (key_home_set(key) & class->watched) == class->home &&
           (class->buckets == 1 || class_bucket_holds(class, key_occupied(*key)));
}

ALWAYS_INLINE int key_distance(const PositionClass *class, const MirrorKey *key)
{
    return class_distance(class, key_home_set(key), key_castling(*key));
}

/* Writes the children through which a line can be in the class at the split; returns how many. */
ALWAYS_INLINE size_t wanted_children(const MirrorSearch *search, int moves, MirrorKey key,
                                     const Symmetric *position, Plays *plays, MirrorKey *children)
{
    const PositionClass *class = &search->class;
    int moves_left = search->split - moves;
    if (moves_left <= 0)
        return write_children(key, position, plays, children);
    /* No pawn comes back, and with no move to spare each one must put a home square right. */
    for (PawnMove move = 0; move < PAWN_MOVE_COUNT; move++)
        plays->pawns[move] &= ~((class->home & RANK(2)) << pawn_advance[move]);
    Bitboard wrong = (key_home_set(&key) ^ class->home) & class->watched;
    size_t count = key_distance(class, &key) == moves_left
                       ? write_children_touching(key, position, plays, wrong, children)
                       : write_children(key, position, plays, children);
    size_t kept = 0;
    const PositionClass wanted = *class;
    for (size_t i = 0; i < count; i++) {
        bool keeps = moves_left == 1 ? class_holds_key(&wanted, &children[i])
                                     : key_distance(&wanted, &children[i]) < moves_left;
        memmove(&children[kept], &children[i], sizeof *children);
        kept += keeps;
    }
    return kept;
}

/* Visits a position that is not on the deepest level; returns the number of children to go on to. */
ALWAYS_INLINE size_t visit_inner(Searcher *searcher, int moves, const Entry *entry,
                                 const Symmetric *position, Plays *plays, MirrorKey *children)
{
    const MirrorSearch *search = searcher->search;
    if (moves >= search->split || class_holds_key(&search->class, &entry->key)) {
        add_weighted(&search->lines[moves], entry->weight, 1, &searcher->overflowed);
        tally_add(tally_of_move(searcher, moves + 1), entry->weight, mirrored_count(plays),
                  plays->mates);
    }
    return wanted_children(search, moves, entry->key, position, plays, children);
}

static __attribute__((noinline)) size_t visit_unsketched(Searcher *searcher, int moves, const Entry *entry,
                                                         MirrorKey *children)
{
    Symmetric position = key_decode(entry->key);
    Plays plays;
    find_plays(&position, true, &plays);
    return visit_inner(searcher, moves, entry, &position, &plays, children);
}

/* The same, but compiled for the plays of a sketch, whose shape is known. */
ALWAYS_INLINE size_t visit(Searcher *searcher, int moves, const Entry *entry, const Sketch *sketch,
                           MirrorKey *children)
{
    Symmetric position = key_decode(entry->key);
    Plays plays;
    if (!sketch_complete(sketch, &position, &plays))
        return visit_unsketched(searcher, moves, entry, children);
    return visit_inner(searcher, moves, entry, &position, &plays, children);
}

/* For positions that have two moves left, and that so many lines each reach. */
ALWAYS_INLINE void tally_deepest(Searcher *searcher, Count weight, uint64_t positions,
                                 uint64_t mirrored, uint64_t mates)
{
    Count *lines = &searcher->search->lines[searcher->deepest];
    add_weighted(&lines[0], weight, positions, &searcher->overflowed);
    add_weighted(&lines[1], weight, mirrored, &searcher->overflowed);
    tally_add(tally_of_move(searcher, searcher->deepest + 1), weight, mirrored, mates);
}

static __attribute__((noinline)) void visit_deepest_unsketched(Searcher *searcher, const Entry *entry)
{
    Symmetric position = key_decode(entry->key);
    Plays plays;
    find_plays(&position, true, &plays);
    size_t mirrored =
        last_move_add_children(&searcher->last_move, entry->key, &position, &plays, entry->weight);
    tally_deepest(searcher, entry->weight, 1, mirrored, plays.mates);
}

/* Counts the two moves that are left from a chunk of positions. Those that have sketches have
 * ordinary men, no mates, and weights of 32 bits, so their sums fit 64. */
static __attribute__((noinline)) void visit_deepest(Searcher *searcher, const Entry *entries, const Sketch *sketches, size_t count)
{
    uint64_t lines = 0, mirrored = 0;
    for (size_t i = 0; i < count; i++) {
        Symmetric position = key_decode(entries[i].key);
        Plays plays;
        if (!sketch_complete(&sketches[i], &position, &plays)) {
            visit_deepest_unsketched(searcher, &entries[i]);
            continue;
        }
        uint32_t weight = (uint32_t)entries[i].weight;
        lines += weight;
        mirrored += (uint64_t)weight * last_move_add_ordinary(&searcher->last_move, entries[i].key,
                                                              &position, &plays, weight);
    }
    tally_deepest(searcher, 1, lines, mirrored, 0);
}

/* For a split so late that the deepest level has at most one move left. */
static bool visit_late_level(Searcher *searcher, const Entry *entries, size_t count)
{
    const MirrorSearch *search = searcher->search;
    for (size_t i = 0; i < count; i++) {
        add_weighted(&search->lines[searcher->deepest], entries[i].weight, 1, &searcher->overflowed);
        if (searcher->deepest < search->depth)
            last_move_add(&searcher->last_move, entries[i].key, entries[i].weight);
        if (!may_go_on(searcher))
            return false;
    }
    return true;
}

/* About how many slots the children of a level need, from a sample of it. They have a few more
 * parents each than it had, so the table ends up under two thirds full. */
static size_t slots_for_children(const Searcher *searcher, int moves, const Entry *parents,
                                 size_t count)
{
    size_t sampled = count / 64 < 2048 ? count / 64 + 1 : 2048, child_count = 0;
    for (size_t i = 0; i < sampled && i < count; i++) {
        MirrorKey key = parents[i].key, children[MOST_CHILDREN];
        Symmetric position = key_decode(key);
        Plays plays;
        find_plays(&position, false, &plays);
        child_count += wanted_children(searcher->search, moves, key, &position, &plays, children);
    }
    double children = (double)child_count * (double)count / (double)sampled;
    return SMALLEST_TABLE + (size_t)(1.5 * children / searcher->parents[moves]);
}

/* The most entries for a level that starts here, so that it and those below get equal shares, and
 * room for their sketches. */
static size_t share_of_memory(const Searcher *searcher, int moves, const Entry *start)
{
    size_t levels = (size_t)(searcher->deepest - moves) + 1;
    return ((size_t)(searcher->memory_end - start) - levels * searcher->chunk) / levels;
}

static bool search_level(Searcher *searcher, int moves, Entry *entries, size_t count);

/* Moves into a larger table, or else counts these positions onward and starts afresh. */
static bool make_room(Searcher *searcher, int moves, Table *table, Entry *start)
{
    size_t held = table_close(table, start), share = share_of_memory(searcher, moves, start);
    size_t room = share - held < 2 * table->slot_count ? share - held : 2 * table->slot_count;
    if (4 * room > 5 * table->slot_count) {
        table_open(table, start + held, room, &searcher->overflowed);
        for (size_t i = 0; i < held; i++)
            table_add(table, &start[i].key, 1, start[i].weight);
        return true;
    }
    if (!search_level(searcher, moves, start, held))
        return false;
    table_open(table, start, share, &searcher->overflowed);
    return true;
}

/* A level's positions, which are sketched a chunk at a time. */
typedef struct {
    const Entry *entries;
    size_t count;
    Sketch *sketches;
    Entry *free; /* the memory for the levels below */
} Level;

/* The sketch of each entry in turn; NULL if the search must end. */
ALWAYS_INLINE const Sketch *next_sketch(Searcher *searcher, const Level *level, size_t i)
{
    size_t place = i & (searcher->chunk - 1), left = level->count - i;
    if (place == 0) {
        if (!may_go_on(searcher))
            return NULL;
        sketch_entries(&searcher->sketcher, level->entries + i,
                       left < searcher->chunk ? left : searcher->chunk, level->sketches);
    }
    return &level->sketches[place];
}

static bool search_merged(Searcher *searcher, int moves, const Level *level)
{
    size_t share = share_of_memory(searcher, moves + 1, level->free);
    size_t slot_count = slots_for_children(searcher, moves, level->entries, level->count);
    size_t inserts = 0;
    Table table;
    table_open(&table, level->free, slot_count < share ? slot_count : share, &searcher->overflowed);
    for (size_t i = 0; i < level->count; i++) {
        const Sketch *sketch = next_sketch(searcher, level, i);
        if (!sketch || (table_is_full(&table) && !make_room(searcher, moves + 1, &table, level->free)))
            return false;
        MirrorKey children[MOST_CHILDREN];
        size_t child_count = visit(searcher, moves, &level->entries[i], sketch, children);
        table_add(&table, children, child_count, level->entries[i].weight);
        inserts += child_count;
    }
    size_t held = table_close(&table, level->free);
    searcher->parents[moves + 1] = fmin((double)(inserts + 1) / (double)(held + 1), MOST_PARENTS);
    return search_level(searcher, moves + 1, level->free, held);
}

/* Without merging, the next level is a plain list, counted onward a chunk at a time. */
static bool search_unmerged(Searcher *searcher, int moves, const Level *level)
{
    size_t held = 0;
    for (size_t i = 0; i < level->count; i++) {
        const Sketch *sketch = next_sketch(searcher, level, i);
        if (!sketch)
            return false;
        MirrorKey children[MOST_CHILDREN];
        size_t child_count = visit(searcher, moves, &level->entries[i], sketch, children);
        for (size_t j = 0; j < child_count; j++)
            level->free[held++] = (Entry){{children[j]}, 1};
        if (i + 1 == level->count || held + MAX_MOVES > searcher->chunk) {
            if (!search_level(searcher, moves + 1, level->free, held))
                return false;
            held = 0;
        }
    }
    return true;
}

/* Counts onward from some or all of a level's positions, which end where free memory begins. */
static bool search_level(Searcher *searcher, int moves, Entry *entries, size_t count)
{
    const MirrorSearch *search = searcher->search;
    if (moves > search->depth - 2 && moves == searcher->deepest)
        return visit_late_level(searcher, entries, count);
    _Static_assert(sizeof(Sketch) <= sizeof(Entry), "a sketch takes the room of an entry");
    Level level = {entries, count, (Sketch *)(entries + count), entries + count + searcher->chunk};
    if (moves < searcher->deepest)
        return (search->merge ? search_merged : search_unmerged)(searcher, moves, &level);
    for (size_t i = 0; i < count; i += searcher->chunk) {
        if (!next_sketch(searcher, &level, i))
            return false;
        visit_deepest(searcher, entries + i, level.sketches, count - i < searcher->chunk ? count - i : searcher->chunk);
    }
    return true;
}

static bool search_levels(const MirrorSearch *search, Error *error)
{
    Searcher *searcher = search->memory;
    searcher->search = search;
    searcher->deepest = search->split > search->depth - 2 ? search->split : search->depth - 2;
    searcher->overflowed = false;
    searcher->memory_end = (Entry *)search->memory + search->memory_size / sizeof(Entry);
    searcher->error = error;
    for (int moves = 0; moves <= search->depth; moves++)
        searcher->parents[moves] = 1;
    /* A level has room for two chunks at least. */
    searcher->chunk = search->memory_size < 4 * mirror_least_memory(search->depth) ? SMALLEST_CHUNK : 4 * SMALLEST_CHUNK;
    circuit_start(&searcher->circuit);
    sketcher_start(&searcher->sketcher, &searcher->circuit);
    last_move_start(&searcher->last_move, &searcher->circuit, tally_of_move(searcher, search->depth));

    Entry *root = (Entry *)search->memory + 2 * (sizeof *searcher / 64 + 1);
    *root = (Entry){{key_from_position(&search->root)}, 1};
    if (search->split == 0 && !class_holds_key(&search->class, &root->key))
        return true;
    if (!search_level(searcher, 0, root, 1))
        return false;
    last_move_finish(&searcher->last_move);
    return may_go_on(searcher);
}

#endif
