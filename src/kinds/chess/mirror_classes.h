/* Cutting a mirror job by ownership. A unit is a class of positions
 * (games/chess/mirror/class.h), with the lines that are in it at the split depth. The classes
 * partition the positions, so no two units search the same one there. */
#ifndef GAMECENSUS_KINDS_CHESS_MIRROR_CLASSES_H
#define GAMECENSUS_KINDS_CHESS_MIRROR_CLASSES_H

#include "games/chess/mirror/search.h"
#include "kinds/chess/setup.h"

/* For a Scheme. */
/* clang-format off */
#define MIRROR_CLASS_FORMAT {"home-class-1", {"watched", "home", "bucket", "buckets"}, 4}
/* clang-format on */

enum { CLASS_WATCHED, CLASS_HOME, CLASS_BUCKET, CLASS_BUCKETS };

bool mirror_classes_plan(const Setup *setup, const Planning *planning, Plan *plan, Error *error);

CounterLayout mirror_classes_counters(const Setup *setup);

/* `search` gives the memory. */
bool mirror_classes_compute(const Task *task, MirrorSearch search, Error *error);

bool mirror_classes_gather(const Setup *setup, const Plan *plan, const Count *counters,
                           RowSink *rows, Error *error);

#endif
