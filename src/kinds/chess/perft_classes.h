/* Cutting perft by ownership, for deep counts and for `stats`.
 *
 * A unit is a class of the positions at the split depth. With `divide`, it takes only the lines
 * that begin with the move numbered `first` among chess_plays, and the position after that move is
 * the root of its class. Otherwise `first` is -1. */
#ifndef GAMECENSUS_KINDS_CHESS_PERFT_CLASSES_H
#define GAMECENSUS_KINDS_CHESS_PERFT_CLASSES_H

#include "kinds/chess/board_classes.h"
#include "kinds/chess/setup.h"

enum { PERFT_REFERENCE = PERFT_PORTABLE + 1 }; /* the kernel after those of PerftKernel */

/* The table after `counts` and `divide`. */
enum { PERFT_STATS = CHESS_DIVIDE + 1 };

typedef struct {
    int64_t n;
    char nodes[COUNT_TEXT_SIZE];
    char stats[MOVE_STAT_COUNT][COUNT_TEXT_SIZE];
} PerftStatsRow;

/* The deepest level that a job merges, which is the best split depth. */
int perft_classes_split(const ChessSetup *setup);

/* Whether a job without `stats` is large enough to gain, and has men enough to tell classes by. */
bool perft_classes_pay(const ChessSetup *setup);

/* These serve as the members of Scheme. */
CounterLayout perft_classes_counters(const Setup *setup);
bool perft_classes_plan(const Setup *setup, const Planning *planning, Plan *plan, Error *error);
bool perft_classes_compute(const Task *task, Error *error);
bool perft_classes_gather(const Setup *setup, const Plan *plan, const Count *counters,
                          RowSink *rows, Error *error);

#endif
