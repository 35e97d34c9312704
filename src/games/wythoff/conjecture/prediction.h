/* The test of one formula against all the data, and the writing of that formula. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_CONJECTURE_PREDICTION_H
#define GAMECENSUS_GAMES_WYTHOFF_CONJECTURE_PREDICTION_H

#include "games/wythoff/conjecture/position_set.h"

/* A family writes its formula here, and names each position that the formula gives. */
typedef struct Prediction Prediction;

Prediction *prediction_new(const PositionSet *data);

/* Frees it. Returns the formula, to be freed, if it gave exactly the data, and otherwise NULL. */
char *prediction_finish(Prediction *prediction);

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

#endif
