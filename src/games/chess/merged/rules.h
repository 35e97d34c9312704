/* What a game supplies to the merged search. Its header first defines these, and then includes this
 * file, and the search is compiled for that game:
 *
 *   LevelKey      a position; equal positions have equal keys
 *   PARENT_BATCH  how many positions it likes to look at together
 *   ParentSurvey  what it finds out about those
 *   MoveMaker     its working space
 *   CHILD_SLACK   how many keys make_children may write past the last
 *   GROUP_HEIGHTS a bound on group_height */
#ifndef GAMECENSUS_GAMES_CHESS_MERGED_RULES_H
#define GAMECENSUS_GAMES_CHESS_MERGED_RULES_H

#include "games/chess/merged/request.h"

#define HOT static inline __attribute__((always_inline))

HOT LevelKey root_key(const Position *root);
HOT bool same_position(const LevelKey *a, const LevelKey *b);
HOT bool same_diagram(const LevelKey *a, const LevelKey *b);

/* All the positions of a diagram have one hash. */
HOT uint32_t diagram_hash(const LevelKey *key);

/* The game sorts diagrams into groups, in which most moves stay. This names the group that holds a
 * position, or that holds its children by those moves. Any other move leads to a lower group. */
HOT uint64_t group_of(const LevelKey *key, bool of_children);
HOT int group_height(uint64_t group);

static void move_maker_start(MoveMaker *maker, const ClassSearch *search);

/* Looks at PARENT_BATCH positions after n moves, the last of which may be stale. */
HOT void survey_parents(const MoveMaker *maker, const LevelKey parents[], int n,
                        ParentSurvey *survey);

/* Writes the children of one of those, and returns their number. Before the split it leaves out
 * some that cannot reach the search's class, and at the split all that are not in it. */
HOT size_t make_children(const MoveMaker *maker, const LevelKey parents[],
                         const ParentSurvey *survey, int parent, int n, LevelKey children[]);

#endif
