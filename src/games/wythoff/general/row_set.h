/* A set of rows, or of amounts to take from y, as runs or as bits. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_GENERAL_ROW_SET_H
#define GAMECENSUS_GAMES_WYTHOFF_GENERAL_ROW_SET_H

#include "games/wythoff/budget.h"
#include "games/wythoff/referee.h"
#include "games/wythoff/solver.h"

/* Starts zeroed, and as runs. */
typedef struct {
    RowList edges;   /* the first row of each run, and the one after its last; or else empty */
    uint64_t *words; /* a bit for each row from 0; or else NULL */
    int64_t count;   /* of rows */
    int64_t pieces;  /* runs, or words */
} RowSet;

/* Adds the rows first <= y < end, which lie above all the others, to a set of runs. */
bool row_set_add(RowSet *set, int64_t first, int64_t end, Budget *budget);

/* Turns runs into bits if there would be fewer words than runs. */
bool row_set_pack(RowSet *set, Budget *budget);

void row_set_free(RowSet *set);

/* Fills an empty set with the amounts from y that go with taking dx from x, in a game whose moves
 * do not vary. */
bool row_set_of_moves(RowSet *set, Referee *referee, const WythoffSquare *square, int64_t dx,
                      Budget *budget);

#endif
