/* The search that the fast kernels share, compiled once for each instruction set.
 *
 * Walking every line is hopeless: by move 8 lines outnumber positions 2,500 to 1. So the tree is
 * searched level by level, and each position is visited once, with its number of lines as a weight.
 * Merging stops two moves from the end, where counting a position's plays costs about as much as
 * finding it in a table.
 *
 * The file that includes this one first includes scalar.h, or else sliced/queues.h and
 * sliced/sketches.h. These say how a position's plays are found and how the last move is counted.
 */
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
    int deepest;                          /* the last level that is merged */
    size_t chunk;                         /* positions that are sketched together; a power of 2 */
    double parents[MIRROR_MAX_DEPTH + 1]; /* of a position on each level, on average */
    bool overflowed;
    Entry *memory_end;
    Error *error;
} Searcher;

enum { SMALLEST_CHUNK = 4096, MOST_PARENTS = 8 };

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
    return (planes_home_set(planes_of(key)) & class->watched) == class->home &&
           (class->buckets == 1 || class_bucket_holds(class, key_occupied(*key)));
}

/* Writes the children through which a line can be in the class at the split, among others. */
ALWAYS_INLINE size_t likely_children(const MirrorSearch *search, int moves, const MirrorKey *key,
                                     const Symmetric *position, Plays *plays, MirrorKey *children)
{
    const PositionClass *class = &search->class;
    if (moves < search->split) {
        /* No pawn comes back, and with no move to spare each one must put a home square right. */
        Bitboard wrong = (planes_home_set(planes_of(key)) ^ class->home) & class->watched;
        bool pressed = planes_distance(class, planes_of(key)) == search->split - moves;
        keep_plays(position, plays, pressed ? wrong : ~0ULL, class->home & RANK(2));
    }
    return write_children(*key, position, plays, children);
}

/* Visits a position that is not on the deepest level, and adds its children to the brood. */
ALWAYS_INLINE void visit_inner(Searcher *searcher, int moves, Brood *brood, uint32_t parent,
                               const Symmetric *position, Plays *plays)
{
    const MirrorSearch *search = searcher->search;
    const Entry *entry = &brood->parents[parent];
    if (moves >= search->split || class_holds_key(&search->class, &entry->key)) {
        add_weighted(&search->lines[moves], entry->weight, 1, &searcher->overflowed);
        tally_add(tally_of_move(searcher, moves + 1), entry->weight, mirrored_count(plays),
                  plays->mates);
    }
    MirrorKey *children = brood->keys + brood->count;
    brood_extend(brood, likely_children(search, moves, &entry->key, position, plays, children),
                 parent);
}

static __attribute__((noinline)) void visit_inner_unsketched(Searcher *searcher, int moves,
                                                             Brood *brood, uint32_t parent)
{
    Symmetric position = key_decode(brood->parents[parent].key);
    Plays plays;
    find_plays(&position, true, &plays);
    visit_inner(searcher, moves, brood, parent, &position, &plays);
}

/* Most ancestors have no move to spare, and only pawns to move off their home squares. Where those
 * pawns can neither capture nor be captured, their pushes are all the children that are wanted. */
ALWAYS_INLINE bool only_pushes(const MirrorSearch *search, int moves, Brood *brood, uint32_t parent,
                               const Sketch *sketch, const Symmetric *position)
{
    const MirrorKey *key = &brood->parents[parent].key;
    Bitboard wrong = (planes_home_set(planes_of(key)) ^ search->class.home) & search->class.watched;
    Bitboard pushes;
    if (moves >= search->split || popcount(wrong & RANK(2)) != search->split - moves ||
        !sketch_pushes(sketch, position, wrong, &pushes))
        return false;
    MirrorKey *children = brood->keys + brood->count;
    MirrorKey *end = write_pawns(*key, PUSH, pushes & RANK(3), 2, children);
    end = write_pawns(*key, DOUBLE_PUSH, pushes & RANK(4), 2, end);
    brood_extend(brood, (size_t)(end - children), parent);
    return true;
}

/* Visits the brood's parents from *next on, until it is full, and keeps the wanted children. */
static __attribute__((noinline)) void breed(Searcher *searcher, int moves, Brood *brood,
                                            const Sketch *sketches, uint32_t *next, size_t count)
{
    uint32_t parent = *next;
    for (brood->count = 0; parent < count && brood->count < FULL_BROOD; parent++) {
        Symmetric position = key_decode(brood->parents[parent].key);
        Plays plays;
        if (only_pushes(searcher->search, moves, brood, parent, &sketches[parent], &position))
            continue;
        if (sketch_complete(&sketches[parent], &position, &plays))
            visit_inner(searcher, moves, brood, parent, &position, &plays);
        else
            visit_inner_unsketched(searcher, moves, brood, parent);
    }
    *next = parent;
    if (moves < searcher->search->split)
        brood_sift(brood, searcher->search->class, searcher->search->split - moves - 1);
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

static __attribute__((noinline)) void visit_deepest_unsketched(Searcher *searcher,
                                                               const Entry *entry)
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
static __attribute__((noinline)) void visit_deepest(Searcher *searcher, const Entry *entries,
                                                    const Sketch *sketches, size_t count)
{
    uint64_t lines = 0, mirrored = 0;
    for (size_t i = 0; i < count; i++) {
        Symmetric position = key_decode(entries[i].key);
        Plays plays;
        if (!sketches || !sketch_complete(&sketches[i], &position, &plays)) {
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
        add_weighted(&search->lines[searcher->deepest], entries[i].weight, 1,
                     &searcher->overflowed);
        if (searcher->deepest < search->depth)
            last_move_add(&searcher->last_move, entries[i].key, entries[i].weight);
        if (!may_go_on(searcher))
            return false;
    }
    return true;
}

/* The most entries for a level that starts here, so that it and those below get equal shares, and
 * room for their sketches. */
static size_t share_of_memory(const Searcher *searcher, int moves, const Entry *start)
{
    size_t levels = (size_t)(searcher->deepest - moves) + 1;
    return ((size_t)(searcher->memory_end - start) - levels * searcher->chunk) / levels;
}

static bool search_level(Searcher *searcher, int moves, Entry *entries, size_t count);

/* A level's positions, and the memory after them. */
typedef struct {
    int moves;
    const Entry *entries;
    size_t count;
    Sketch *sketches; /* for a chunk */
    Entry *free;      /* for the levels below */
} Level;

/* The next level, as far as it has been found: a table, or without merging a plain list. */
typedef struct {
    Table table;
    size_t listed;
    size_t arrived;
} NextLevel;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Moves into a table of about this size, if memory allows it a good deal more than it has. */
static bool grow_table(Searcher *searcher, const Level *level, Table *table, size_t held,
                       size_t slots)
{
    size_t room = smaller(slots, share_of_memory(searcher, level->moves + 1, level->free) - held);
    if (4 * room <= 5 * table->slot_count)
        return false;
    table_open(table, level->free + held, room, &searcher->overflowed);
    Brood brood;
    for (size_t start = 0; start < held; start += brood.count) {
        brood.parents = level->free + start;
        brood.count = smaller(held - start, FULL_BROOD);
        for (uint32_t i = 0; i < brood.count; i++) {
            brood.keys[i] = brood.parents[i].key;
            brood.parent_of[i] = i;
        }
        table_add(table, &brood);
    }
    return true;
}

/* `expected` is a guess at the number of all the level's children. They have a few more parents
 * each than the level's positions had, so their table ends up about half full. */
static bool merge_brood(Searcher *searcher, const Level *level, NextLevel *next, const Brood *brood,
                        double expected)
{
    Table *table = &next->table;
    if (table_is_full(table)) {
        size_t held = table_close(table, level->free);
        size_t wanted = (size_t)(1.75 * expected / searcher->parents[level->moves]);
        if (!grow_table(searcher, level, table, held,
                        wanted > 2 * table->slot_count ? wanted : 2 * table->slot_count)) {
            if (!search_level(searcher, level->moves + 1, level->free, held))
                return false;
            table_open(table, level->free, share_of_memory(searcher, level->moves + 1, level->free),
                       &searcher->overflowed);
        }
    }
    table_add(table, brood);
    return true;
}

static bool list_brood(Searcher *searcher, const Level *level, NextLevel *next, const Brood *brood)
{
    if (next->listed + brood->count > searcher->chunk) {
        if (!search_level(searcher, level->moves + 1, level->free, next->listed))
            return false;
        next->listed = 0;
    }
    for (size_t i = 0; i < brood->count; i++)
        level->free[next->listed++] = (Entry){{brood->keys[i]}, 1};
    return true;
}

/* A table starts small. Positions come in random order, so by the time it is full, those that have
 * been visited tell how large it should be. */
static bool search_inner_level(Searcher *searcher, const Level *level)
{
    bool merge = searcher->search->merge;
    NextLevel next;
    next.listed = next.arrived = 0;
    if (merge)
        table_open(&next.table, level->free, smaller(searcher->chunk, 2048 + 64 * level->count),
                   &searcher->overflowed);
    Brood brood;
    for (size_t start = 0; start < level->count; start += searcher->chunk) {
        size_t count = smaller(level->count - start, searcher->chunk);
        brood.parents = level->entries + start;
        sketch_entries(&searcher->sketcher, brood.parents, count, level->sketches);
        for (uint32_t done = 0; done < count;) {
            breed(searcher, level->moves, &brood, level->sketches, &done, count);
            next.arrived += brood.count;
            double expected = (double)next.arrived * (double)level->count / (double)(start + done);
            if (!may_go_on(searcher) ||
                !(merge ? merge_brood(searcher, level, &next, &brood, expected)
                        : list_brood(searcher, level, &next, &brood)))
                return false;
        }
    }
    size_t held = merge ? table_close(&next.table, level->free) : next.listed;
    searcher->parents[level->moves + 1] =
        fmin((double)(next.arrived + 1) / (double)(held + 1), MOST_PARENTS);
    return search_level(searcher, level->moves + 1, level->free, held);
}

static bool search_deepest_level(Searcher *searcher, const Level *level)
{
    Sketch *sketches = searcher->search->unsketched ? NULL : level->sketches;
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
    _Static_assert(sizeof(Sketch) <= sizeof(Entry), "a sketch takes the room of an entry");
    Level level = {moves, entries, count, (Sketch *)(entries + count),
                   entries + count + searcher->chunk};
    if (moves < searcher->deepest)
        return search_inner_level(searcher, &level);
    if (moves == searcher->search->depth - 2)
        return search_deepest_level(searcher, &level);
    return visit_late_level(searcher, entries, count);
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
    searcher->chunk = search->memory_size < 4 * mirror_least_memory(search->depth)
                          ? SMALLEST_CHUNK
                          : 4 * SMALLEST_CHUNK;
    circuit_start(&searcher->circuit);
    sketcher_start(&searcher->sketcher, &searcher->circuit);
    last_move_start(&searcher->last_move, &searcher->circuit,
                    tally_of_move(searcher, search->depth));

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
