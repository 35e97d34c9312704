/* Counting the distinct positions of a level without holding it, though it is several times the
 * size of the one before.
 *
 * Most moves stay within a group of positions, which the game defines. So the parents are sorted by
 * group, and each group's children are merged in a small table, counted and forgotten in turn. The
 * moves that leave a group are all made first, and their children wait in a list. If the parents
 * come in parts, all the children of the earlier parts wait there too. */
#ifndef GAMECENSUS_GAMES_CHESS_MERGED_LAST_LEVEL_H
#define GAMECENSUS_GAMES_CHESS_MERGED_LAST_LEVEL_H

#include "games/chess/merged/kernel.h"
#include "games/chess/merged/levels.h"

typedef struct {
    LevelSearch searcher; /* first, so that its visitor can find the rest */
    LevelCensus *result;
    MergedLevel waiting;
    bool overfull; /* the waiting positions do not fit */
    void *group_memory;
    size_t group_bytes;
} CensusSearch;

/* Positions in the order of their groups. Those of group g are order[starts[g]..starts[g + 1]). */
typedef struct {
    const WeightedKey *positions;
    uint32_t *order, *starts;
} Grouped;

/* The game defines this after it has included this file. It adds to census->result the nodes and
 * mates of the next move from a whole part of the level. */
static bool look_onward(CensusSearch *census, const MergedLevel *level);

HOT size_t group_of(const LevelKey *key, bool is_parent, size_t groups)
{
    return group_hash(key, is_parent) * groups >> 32;
}

/* A counting sort, in count + groups + 2 words. */
static Grouped sort_into_groups(const WeightedKey positions[], size_t count, bool are_parents,
                                size_t groups, uint32_t words[])
{
    uint32_t *order = words + groups + 2, *starts = words;
    memset(starts, 0, (groups + 2) * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[group_of(&positions[i].key, are_parents, groups) + 2]++;
    for (size_t group = 2; group < groups + 2; group++)
        starts[group] += starts[group - 1];
    for (size_t i = 0; i < count; i++)
        order[starts[group_of(&positions[i].key, are_parents, groups) + 1]++] = (uint32_t)i;
    return (Grouped){positions, order, starts};
}

/* The diagrams of one group whose hash has `bits` under `mask`; at first, all of them. */
typedef struct {
    const Grouped *parents, *waiting;
    size_t group;
    uint32_t mask, bits;
} GroupPart;

/* False if the level is full. */
static __attribute__((noinline)) bool merge_into_group(MergedLevel *level, Arrivals *arrivals,
                                                       const GroupPart *part)
{
    if (!level_has_room(level)) {
        arrivals->count = 0;
        return false;
    }
    if (part->mask) {
        size_t kept = 0;
        for (size_t i = 0; i < arrivals->count; i++) {
            arrivals->positions[kept] = arrivals->positions[i];
            kept += (diagram_hash(&arrivals->positions[i].key) & part->mask) == part->bits;
        }
        arrivals->count = kept;
    }
    level_merge(level, arrivals, true);
    return true;
}

/* False if the level is full, or the search is stopped. */
static bool fill_group(LevelSearch *searcher, const GroupPart *part, MergedLevel *level)
{
    Arrivals *arrivals = &searcher->arrivals;
    const Grouped *waiting = part->waiting, *grouped = part->parents;
    for (size_t i = waiting->starts[part->group], end = waiting->starts[part->group + 1]; i < end;
         i++) {
        if (i + SLOT_LEAD < end)
            prefetch_position(&waiting->positions[waiting->order[i + SLOT_LEAD]]);
        arrivals->positions[arrivals->count++] = waiting->positions[waiting->order[i]];
        if (arrivals->count >= ARRIVAL_BATCH && !merge_into_group(level, arrivals, part))
            return false;
    }
    Parents parents = {.n = searcher->deepest};
    size_t end = grouped->starts[part->group + 1];
    for (size_t i = grouped->starts[part->group]; i < end; i += PARENT_BATCH) {
        load_parents(searcher, &parents, grouped->positions, grouped->order, i, end, STAYING_MOVES);
        for (int parent = 0; parent < parents.count; parent++) {
            expand(searcher, &parents, parent);
            if (arrivals->count >= ARRIVAL_BATCH &&
                !(merge_into_group(level, arrivals, part) &&
                  stop_poll(searcher->search->stop, searcher->error)))
                return false;
        }
    }
    return merge_into_group(level, arrivals, part);
}

static void tally_group(const MergedLevel *level, LevelCensus *result)
{
    size_t single = 0, repeats = 0, proof_games = 0;
    Count lines = 0;
    for (size_t i = 0; i < level->count; i++) {
        Count marked = level->positions[i].weight, weight = unmarked(marked);
        lines += weight;
        single += weight == 1;
        repeats += (marked & REPEATS_DIAGRAM) != 0;
        proof_games += marked == 1;
    }
    result->lines += lines;
    census_add(&result->census,
               &(Census){level->count, single, level->count - repeats, proof_games});
}

/* A part that does not fit is halved. */
static bool count_group(CensusSearch *census, GroupPart part)
{
    LevelSearch *searcher = &census->searcher;
    const uint32_t *parents = &part.parents->starts[part.group];
    const uint32_t *waiting = &part.waiting->starts[part.group];
    size_t expected = (size_t)12 * (parents[1] - parents[0]) + (waiting[1] - waiting[0]);
    MergedLevel level = level_open(census->group_memory, census->group_bytes, expected);
    bool fits = fill_group(searcher, &part, &level);
    if (!stop_poll(searcher->search->stop, searcher->error))
        return false;
    if (fits) {
        tally_group(&level, census->result);
        return !searcher->search->onward || look_onward(census, &level);
    }
    uint32_t next_bit = part.mask + 1;
    if (!next_bit)
        return error_set(searcher->error, STATUS_FAILED,
                         "too many positions are alike; raise 'memory'");
    part.mask |= next_bit;
    GroupPart other = part;
    other.bits |= next_bit;
    return count_group(census, part) && count_group(census, other);
}

/* The sorts take the room that the two levels' hash tables had: four words for each position. */
static bool count_groups(CensusSearch *census, WeightedKey positions[], size_t count)
{
    const MergedLevel *held = &census->waiting;
    uint32_t *words = (uint32_t *)(positions + count);
    size_t room = (census->searcher.end - (char *)words) / sizeof *words - count;
    room = room < 3 * held->limit ? room : 3 * held->limit;
    size_t groups = 1 + (count + held->count) / 64;
    groups = groups < room - 2 ? groups : room - 2;
    Grouped parents = sort_into_groups(positions, count, true, groups, words);
    Grouped waiting = sort_into_groups(held->positions, held->count, false, groups,
                                       (uint32_t *)(held->positions + held->count));
    for (size_t group = 0; group < groups; group++)
        if ((parents.starts[group] < parents.starts[group + 1] ||
             waiting.starts[group] < waiting.starts[group + 1]) &&
            !count_group(census, (GroupPart){&parents, &waiting, group, 0, 0}))
            return false;
    return true;
}

/* The children of several parts may be the same, and so are merged as they wait. */
static bool add_waiting(CensusSearch *census, const WeightedKey positions[], size_t count,
                        MoveChoice choice)
{
    LevelSearch *searcher = &census->searcher;
    Parents parents = {.n = searcher->deepest};
    for (size_t i = 0; i < count; i++) {
        if (i % PARENT_BATCH == 0)
            load_parents(searcher, &parents, positions, NULL, i, count, choice);
        expand(searcher, &parents, i % PARENT_BATCH);
        if (searcher->arrivals.count < ARRIVAL_BATCH && i + 1 < count)
            continue;
        census->overfull = !level_has_room(&census->waiting);
        if (census->overfull || !take_arrivals(searcher, &census->waiting, choice == ALL_MOVES))
            return false;
    }
    return true;
}

static bool visit_parents(LevelSearch *searcher, int n, WeightedKey positions[], size_t count,
                          bool last_part)
{
    if (n < searcher->deepest)
        return true;
    CensusSearch *census = (CensusSearch *)searcher;
    return add_waiting(census, positions, count, last_part ? LEAVING_MOVES : ALL_MOVES) &&
           (!last_part || count_groups(census, positions, count));
}

/* The root has no parents, and so waits. The search's class must hold it. */
static bool count_root(CensusSearch *census, void *memory)
{
    MergedLevel *waiting = &census->waiting;
    waiting->positions[waiting->count++] =
        (WeightedKey){root_key(&census->searcher.search->root), 1};
    return count_groups(census, memory, 0);
}

static bool take_census(const ClassSearch *search, LevelCensus *result, bool *overfull,
                        Error *error)
{
    CensusSearch *census = search->memory;
    LevelSearch *searcher = &census->searcher;
    level_search_start(searcher, search, error);
    searcher->visit = visit_parents;
    searcher->deepest = search->depth - 1;
    searcher->most_weight = CENSUS_MOST_LINES;
    census->result = result;
    census->overfull = false;

    size_t eighth = (search->memory_size - sizeof *census) / 8 & ~(size_t)63;
    char *memory = (char *)(census + 1);
    census->group_memory = memory;
    census->group_bytes = eighth;
    census->waiting = level_open(memory + eighth, 4 * eighth, 0);
    bool done = search->depth ? search_from_root(searcher, memory + 5 * eighth)
                              : count_root(census, memory + 5 * eighth);
    *overfull = census->overfull;
    return done || *overfull;
}

#endif
