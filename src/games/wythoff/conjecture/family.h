/* What the families of formulas share: the test of a prediction, and the writing of a formula. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_CONJECTURE_FAMILY_H
#define GAMECENSUS_GAMES_WYTHOFF_CONJECTURE_FAMILY_H

#include "games/wythoff/conjecture/conjecture.h"

/* The most positions that a formula lists outright. */
enum { MAX_EXCEPTIONS = 32 };

/* Where a set holds a position, or `count` if it does not. */
size_t positions_find(const PositionSet *set, int64_t x, int64_t y);

static inline bool positions_span(const PositionSet *set, int64_t x, int64_t y)
{
    return x < set->height && y < set->size;
}

/* A family writes its formula here, and names each position that the formula gives. */
typedef struct Prediction Prediction;

/* Whether the position is within the bounds of the data, and all predictions have been right. A
 * family learns nothing else of the half that it was not fitted to. */
bool predict(Prediction *prediction, int64_t x, int64_t y);

/* The side of a square that holds all the data. */
int64_t prediction_reach(const Prediction *prediction);

void formula_write(Prediction *prediction, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Writes " + 3*n", " - n" or " + 3" (for the name ""), with no plus if *first, which it lowers. It
 * writes nothing for a factor of 0. */
void formula_write_term(Prediction *prediction, int64_t factor, const char *name, bool *first);

/* Writes "(slope*name + constant)/divisor" in lowest terms. */
void formula_write_line(Prediction *prediction, int64_t slope, const char *name, int64_t constant,
                        int64_t divisor);

/* Writes "; also (0, 1), (2, 2)", or nothing if there are none. */
void formula_write_exceptions(Prediction *prediction, const Heaps *points, size_t count);

/* Fits a formula to `half`, writes it, and predicts by it. Returns the family's name, or NULL if
 * nothing fits. */
typedef const char *Family(const PositionSet *half, Prediction *prediction);

Family fit_recurrence, fit_beatty, fit_lines;

/* Whether a set within a square stays the same when its heaps are swapped. */
bool positions_are_symmetric(const PositionSet *set);

#endif
