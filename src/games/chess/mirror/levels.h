/* The search that the fast kernels share, compiled once for each instruction set.
 *
 * Walking every line is hopeless: by move 8 lines outnumber positions 2,500 to 1. So the tree is
 * searched level by level, and each position is visited once, with its number of lines as a weight.
 * Merging stops two moves from the end, where counting a position's plays costs about as much as
 * finding it in a table.
 *
 * The file that includes this one first defines how the last move is counted: the type LastMove,
 * and last_move_start, last_move_add, last_move_add_children and last_move_finish. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_LEVELS_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_LEVELS_H

#include "games/chess/mirror/search.h"
#include "games/chess/mirror/table.h"
#include "games/chess/mirror/tally.h"
#include "games/chess/overflow.h"

typedef struct {
    LastMove last_move;
    const MirrorSearch *search;
    int deepest; /* the last level that is merged */
    bool overflowed;
    Entry *memory_end;
    Error *error;
} Searcher;

enum { SMALLEST_TABLE = 4096, POLL_INTERVAL = 4096 };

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

ALWAYS_INLINE bool class_holds_key(const PositionClass *class, MirrorKey key)
{
    return ((key_home_set(key) & class->watched) == class->home) &
           (class->buckets == 1 || class_bucket_holds(class, key_occupied(key)));
}

ALWAYS_INLINE int key_distance(const PositionClass *class, MirrorKey key)
{
    return class_distance(class, key_home_set(key), key_castling(key));
}

/* Writes the children through which a line can be in the class at the split; returns how many. */
ALWAYS_INLINE size_t wanted_children(const MirrorSearch *search, int moves, MirrorKey key,
                                     const Symmetric *position, Plays *plays, MirrorKey *children)
{
    const PositionClass *class = &search->class;
    int moves_left = search->split - moves;
    if (moves_left <= 0)
        return write_children(key, position, plays, children);
    /* With no move to spare, each one must put a home square right. */
    Bitboard wrong = (key_home_set(key) ^ class->home) & class->watched;
    size_t count = key_distance(class, key) == moves_left
                       ? write_children_touching(key, position, plays, wrong, children)
                       : write_children(key, position, plays, children);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        MirrorKey child = children[kept] = children[i];
        kept += moves_left == 1 ? class_holds_key(class, child)
                                : key_distance(class, child) < moves_left;
    }
    return kept;
}

/* Visits a position that is not on the deepest level; returns the number of children to go on to.
 */
static size_t visit_inner(Searcher *searcher, int moves, const Entry *entry, MirrorKey *children)
{
    const MirrorSearch *search = searcher->search;
    Symmetric position = key_decode(entry->key);
    Plays plays;
    if (moves >= search->split || class_holds_key(&search->class, entry->key)) {
        find_plays(&position, true, &plays);
        add_weighted(&search->lines[moves], entry->weight, 1, &searcher->overflowed);
        tally_add(tally_of_move(searcher, moves + 1), entry->weight, mirrored_count(&plays),
                  plays.mates);
    } else {
        find_plays(&position, false, &plays);
    }
    return wanted_children(search, moves, entry->key, &position, &plays, children);
}

/* Counts the moves that are left, at most two, from a position on the deepest level. */
static void visit_deepest(Searcher *searcher, const Entry *entry)
{
    const MirrorSearch *search = searcher->search;
    int moves = searcher->deepest;
    add_weighted(&search->lines[moves], entry->weight, 1, &searcher->overflowed);
    if (moves == search->depth)
        return;
    if (moves == search->depth - 1) {
        last_move_add(&searcher->last_move, entry->key, entry->weight);
        return;
    }
    Symmetric position = key_decode(entry->key);
    Plays plays;
    find_plays(&position, true, &plays);
    unsigned mirrored = mirrored_count(&plays);
    tally_add(tally_of_move(searcher, moves + 1), entry->weight, mirrored, plays.mates);
    add_weighted(&search->lines[moves + 1], entry->weight, mirrored, &searcher->overflowed);
    last_move_add_children(&searcher->last_move, entry->key, &position, &plays, entry->weight);
}

/* Follows every line on its own. */
static bool walk_lines(Searcher *searcher, int moves, MirrorKey key)
{
    Entry entry = {key, 1};
    if (moves == searcher->deepest) {
        visit_deepest(searcher, &entry);
        return true;
    }
    MirrorKey children[MOST_CHILDREN];
    size_t count = visit_inner(searcher, moves, &entry, children);
    for (size_t i = 0; i < count; i++)
        if (!walk_lines(searcher, moves + 1, children[i]))
            return false;
    return may_go_on(searcher);
}

/* About how many slots the children of a level need, from a sample of it. A child is reached from
 * some four parents, and the table should end up a good third full. */
static size_t slots_for_children(const Searcher *searcher, int moves, const Entry *parents,
                                 size_t count)
{
    size_t sampled = count < 256 ? count : 256, child_count = 0;
    for (size_t i = 0; i < sampled; i++) {
        MirrorKey key = parents[i].key, children[MOST_CHILDREN];
        Symmetric position = key_decode(key);
        Plays plays;
        find_plays(&position, false, &plays);
        child_count += wanted_children(searcher->search, moves, key, &position, &plays, children);
    }
    return SMALLEST_TABLE + (sampled ? child_count * count / sampled * 9 / 16 : 0);
}

/* The most slots for a table that starts here, so that the levels below it get equal shares. */
static size_t share_of_memory(const Searcher *searcher, int moves, const Entry *start)
{
    return (size_t)(searcher->memory_end - start) / (size_t)(searcher->deepest - moves + 1);
}

/* Counts onward from some or all of a level's positions, which end where free memory begins. */
static bool search_level(Searcher *searcher, int moves, Entry *entries, size_t count)
{
    if (moves == searcher->deepest) {
        for (size_t i = 0; i < count; i++) {
            visit_deepest(searcher, &entries[i]);
            if (i % POLL_INTERVAL == 0 && !may_go_on(searcher))
                return false;
        }
        return true;
    }
    Entry *next = entries + count;
    size_t share = share_of_memory(searcher, moves + 1, next);
    size_t slot_count = slots_for_children(searcher, moves, entries, count);
    Table table;
    table_open(&table, next, slot_count < share ? slot_count : share, &searcher->overflowed);
    for (size_t i = 0; i < count; i++) {
        if (table_is_full(&table)) {
            /* Move into a table twice the size, or else count these onward and start afresh. */
            size_t held = table_close(&table, next);
            if (held + 2 * table.slot_count <= share) {
                table_open(&table, next + held, 2 * table.slot_count, &searcher->overflowed);
                for (size_t j = 0; j < held; j++)
                    table_add(&table, next[j].key, next[j].weight);
            } else if (search_level(searcher, moves + 1, next, held)) {
                table_open(&table, next, share, &searcher->overflowed);
            } else {
                return false;
            }
        }
        MirrorKey children[MOST_CHILDREN];
        size_t child_count = visit_inner(searcher, moves, &entries[i], children);
        for (size_t j = 0; j < child_count; j++)
            table_add(&table, children[j], entries[i].weight);
        if (i % POLL_INTERVAL == 0 && !may_go_on(searcher))
            return false;
    }
    return search_level(searcher, moves + 1, next, table_close(&table, next));
}

static bool search_levels(const MirrorSearch *search, Error *error)
{
    Searcher *searcher = search->memory;
    searcher->search = search;
    searcher->deepest = search->split > search->depth - 2 ? search->split : search->depth - 2;
    searcher->overflowed = false;
    searcher->memory_end = (Entry *)search->memory + search->memory_size / sizeof(Entry);
    searcher->error = error;
    last_move_start(&searcher->last_move, tally_of_move(searcher, search->depth));

    Entry *root = (Entry *)search->memory + 2 * (sizeof *searcher / 64 + 1);
    *root = (Entry){key_from_position(&search->root), 1};
    if (search->split == 0 && !class_holds_key(&search->class, root->key))
        return true;
    if (!(search->merge ? search_level(searcher, 0, root, 1) : walk_lines(searcher, 0, root->key)))
        return false;
    last_move_finish(&searcher->last_move);
    return may_go_on(searcher);
}

#endif
