/* Cutting a chess job by its first moves, for perft, and for mirror where it cannot merge across
 * the whole tree.
 *
 * A unit is `count` prefixes of `length` moves that differ only in their last, with all the lines
 * that begin with them. `prefix` names the first. Its digits, lowest first, number each move among
 * chess_plays, and a digit's base is the number of plays that there were to choose from.
 * A shorter line belongs to the unit that holds its first continuation. */
#ifndef GAMECENSUS_KINDS_CHESS_PREFIX_H
#define GAMECENSUS_KINDS_CHESS_PREFIX_H

#include "kinds/chess/setup.h"

/* For a Scheme. */
/* clang-format off */
#define CHESS_PREFIX_FORMAT {"move-prefix-1", {"length", "prefix", "count"}, 3}
/* clang-format on */

enum { PREFIX_LENGTH, PREFIX_CODE, PREFIX_COUNT };

/* The speed of the fastest kernel, for estimates. */
typedef struct {
    double seconds; /* to count the last move from one position */
    /* The share of the work that merging leaves, for each move of depth beyond the fourth.
     * Ignored without `transpositions`. */
    double merged;
} ChessPace;

/* The units that a job of so many seconds has use for. Longer jobs are run on more cores: 15 for
 * four seconds, 460 for an hour. */
double chess_units_for(double seconds);

/* Calls chess_default_split with a depth that gives enough units for the job's size and its `units`
 * key, and no more, since lines in different units merge less well. */
void chess_prefix_default_split(Job *job, ChessSetup *setup, ChessPace pace);

/* Adds the units, of `split_depth` moves at most. Where there
 * are more prefixes than the job has use for, a unit takes a run of them, and is named by the
 * shorter prefixes that cover that run. */
bool chess_prefix_plan(const ChessSetup *setup, ChessPace pace, const Planning *planning,
                       Plan *plan, Error *error);

/* A kernel: sets plays[n] and mates[n] from a position, for n = 0..depth, where depth is at least
 * 1. Perft counts its nodes in `plays`, and leaves `mates` alone. */
typedef bool ChessCounter(const Task *task, const Position *position, int depth, Count plays[],
                          Count mates[], Error *error);

/* These serve as the members of Scheme. */
CounterLayout chess_prefix_counters(const Setup *setup);
bool chess_prefix_compute(const Task *task, ChessCounter *counter, Error *error);
bool chess_prefix_gather(const Setup *setup, const Plan *plan, const Count *counters, RowSink *rows,
                         Error *error);

/* Writes the table `counts`, for n = 0..depth. Any scheme's gather step may use it. */
bool chess_write_counts(int depth, const Count plays[], const Count mates[], RowSink *rows,
                        Error *error);

/* Writes the table `divide`, from the counts of each first move in the order of chess_plays. */
bool chess_write_divide(const ChessSetup *setup, const Count plays[], const Count mates[],
                        RowSink *rows, Error *error);

#endif
