/* A leaper's moves, prepared for the fast walker: as steps between addresses, and sorted from the
 * most inward to the most outward, so that the search for the best square can end early. */
#ifndef GAMECENSUS_GAMES_WALK_LEAPS_H
#define GAMECENSUS_GAMES_WALK_LEAPS_H

#include "games/walk/tiles.h"
#include "games/walk/walk.h"

/* The rings are the squares at one distance from the origin, by the max norm or the taxicab norm.
 * Both have four sides, and the norm of p is the greatest u.p over the sides' normals u. */
typedef enum { RINGS_SQUARE, RINGS_DIAMOND } Rings;

enum { LEAP_COUNT = 8, SIDE_COUNT = 4 };

typedef struct {
    Point step;
    Address address_step;
    int64_t outwards; /* u.step */
} Leap;

typedef struct {
    Leap by_side[SIDE_COUNT][LEAP_COUNT + 1]; /* each list ends with `outwards` INT64_MAX */
    int64_t spacing;
} Leaps;

/* The greatest common divisor of the leaper's sides. */
int64_t leaps_spacing(const WalkRules *rules);

void leaps_init(Leaps *leaps, const WalkRules *rules);
Address leaps_address(const Leaps *leaps, Point point);

/* The rings of which a piece always prefers the inner, under any rule but CHOOSE_EUCLID. */
static inline Rings rings_preferred(WalkBoard board, WalkChoice choose)
{
    if (choose != CHOOSE_LABEL)
        return choose == CHOOSE_TAXICAB ? RINGS_DIAMOND : RINGS_SQUARE;
    bool diamond = board == BOARD_DIAGONAL || board == BOARD_ZIGZAG || board == BOARD_DIAMOND;
    return diamond ? RINGS_DIAMOND : RINGS_SQUARE;
}

static inline int64_t rings_norm(Rings rings, Point p)
{
    return rings == RINGS_DIAMOND ? llabs(p.x) + llabs(p.y) : point_max_norm(p);
}

/* The list for a side on which p lies, that is, one whose u.p is the norm of p. */
static inline const Leap *leaps_from(const Leaps *leaps, Rings rings, Point p)
{
    if (rings == RINGS_DIAMOND)
        return leaps->by_side[(p.x < 0) + 2 * (p.y < 0)];
    return leaps->by_side[(p.x < p.y) + 2 * (p.x < -p.y)];
}

#endif
