/* The lines that a search, or one part of it, is to count: those that are in one class at the
 * unit's split depth, and in another at the deepest level. The second is how a unit divides itself
 * when its levels do not fit the memory. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_MERGE_REGION_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_MERGE_REGION_H

#include "games/chess/mirror/rules/key.h"

typedef struct {
    PositionClass class;
    int moves; /* after which a line must be in it; later positions are all accepted */
} Goal;

enum { UNIT_GOAL, PART_GOAL, GOALS };

typedef struct {
    Goal goals[GOALS];
} Region;

/* Whether the region adds up the lines and plays of a position after so many moves. */
static inline bool region_owns(const Region *region, int moves, MirrorKey key)
{
    for (const Goal *goal = region->goals; goal < region->goals + GOALS; goal++)
        if (moves <= goal->moves && !class_holds_key(&goal->class, key))
            return false;
    return true;
}

/* Whether a position may be the ancestor of one that it owns. */
static inline bool region_wants(const Region *region, int moves, MirrorKey key)
{
    for (const Goal *goal = region->goals; goal < region->goals + GOALS; goal++)
        if (moves == goal->moves ? !class_holds_key(&goal->class, key)
                                 : moves < goal->moves && class_distance_of_key(&goal->class, key) >
                                                              goal->moves - moves)
            return false;
    return true;
}

/* Whether the pawns alone settle both of those questions. */
static inline bool region_is_by_pawns(const Region *region, int moves)
{
    for (const Goal *goal = region->goals; goal < region->goals + GOALS; goal++)
        if (moves <= goal->moves && (goal->class.watched & RANK(1) || goal->class.buckets > 1))
            return false;
    return true;
}

/* False if it owns no position with these pawns. */
static inline bool region_owns_pawns(const Region *region, int moves, Bitboard pawns)
{
    for (const Goal *goal = region->goals; goal < region->goals + GOALS; goal++)
        if (moves <= goal->moves && (pawns ^ goal->class.home) & goal->class.watched & RANK(2))
            return false;
    return true;
}

/* False if it wants no position with these pawns. As class_distance has it, no pawn returns to
 * rank 2, and a move takes at most one off it. */
static inline bool region_wants_pawns(const Region *region, int moves, Bitboard pawns)
{
    for (const Goal *goal = region->goals; goal < region->goals + GOALS; goal++) {
        Bitboard wrong = (pawns ^ goal->class.home) & goal->class.watched & RANK(2);
        if (moves <= goal->moves && (wrong & ~pawns || popcount(wrong) > goal->moves - moves))
            return false;
    }
    return true;
}

#endif
