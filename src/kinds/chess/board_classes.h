/* Units that own classes of positions (games/chess/merged/ownership.h),
 * for perft and for positions. */
#ifndef GAMECENSUS_KINDS_CHESS_BOARD_CLASSES_H
#define GAMECENSUS_KINDS_CHESS_BOARD_CLASSES_H

#include "games/chess/merged/search.h"
#include "job/task.h"

/* A unit's first words. */
#define BOARD_CLASS_WORDS "watched", "home", "bucket", "buckets"
enum { CLASS_WATCHED, CLASS_HOME, CLASS_BUCKET, CLASS_BUCKETS, BOARD_CLASS_WORD_COUNT };

/* What is to be cut into classes. */
typedef struct {
    Position root;
    bool mirror;
    int split;
    double seconds;
    double bytes; /* that one search of all of it would need */
} ClassWork;

/* Adds the units of `wanted` classes or more, which partition the positions. */
bool board_classes_plan(const ClassWork *work, double wanted, const Planning *planning, Plan *plan,
                        Error *error);

/* The class that a unit's words name. */
BoardClass board_class_of(const Unit *unit);

/* The work of a census of one level. */
ClassWork board_classes_census(const Position *root, bool mirror, int depth);

/* Whether the classes that a plan needs can mostly be told by the home set, and so are pruned well.
 */
bool board_classes_prune(const ClassWork *work);

/* Sets the search's class, memory and stop flag for a task, given its game, root and depth. The
 * memory is kept in the task's scratch. */
bool board_classes_search(const Task *task, ClassSearch *search, Error *error);

/* These serve as the members of Scheme, for a Setup that is a ChessSetup. */
bool board_classes_fits(const Setup *setup, size_t kernel, uint64_t memory, uint64_t *least,
                        Error *error);
void board_classes_free_scratch(void *scratch);

#endif
