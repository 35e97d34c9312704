/* The state of one family's test, which the family itself does not see. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_CONJECTURE_PREDICTION_H
#define GAMECENSUS_GAMES_WYTHOFF_CONJECTURE_PREDICTION_H

#include "games/wythoff/conjecture/family.h"

struct Prediction {
    const PositionSet *data;
    bool *given; /* for each of its positions, whether it was predicted */
    size_t given_count;
    bool wrong; /* a position was predicted that is not in the data */
    char *formula;
};

#endif
