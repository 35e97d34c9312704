/* The families of formulas for P-positions. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_CONJECTURE_FAMILY_H
#define GAMECENSUS_GAMES_WYTHOFF_CONJECTURE_FAMILY_H

#include "games/wythoff/conjecture/prediction.h"

/* The most positions that a formula lists outright. */
enum { MAX_EXCEPTIONS = 32 };

/* Fits a formula to `half`, writes it, and predicts by it. Returns the family's name, or NULL,
 * having predicted nothing, if nothing fits. */
typedef const char *Family(const PositionSet *half, Prediction *prediction);

Family fit_recurrence, fit_beatty, fit_lines;

#endif
