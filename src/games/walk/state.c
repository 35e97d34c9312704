/* The fast walker's saved state, as 64-bit words: five about the walk, seven for each piece, and
 * then the tiles. Stored checkpoints hold it, so a change to it, or to the addresses of leaps.c,
 * needs a new version of the state in kinds/walk/recorder.c. */
#include "base/alloc.h"
#include "games/walk/fast.h"

static bool carry_number(WordChannel *channel, int64_t *number, Error *error)
{
    return channel->carry(channel, (uint64_t *)number, 1, error);
}

static bool carry_piece(FastWalk *walk, int piece, WordChannel *channel, Error *error)
{
    WalkEnd *end = &walk->result->pieces[piece];
    Point *point = &walk->places[piece].point, *leap = &walk->last_leaps[piece];
    int64_t trapped = end->status == WALK_TRAPPED;
    int64_t *const numbers[] = {&end->terms, &end->last, &trapped, &point->x,
                                &point->y,   &leap->x,   &leap->y};
    for (size_t i = 0; i < LENGTH_OF(numbers); i++)
        if (!carry_number(channel, numbers[i], error))
            return false;
    end->status = trapped ? WALK_TRAPPED : WALK_LIMIT;
    walk->places[piece].address = leaps_address(&walk->leaps, *point);
    return true;
}

/* Saves or loads all but the tiles, as the channel does. */
static bool carry_position(FastWalk *walk, WordChannel *channel, Error *error)
{
    WalkResult *result = walk->result;
    int64_t turn = walk->turn, first_trapped = result->first_trapped;
    int64_t *const numbers[] = {&result->merged.terms, &result->merged.last, &result->largest,
                                &first_trapped, &turn};
    for (size_t i = 0; i < LENGTH_OF(numbers); i++)
        if (!carry_number(channel, numbers[i], error))
            return false;
    walk->turn = (int)turn;
    result->first_trapped = (int)first_trapped;
    for (int piece = 0; piece < walk->rules->piece_count; piece++)
        if (!carry_piece(walk, piece, channel, error))
            return false;
    return true;
}

bool state_save(PausedWalk *paused, WordChannel *to, Error *error)
{
    FastWalk *walk = (FastWalk *)paused;
    return carry_position(walk, to, error) && tiles_save(&walk->tiles, to, error);
}

bool state_load(FastWalk *walk, WordChannel *from, Error *error)
{
    if (!carry_position(walk, from, error))
        return false;
    if (walk->turn < 0 || walk->turn >= walk->rules->piece_count ||
        walk->result->pieces[walk->turn].status == WALK_TRAPPED)
        return error_set(error, STATUS_FAILED, "the saved state is not one of this walk");
    if (tiles_load(&walk->tiles, from, error))
        return true;
    return error->status == STATUS_OK &&
           walk_fail_memory(walk->rules, walk->means->memory, walk->result->merged.terms, error);
}
