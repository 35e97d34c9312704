/* The attacks of the P-positions found so far, from which the next column's follow.
 *
 * Looking for a move from each position costs the square's area many times over. Instead each
 * P-position records what it attacks: its row in a set, and its diagonal moves in Wedges or Bands.
 * Each of those can leap over what it covers, so that a column of a named game takes a few steps.
 * Where they cannot leap, or P-positions are dense, the work goes 64 rows at a time. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_FAST_ATTACKS_H
#define GAMECENSUS_GAMES_WYTHOFF_FAST_ATTACKS_H

#include "games/wythoff/fast/bands.h"
#include "games/wythoff/fast/wedges.h"

typedef struct Lane Lane;

typedef struct {
    Grid grid;
    Budget budget;
    Sets rook;   /* for each class of x and each lane, the places attacked along their row */
    Sets trails; /* those that hold a P-position; unused where a trail can hold only one */
    /* For Grundy values, else unused: for each column and lane, the places found by any pass. They
     * are passed over, and attack nothing in later passes. */
    Sets taken;
    Bands bands;
    Wedges wedges;
    Lane *lanes, **order;
    uint64_t *sorter; /* a bit for each row; clear between calls */

    /* What the last column held. */
    int64_t count;  /* of P-positions on the grid */
    bool top_taken; /* whether the grid's last row is one of them */
    RowList found;  /* their rows in ascending order, if they were listed */
} Attacks;

/* The bytes that attacks_init allocates. */
uint64_t attacks_bytes(const Grid *grid, bool grundy);

/* Call attacks_free even after a failure. Later failures go to the budget's error too. */
bool attacks_init(Attacks *attacks, const Grid *grid, bool grundy, Budget allowed);
void attacks_free(Attacks *attacks);

/* Forgets every attack, for another pass. */
void attacks_clear(Attacks *attacks);

/* Solves the grid's next column, x. A pass may begin after columns that are wholly taken. */
bool attacks_solve_column(Attacks *attacks, int64_t x, bool list);

#endif
