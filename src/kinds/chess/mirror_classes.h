/* Cutting a mirror job by ownership. A unit is a class of positions
 * (games/chess/mirror/ownership.h), with the lines that are in it at the split depth. The classes
 * partition the positions, so no two units search the same one there. */
#ifndef GAMECENSUS_KINDS_CHESS_MIRROR_CLASSES_H
#define GAMECENSUS_KINDS_CHESS_MIRROR_CLASSES_H

#include "games/chess/mirror/search.h"
#include "kinds/chess/setup.h"

/* For a kind's array of schemes. */
/* clang-format off */
#define MIRROR_CLASS_SCHEME {"home-class-1", {"watched", "home", "bucket", "buckets"}, 4}
/* clang-format on */

enum { CLASS_WATCHED, CLASS_HOME, CLASS_BUCKET, CLASS_BUCKETS };

/* Adds the units; the caller sets the plan's scheme. */
bool mirror_classes_plan(const ChessSetup *setup, int64_t wanted, Plan *plan, Error *error);

CounterLayout mirror_classes_counters(const ChessSetup *setup);

/* `search` gives the memory. */
bool mirror_classes_compute(const Task *task, MirrorSearch search, Error *error);

bool mirror_classes_gather(const ChessSetup *setup, const Plan *plan, const Count *counters,
                           RowSink *rows, Error *error);

#endif
