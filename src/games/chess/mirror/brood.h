/* The children of a run of positions, on their way to the next level. Handling some hundreds
 * together spares each parent the mispredicted ends of short loops, and lets those loops vectorise.
 */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_BROOD_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_BROOD_H

#include "games/chess/mirror/children.h"

enum {
    FULL_BROOD = 384,
    LARGEST_BROOD = FULL_BROOD + MAX_MOVES,
    BROOD_ROOM = LARGEST_BROOD + ROUGH_FILL
};

typedef struct {
    _Alignas(64) MirrorKey keys[BROOD_ROOM];
    uint32_t parent_of[BROOD_ROOM];
    const Entry *parents;
    size_t count;
} Brood;

/* Takes in the keys that were written past the brood's count. */
ALWAYS_INLINE void brood_extend(Brood *brood, size_t count, uint32_t parent)
{
    fill_roughly(brood->parent_of + brood->count, count, parent);
    brood->count += count;
}

/* Drops the children that cannot be in a class after so many more moves. */
static void brood_sift(Brood *brood, PositionClass class, int moves_left)
{
    uint32_t keeps[BROOD_ROOM];
    const uint32_t *planes = (const uint32_t *)brood->keys;
    size_t count = brood->count, kept = 0;
    if (moves_left == 0)
        for (size_t i = 0; i < count; i++)
            keeps[i] = (planes_home_set(planes + 4 * i) & class.watched) == class.home;
    else
        for (size_t i = 0; i < count; i++)
            keeps[i] = planes_distance(&class, planes + 4 * i) <= moves_left;
    if (moves_left == 0 && class.buckets > 1)
        for (size_t i = 0; i < count; i++)
            keeps[i] &= class_bucket_holds(&class, key_occupied(brood->keys[i]));
    for (size_t i = 0; i < count; i++) {
        brood->keys[kept] = brood->keys[i];
        brood->parent_of[kept] = brood->parent_of[i];
        kept += keeps[i];
    }
    brood->count = kept;
}

#endif
