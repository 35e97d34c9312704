/* The P-positions of the named games by formula, which no solver uses. See docs/wythoff.md. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_FORMULA_H
#define GAMECENSUS_GAMES_WYTHOFF_FORMULA_H

#include "games/wythoff/solver.h"

/* The positions (x + j * dx, y + j * dy) for j >= 0. dx is 0 or 2. With dx = 0, dy is 2, or 0 for a
 * single position. */
typedef struct {
    int64_t x, y, dx, dy;
} PositionRay;

enum { FORMULA_MAX_RAYS = 10 };

/* Gives the P-positions of one of the three odd games, and returns the number of rays. */
size_t formula_rays(const WythoffGame *game, PositionRay rays[FORMULA_MAX_RAYS]);

/* The game `st` that is played on the quotients of the heaps by `unit`, in `st` or `modular`. */
typedef struct {
    int64_t s, t, unit;
    int d;            /* B(n) = s*A(n) + t*n + d */
    bool exceptional; /* misere with s = t = 1: as normal play but for heaps below 3, so d = 0 */
} Quotient;

Quotient formula_quotient(const WythoffGame *game);

/* A place in the sequence of pairs (A(n), B(n)). */
typedef struct {
    int64_t n, a, b;
} FormulaPair;

/* The rows first <= y < end. */
typedef struct {
    int64_t first, end;
} RowRun;

/* Reads a named game's P-positions column by column. It holds no memory of its own. */
typedef struct {
    int64_t size, x;
    PositionRay rays[FORMULA_MAX_RAYS];
    size_t ray_count; /* 0 in `st` and `modular` */
    Quotient quotient;
    int64_t block_end; /* the next column with a new quotient */
    int64_t next_n;    /* the number of the next pair whose A is to come */
    /* The pair whose B is the next to come; then the same for the sequence of that one's A, and so
     * on. Each lags by a factor of at least the golden ratio. */
    FormulaPair lagging[48];
    /* The current column: these runs, and every other row from `alternate` on. */
    RowRun runs[FORMULA_MAX_RAYS];
    size_t run_count;
    int64_t alternate;
} FormulaReader;

/* Starts before column 0. */
void formula_start(FormulaReader *formula, const WythoffGame *game, int64_t size);
void formula_next_column(FormulaReader *formula);

/* A run of P-positions in the current column that starts with the first from row `from` on. If
 * there is none, it starts at `size`. */
RowRun formula_run(const FormulaReader *formula, int64_t from);

/* Moves to the next column, and returns its first row where a solver's differs, or -1. */
int64_t formula_compare(FormulaReader *formula, const WythoffColumn *column);

#endif
