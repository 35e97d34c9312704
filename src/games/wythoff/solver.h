/* Solving a game on a square, from its rules alone. Two solvers answer the same calls. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_SOLVER_H
#define GAMECENSUS_GAMES_WYTHOFF_SOLVER_H

#include "base/stop.h"
#include "games/wythoff/rules.h"

/* A Grundy value is at most x + y, the length of the longest game. */
typedef uint16_t GrundyValue;

enum { WYTHOFF_MAX_SIZE = 1000000000, WYTHOFF_MAX_GRUNDY_SIZE = 1 << 15 };

/* The positions with 0 <= x, y < size, and the means to solve them. */
typedef struct {
    const WythoffGame *game;
    int64_t size;    /* 1 or more */
    uint64_t memory; /* bytes that the solver may allocate */
    const StopFlag *stop;
} WythoffSquare;

/* The P-positions of column x. Each of `rows`, which ascend, starts a run of `height` of them; the
 * square's edge may cut the last run short. */
typedef struct {
    int64_t x, height;
    const int32_t *rows;
    size_t count;
} WythoffColumn;

/* Is shown the columns x < `columns`, each once and in order. Returning false ends the solver. */
typedef struct WythoffVisitor {
    bool (*visit)(struct WythoffVisitor *visitor, const WythoffColumn *column, Error *error);
    int64_t columns;
} WythoffVisitor;

typedef struct {
    double seconds;  /* on one core */
    uint64_t memory; /* bytes; a few games need more, which only solving them shows */
} WythoffCost;

/* The calls fail with STATUS_STOPPED, or with STATUS_FAILED when the memory runs out. */
typedef struct {
    /* Counts the P-positions. */
    bool (*solve)(const WythoffSquare *square, WythoffVisitor *visitor, int64_t *count,
                  Error *error);
    /* Sets values[x * size + y], for a game in normal play. */
    bool (*grundy)(const WythoffSquare *square, GrundyValue *values, Error *error);
    WythoffCost (*solve_cost)(const WythoffGame *game, int64_t size);
    WythoffCost (*grundy_cost)(const WythoffGame *game, int64_t size); /* without `values` */
} WythoffSolver;

extern const WythoffSolver wythoff_literal, wythoff_fast;

/* About how many P-positions the square holds. In a custom game it may be far fewer. */
double wythoff_estimate_count(const WythoffGame *game, int64_t size);

#endif
