/* The children of a run of positions, on their way to the next level. Handling some hundreds
 * together spares each parent the mispredicted ends of short loops, and lets those loops vectorise.
 */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_BROOD_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_BROOD_H

#include <string.h>

#include "games/chess/mirror/digits.h"
#include "games/chess/mirror/rules/children.h"

enum {
    FULL_BROOD = 384,
    LARGEST_BROOD = FULL_BROOD + MOST_DIGITS * MAX_MOVES,
    BROOD_ROOM = LARGEST_BROOD + ROUGH_FILL
};

typedef struct {
    _Alignas(64) MirrorKey keys[BROOD_ROOM];
    Digit digits[BROOD_ROOM];
    size_t count;
} Brood;

static __attribute__((noinline)) void brood_extend_heavy(Brood *brood, size_t count, Count weight)
{
    const MirrorKey *children = brood->keys + brood->count;
    for (; weight; brood->count += count) {
        memmove(brood->keys + brood->count, children, count * sizeof *children);
        fill_roughly(brood->digits + brood->count, count, pop_digit(&weight));
    }
}

/* Takes in the keys that were written past the brood's count. */
ALWAYS_INLINE void brood_extend(Brood *brood, size_t count, Count weight)
{
    if (__builtin_expect(weight >= DIGIT_BASE, 0)) {
        brood_extend_heavy(brood, count, weight);
        return;
    }
    fill_roughly(brood->digits + brood->count, count, (Digit)weight);
    brood->count += count;
}

#endif
