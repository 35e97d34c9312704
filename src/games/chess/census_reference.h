/* The census by the plain rules: the `reference` kernel of positions. It plays out every line,
 * prunes nothing, and finds the distinct positions by sorting them. */
#ifndef GAMECENSUS_GAMES_CHESS_CENSUS_REFERENCE_H
#define GAMECENSUS_GAMES_CHESS_CENSUS_REFERENCE_H

#include "base/stop.h"
#include "games/chess/census.h"

typedef struct CensusReference {
    bool mirror;
    Position root;
    /* Whether a position is to be counted, and its moves with it. It may read only the diagram. */
    bool (*owns)(const struct CensusReference *reference, const Position *position);
    bool onward; /* also count the nodes and mates of the next move */
    size_t memory;
    const StopFlag *stop;
} CensusReference;

/* Sets the census of the owned positions after n moves. Fails when it is stopped, or refused its
 * memory. */
bool census_by_reference(const CensusReference *reference, int n, LevelCensus *level, Error *error);

#endif
