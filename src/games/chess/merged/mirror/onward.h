/* Counting the next move from the positions of a census of mirror chess. */
#ifndef GAMECENSUS_GAMES_CHESS_MERGED_MIRROR_ONWARD_H
#define GAMECENSUS_GAMES_CHESS_MERGED_MIRROR_ONWARD_H

#include "games/chess/merged/mirror/mates.h"
#include "games/chess/merged/mirror/moves.h"

#include "games/chess/merged/last_level.h"

/* Any other position that leads to the same mate has the same diagram, and so the same hash. */
static bool is_proof_game(const MergedLevel *level, const WeightedKey *parent,
                          const Symmetric *position, Step step)
{
    if (unmarked(parent->weight) != 1)
        return false;
    Board diagram = board_after_white(position, step);
    uint32_t hash = diagram_hash(&parent->key);
    for (LevelSlot *slot = first_slot(level, hash); slot->number; slot = next_slot(level, slot)) {
        const WeightedKey *other = &level->positions[slot->number - 1];
        if (slot->hash == hash && other != parent && mates_with(other->key, &diagram))
            return false;
    }
    return true;
}

static __attribute__((noinline)) bool add_mates(CensusSearch *census, const MergedLevel *level,
                                                const WeightedKey *parent,
                                                const Symmetric *position, unsigned count)
{
    Error *error = census->searcher.error;
    MirrorObserver *observer = census->searcher.search->observer;
    Count weight = unmarked(parent->weight);
    if (weight >= CENSUS_MOST_LINES && !observer)
        return error_set(error, STATUS_FAILED,
                         "2^80 lines or more lead to one mate, which is past the limit; lower the "
                         "depth");
    MateList list;
    list_mates(position, count, &list);
    assert(list.count == count);
    for (const Mate *mate = list.mates; mate < list.mates + list.count; mate++) {
        MateCensus *sum = &census->result->mates[mate->man];
        bool proof_game = is_proof_game(level, parent, position, mate->step);
        sum->lines += weight;
        sum->proof_games += proof_game;
        Move move = {mate->step.from, mate->step.to,
                     mate->man == BY_PROMOTION ? mate->step.piece : NO_PIECE};
        if (observer && observer->mate &&
            !observer->mate(observer, parent->key, move, mate->man, proof_game, error))
            return false;
    }
    return true;
}

static bool look_onward(CensusSearch *census, const MergedLevel *level)
{
    MirrorObserver *observer = census->searcher.search->observer;
    MirrorKey children[MOST_CHILDREN];
    for (const WeightedKey *parent = level->positions; parent < level->positions + level->count;
         parent++) {
        Symmetric position = key_decode(parent->key);
        Plays plays;
        find_plays(&position, &plays);
        census->result->nodes += unmarked(parent->weight) * mirrored_count(&plays);
        if (plays.mates && !add_mates(census, level, parent, &position, plays.mates))
            return false;
        if (observer && observer->children)
            observer->children(observer, parent->key, children,
                               write_plays(parent->key, &position, &plays, children));
    }
    return true;
}

#endif
