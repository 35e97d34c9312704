/* Conjectured formulas for the results of a two-heap game. Nothing here knows a game's rules, or
 * the formulas of the named games. Each formula is fitted to the first half of the data, in exact
 * arithmetic, and is proposed only if it then gives the rest without a fault. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_CONJECTURE_CONJECTURE_H
#define GAMECENSUS_GAMES_WYTHOFF_CONJECTURE_CONJECTURE_H

#include "games/wythoff/conjecture/position_set.h"

typedef struct {
    const char *family;
    char *formula;  /* to be freed */
    int64_t tested; /* the P-positions, or the values, that the fit did not see */
} Conjecture;

enum { MAX_CONJECTURES = 3 };

/* Gives one conjecture for each family that has one, and returns their number. The first half is
 * the positions with both heaps below half the size, and x below half the height if that would
 * leave too few to test. */
size_t conjecture_positions(const PositionSet *set, Conjecture found[MAX_CONJECTURES]);

/* Looks for an additive period in the Grundy values of (x, 0) to (x, count - 1). */
bool conjecture_period(int64_t x, const int32_t *values, size_t count, Conjecture *found);

#endif
