/* Solving a game on a square, from its rules alone. Two solvers answer the same calls. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_SOLVER_H
#define GAMECENSUS_GAMES_WYTHOFF_SOLVER_H

#include "base/stop.h"
#include "games/wythoff/budget.h"
#include "games/wythoff/rules.h"

/* A Grundy value is at most x + y, the length of the longest game, or one more in misere play. */
typedef uint32_t GrundyValue;

enum { WYTHOFF_MAX_SIZE = 1000000000, WYTHOFF_MAX_GRUNDY_SIZE = 1 << 15 };
enum { WYTHOFF_MAX_GRUNDY_VALUES = WYTHOFF_MAX_GRUNDY_SIZE * WYTHOFF_MAX_GRUNDY_SIZE };

/* Of a square, where `move` reads the heaps. */
#define WYTHOFF_MAX_VARYING_POSITIONS INT64_C(4000000000)

/* The positions with 0 <= x < height and 0 <= y < size, and the means to solve them. */
typedef struct {
    const WythoffGame *game;
    int64_t size, height; /* 1 <= height <= size */
    uint64_t memory;      /* bytes that the solver may allocate */
    const StopFlag *stop;
    const char *cure; /* as in a Budget */
} WythoffSquare;

static inline Budget wythoff_budget(const WythoffSquare *square, Error *error)
{
    return (Budget){.limit = square->memory, .cure = square->cure, .error = error};
}

/* The P-positions of column x. Each of `rows`, which ascend, starts a run of `length` of them; the
 * square's edge may cut the last run short. */
typedef struct {
    int64_t x, length;
    const int32_t *rows;
    size_t count;
} WythoffColumn;

/* Is shown the columns x < `columns`, each once and in order. Returning false ends the solver. */
typedef struct WythoffVisitor {
    bool (*visit)(struct WythoffVisitor *visitor, const WythoffColumn *column, Error *error);
    int64_t columns;
} WythoffVisitor;

/* Shows column x, whose P-positions end a list from place `first` on, if the visitor wants it. */
static inline bool wythoff_show_column(WythoffVisitor *visitor, int64_t x, const RowList *found,
                                       size_t first, Error *error)
{
    WythoffColumn column = {x, 1, found->rows ? found->rows + first : NULL, found->count - first};
    return x >= visitor->columns || visitor->visit(visitor, &column, error);
}

typedef struct {
    double seconds;  /* on one core */
    uint64_t memory; /* bytes; a few games need more, which only solving them shows */
} WythoffCost;

/* The calls fail with STATUS_STOPPED, or with STATUS_FAILED when the memory runs out or a
 * rule cannot be evaluated. */
typedef struct {
    /* Counts the P-positions. */
    bool (*solve)(const WythoffSquare *square, WythoffVisitor *visitor, int64_t *count,
                  Error *error);
    /* Sets values[x * size + y], for a game without blocks. In misere play a position with no move
     * has the value 1. */
    bool (*grundy)(const WythoffSquare *square, GrundyValue *values, Error *error);
    WythoffCost (*solve_cost)(const WythoffSquare *square);
    WythoffCost (*grundy_cost)(const WythoffSquare *square); /* without `values` */
} WythoffSolver;

extern const WythoffSolver wythoff_literal, wythoff_fast;

/* How many times as long the literal solver takes to try a move that is an expression. */
enum { WYTHOFF_RULE_SLOWDOWN = 12 };

/* About how many P-positions the square holds. In a custom game it may be far fewer, and with
 * other rules it is a guess. */
double wythoff_estimate_count(const WythoffSquare *square);

#endif
