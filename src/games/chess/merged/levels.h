/* Making each level of a class's search from the one before. The levels are a stack in the search's
 * memory. One that does not fit is searched onward in parts: weights add up, so that only costs
 * time. */
#ifndef GAMECENSUS_GAMES_CHESS_MERGED_LEVELS_H
#define GAMECENSUS_GAMES_CHESS_MERGED_LEVELS_H

#include "games/chess/merged/level.h"
#include "games/chess/overflow.h"

typedef struct LevelSearch LevelSearch;

/* Sees the positions after n moves, or a part of them; `last_part` is set if no more will
 * come. It may use the memory that follows them. False ends the search. */
typedef bool LevelVisitor(LevelSearch *searcher, int n, WeightedKey positions[], size_t count,
                          bool last_part);

struct LevelSearch {
    const ClassSearch *search;
    Error *error;
    LevelVisitor *visit;
    int deepest;       /* the last level that is made */
    Count most_weight; /* that a position passes on to its children */
    char *end;         /* of the levels' memory */
    bool in_parts;     /* some level has not fitted */
    Arrivals arrivals;
    MoveMaker maker;
};

/* The caller then sets `visit` and `deepest`. */
static void level_search_start(LevelSearch *searcher, const ClassSearch *search, Error *error)
{
    memset(searcher, 0, sizeof *searcher);
    searcher->search = search;
    searcher->error = error;
    searcher->most_weight = ~(Count)0;
    searcher->end = (char *)search->memory + search->memory_size;
    move_maker_start(&searcher->maker, search);
}

/* Some positions after n moves, ready to have their children made. */
typedef struct {
    LevelKey keys[PARENT_BATCH];
    Count weights[PARENT_BATCH];
    int count, n;
    ParentSurvey survey;
} Parents;

/* Takes positions from `first` on, through `order` if there is one. */
static void load_parents(const LevelSearch *searcher, Parents *parents,
                         const WeightedKey positions[], const uint32_t order[], size_t first,
                         size_t end)
{
    parents->count = end - first < PARENT_BATCH ? (int)(end - first) : PARENT_BATCH;
    for (int parent = 0; parent < parents->count; parent++) {
        size_t i = first + parent;
        if (order && i + MATCH_LEAD < end)
            prefetch_position(&positions[order[i + MATCH_LEAD]]);
        const WeightedKey *position = &positions[order ? order[i] : i];
        parents->keys[parent] = position->key;
        parents->weights[parent] =
            position->weight < searcher->most_weight ? position->weight : searcher->most_weight;
    }
    survey_parents(&searcher->maker, parents->keys, parents->n, &parents->survey);
}

/* Adds to the arrivals those children of one parent that may yet reach the class. */
static void expand(LevelSearch *searcher, const Parents *parents, int parent)
{
    Arrivals *arrivals = &searcher->arrivals;
    size_t count = make_children(&searcher->maker, parents->keys, &parents->survey, parent,
                                 parents->n, arrivals->keys + arrivals->count);
    Count weight = parents->weights[parent], *weights = arrivals->weights + arrivals->count;
    for (size_t done = 0; done < count; done += WEIGHT_STRIDE)
        for (size_t i = 0; i < WEIGHT_STRIDE; i++)
            weights[done + i] = weight;
    arrivals->count += count;
}

static __attribute__((noinline)) bool take_arrivals(LevelSearch *searcher, MergedLevel *level)
{
    if (searcher->search->merge)
        level_merge(level, &searcher->arrivals, false);
    else
        level_append(level, &searcher->arrivals);
    return level->overflowed ? overflow_report(searcher->error)
                             : stop_poll(searcher->search->stop, searcher->error);
}

/* Opens level n after its parents. A whole level frees them, and so may take half of the memory.
 * Once levels are searched in parts, all of them must fit at once. */
static MergedLevel open_after(const LevelSearch *searcher, int n, WeightedKey parents[],
                              size_t count)
{
    const size_t least = (size_t)ARRIVAL_ROOM * POSITION_BYTES;
    size_t later = searcher->deepest - n;
    size_t spare = searcher->end - (char *)(parents + count) - (later + 1) * least;
    size_t shares = searcher->in_parts || later == 0 ? later + 1 : 2;
    return level_open(parents + count, least + (searcher->search->merge ? spare / shares : 0),
                      8 * count);
}

/* Searches onward from positions after n moves, which it overwrites. */
static bool search_levels(LevelSearch *searcher, int n, WeightedKey positions[], size_t count,
                          bool last_part)
{
    for (; searcher->visit(searcher, n, positions, count, last_part); n++) {
        if (n == searcher->deepest)
            return true;
        MergedLevel next = open_after(searcher, n + 1, positions, count);
        Parents parents = {.n = n};
        for (size_t i = 0; i < count; i++) {
            if (i % PARENT_BATCH == 0)
                load_parents(searcher, &parents, positions, NULL, i, count);
            expand(searcher, &parents, i % PARENT_BATCH);
            if (searcher->arrivals.count < ARRIVAL_BATCH && i + 1 < count)
                continue;
            if (!take_arrivals(searcher, &next))
                return false;
            if (level_has_room(&next) || i + 1 == count)
                continue;
            searcher->in_parts = true;
            if (!search_levels(searcher, n + 1, next.positions, next.count, false))
                return false;
            next = open_after(searcher, n + 1, positions, count);
        }
        count = next.count;
        memmove(positions, next.positions, count * sizeof *positions);
    }
    return false;
}

/* `memory` is where the levels begin. */
static bool search_from_root(LevelSearch *searcher, void *memory)
{
    const ClassSearch *search = searcher->search;
    WeightedKey *root = memory;
    *root = (WeightedKey){root_key(&search->root), 1};
    return search_levels(searcher, 0, root, 1, true);
}

#endif
