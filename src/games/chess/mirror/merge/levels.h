/* The search that the fast kernels share, compiled once for each instruction set.
 *
 * Walking every line is hopeless: by move 8 lines outnumber positions 2,500 to 1. So the tree is
 * searched level by level, and each position is visited once, with its number of lines as a weight.
 * Merging stops two moves from the end, where counting a position's plays costs about as much as
 * merging it.
 *
 * When memory runs short, the search counts onward from what a level has so far, and then goes on
 * filling it. Some positions are then visited twice, which costs time and changes no sum. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_MERGE_LEVELS_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_MERGE_LEVELS_H

#include "games/chess/mirror/breed.h"
#include "games/chess/mirror/deepest.h"
#include "games/chess/mirror/level_memory.h"

static bool search_level(Searcher *searcher, Levels *levels, int moves);

/* Merges a bin and puts the positions back. A sum has no more nonzero digits than its terms have
 * together, so the bin needs one more page at most, and only meanwhile. Returns its pages. */
static size_t squeeze_bin(Level *level, Table *table, size_t bin)
{
    Reader reader;
    for (reader_open(&reader, level->bins, bin); reader.left;) {
        size_t count = table_merge(table, &reader, level->entries, table->capacity);
        for (const Entry *entry = level->entries; entry < level->entries + count; entry++)
            for (Count weight = entry->weight; weight;)
                bins_put(level->bins, bin, entry->key, pop_digit(&weight));
    }
    return level->bins.bins[bin].page_count;
}

/* Squeezing pays only if it frees a fair part of the level's pages. Otherwise the level is emptied,
 * which leaves it the room that it was opened with, since the levels above only return pages. */
static bool make_room(Searcher *searcher, Levels *levels, int moves)
{
    Level *level = &levels->at[moves];
    size_t pages = 0;
    for (size_t bin = 0; bin < level->bins.count; bin++) {
        pages += squeeze_bin(level, &levels->table, bin);
        if (!may_go_on(searcher))
            return false;
    }
    return level_has_room(level, pages / 4) || search_level(searcher, levels, moves);
}

static bool merge_brood(Searcher *searcher, Levels *levels, int moves, const Brood *brood)
{
    Level *level = &levels->at[moves];
    if (!level_has_room(level, 0) && !make_room(searcher, levels, moves))
        return false;
    bins_add(level->bins, brood);
    level->arrived += brood->count;
    return true;
}

/* Without merging every weight is 1, and the children are entries at once. */
static bool list_brood(Searcher *searcher, Levels *levels, int moves, const Brood *brood)
{
    Level *level = &levels->at[moves];
    if (level->count + brood->count > levels->chunk && !search_level(searcher, levels, moves))
        return false;
    for (size_t i = 0; i < brood->count; i++)
        level->entries[level->count++] = (Entry){.key = brood->keys[i], .weight = 1};
    return true;
}

static bool breed_batch(Searcher *searcher, Levels *levels, int moves)
{
    Level *level = &levels->at[moves];
    for (size_t i = 0; i < level->batch.count;) {
        i = breed(searcher, moves, &level->brood, &level->batch, &level->sketches, i);
        if (!(searcher->search->merge ? merge_brood : list_brood)(searcher, levels, moves + 1,
                                                                  &level->brood))
            return false;
    }
    return true;
}

static bool visit_chunk(Searcher *searcher, Levels *levels, int moves, const Entry *entries,
                        size_t count)
{
    const MirrorSearch *search = searcher->search;
    Level *level = &levels->at[moves];
    if (moves > search->depth - 2 && moves == levels->deepest)
        return visit_late_level(searcher, entries, count);
    bool deepest = moves == levels->deepest;
    batch_open(&level->batch, entries, count, level->order, !(deepest && search->unsketched));
    while (batch_next(&level->batch, &searcher->circuit))
        if (deepest)
            visit_deepest(searcher, &level->batch, &level->sketches);
        else if (!breed_batch(searcher, levels, moves))
            return false;
    return may_go_on(searcher);
}

/* Visits the entries of a level, in equal chunks, and drops them. */
static bool visit_entries(Searcher *searcher, Levels *levels, int moves)
{
    Level *level = &levels->at[moves];
    size_t chunks = (level->count + levels->chunk - 1) / levels->chunk;
    for (size_t i = 0, done = 0; i < chunks; i++) {
        size_t count = (level->count - done) / (chunks - i);
        if (!visit_chunk(searcher, levels, moves, level->entries + done, count))
            return false;
        done += count;
    }
    level->count = 0;
    return true;
}

/* Counts onward from all that a level holds, and leaves it empty. */
static bool search_level(Searcher *searcher, Levels *levels, int moves)
{
    Level *level = &levels->at[moves];
    if (moves < levels->deepest)
        level_open(levels, moves + 1);
    level->arrived = 0;
    for (size_t bin = 0; bin < level->bins.count; bin++) {
        Reader reader;
        for (reader_open(&reader, level->bins, bin); reader.left;) {
            level->count += table_merge(&levels->table, &reader, level->entries + level->count,
                                        levels->table.capacity - level->count);
            if (2 * level->count > levels->chunk && !visit_entries(searcher, levels, moves))
                return false;
        }
    }
    return visit_entries(searcher, levels, moves) &&
           (moves == levels->deepest || search_level(searcher, levels, moves + 1));
}

static bool search_levels(const MirrorSearch *search, Error *error)
{
    _Static_assert(sizeof(Searcher) + MIRROR_LEVEL_MEMORY <= MIRROR_BASE_MEMORY,
                   "the least memory holds the searcher, and the root's level");
    Searcher *searcher = search->memory;
    searcher->search = search;
    searcher->deepest = search->split > search->depth - 2 ? search->split : search->depth - 2;
    searcher->overflowed = false;
    searcher->error = error;
    circuit_start(&searcher->circuit);
    last_move_start(&searcher->last_move, &searcher->circuit,
                    tally_of_move(searcher, search->depth));

    Levels levels;
    levels_start(&levels, searcher->deepest, (char *)(searcher + 1),
                 search->memory_size - sizeof *searcher, &searcher->overflowed);
    Entry root = {.key = key_from_position(&search->root), .weight = 1};
    if (search->split == 0 && !class_holds_key(&search->class, &root.key))
        return true;
    levels.at[0].entries[levels.at[0].count++] = root;
    if (!search_level(searcher, &levels, 0))
        return false;
    last_move_finish(&searcher->last_move);
    return may_go_on(searcher);
}

#endif
