/* Cutting a mirror job by ownership. A unit is a class of positions
 * (games/chess/mirror/class.h), with the lines that are in it at the split depth. The classes
 * partition the positions, so no two units search the same one there. */
#ifndef GAMECENSUS_KINDS_CHESS_MIRROR_CLASSES_H
#define GAMECENSUS_KINDS_CHESS_MIRROR_CLASSES_H

#include "games/chess/mirror/search.h"
#include "kinds/chess/setup.h"

/* For the two Schemes. They differ in what a bucket depends on: in the released one, on all the
 * men. */
/* clang-format off */
#define MIRROR_CLASS_WORDS {"watched", "home", "bucket", "buckets"}, 4
#define MIRROR_CLASS_FORMAT_1 {"home-class-1", MIRROR_CLASS_WORDS}
#define MIRROR_CLASS_FORMAT_2 {"home-class-2", MIRROR_CLASS_WORDS}
/* clang-format on */

enum { CLASS_WATCHED, CLASS_HOME, CLASS_BUCKET, CLASS_BUCKETS };

bool mirror_classes_plan(const Setup *setup, const Planning *planning, Plan *plan, Error *error);

double mirror_classes_slowdown(const Unit *unit, size_t kernel, uint64_t memory);

CounterLayout mirror_classes_counters(const Setup *setup);

bool mirror_classes_compute(const Task *task, MirrorSearcher *searcher, bool by_slow_men,
                            Error *error);

bool mirror_classes_gather(const Setup *setup, const Plan *plan, const Count *counters,
                           RowSink *rows, Error *error);

#endif
