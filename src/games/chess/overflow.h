/* The one way in which a chess count that passes 128 bits is reported. */
#ifndef GAMECENSUS_GAMES_CHESS_OVERFLOW_H
#define GAMECENSUS_GAMES_CHESS_OVERFLOW_H

#include "base/error.h"

/* Returns false. */
static inline bool overflow_report(Error *error)
{
    return error_set(error, STATUS_FAILED, "a count does not fit in 128 bits; lower the depth");
}

#endif
