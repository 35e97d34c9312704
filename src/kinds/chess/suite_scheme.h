/* The scheme of a job with a suite, for perft and for mirror. A unit is a run of `count` of the
 * suite's positions, which are numbered from 0, beginning with `first`. */
#ifndef GAMECENSUS_KINDS_CHESS_SUITE_SCHEME_H
#define GAMECENSUS_KINDS_CHESS_SUITE_SCHEME_H

#include "kinds/chess/prefix.h"

extern const Table suite_table;

/* The members of the Scheme that the two kinds share. */
/* clang-format off */
#define SUITE_SCHEME_MEMBERS                                                                       \
    .format = {"suite-lines-1", {"first", "count"}, 2}, .tables = &suite_table, .table_count = 1,  \
    .counters = suite_counters, .verdict = suite_verdict
/* clang-format on */

CounterLayout suite_counters(const Setup *setup);
bool suite_plan(const ChessSetup *setup, ChessPace pace, const Planning *planning, Plan *plan,
                Error *error);
bool suite_compute(const Task *task, ChessCounter *counter, Error *error);
bool suite_verdict(const Setup *setup, const Plan *plan, const Count *counters, Error *error);

#endif
