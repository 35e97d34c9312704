#include "games/chess/census.h"

const char *const mating_man_names[] = {"pawn",  "knight", "bishop",    "rook",
                                        "queen", "king",   "promotion", NULL};

void census_add(Census *sum, const Census *term)
{
    sum->positions += term->positions;
    sum->single += term->single;
    sum->diagrams += term->diagrams;
    sum->proof_games += term->proof_games;
}

bool level_census_add(LevelCensus *sum, const LevelCensus *term)
{
    census_add(&sum->census, &term->census);
    sum->lines += term->lines;
    sum->nodes += term->nodes;
    bool fits = true;
    for (MatingMan man = 0; man < MATING_MAN_COUNT; man++) {
        fits &= count_add(&sum->mates[man].lines, term->mates[man].lines);
        sum->mates[man].proof_games += term->mates[man].proof_games;
    }
    return fits;
}
