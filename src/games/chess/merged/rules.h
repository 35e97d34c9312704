/* What a game supplies to the merged search. Its header first defines these, and then includes this
 * file, and the search is compiled for that game:
 *
 *   LevelKey      a position; equal positions have equal keys
 *   PARENT_BATCH  how many positions it likes to look at together
 *   ParentSurvey  what it finds out about those
 *   MoveMaker     its working space, with the arrays `children` and `kept` */
#ifndef GAMECENSUS_GAMES_CHESS_MERGED_RULES_H
#define GAMECENSUS_GAMES_CHESS_MERGED_RULES_H

#include "games/chess/merged/search.h"

#define HOT static inline __attribute__((always_inline))

/* The game sorts positions into groups, in which most moves stay. */
typedef enum { ALL_MOVES, LEAVING_MOVES, STAYING_MOVES } MoveChoice;

HOT LevelKey root_key(const Position *root);
HOT bool same_position(const LevelKey *a, const LevelKey *b);
HOT bool same_diagram(const LevelKey *a, const LevelKey *b);

/* All the positions of a diagram have one hash. */
HOT uint32_t diagram_hash(const LevelKey *key);

/* Of the group that holds a position, or that holds the children by its staying moves. */
HOT uint32_t group_hash(const LevelKey *key, bool of_children);

static void move_maker_start(MoveMaker *maker, const ClassSearch *search);

/* Looks at PARENT_BATCH positions after n moves, the last of which may be stale, and may change
 * them for make_children. */
HOT void survey_parents(const MoveMaker *maker, LevelKey parents[], int n, MoveChoice choice,
                        ParentSurvey *survey);

/* Writes the chosen children of one of those, and returns their number. It leaves out some that
 * cannot reach the search's class by the split. For each of the rest it sets `kept` to 1 or 0, and
 * at the split only those in the class have a 1. */
HOT size_t make_children(MoveMaker *maker, const LevelKey parents[], const ParentSurvey *survey,
                         int parent, int n);

#endif
