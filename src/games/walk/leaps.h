/* A leaper's moves, prepared for the fast walker: as steps between addresses, and sorted from the
 * most inward to the most outward, so that the search for the best square can end early. */
#ifndef GAMECENSUS_GAMES_WALK_LEAPS_H
#define GAMECENSUS_GAMES_WALK_LEAPS_H

#include "games/walk/tiles.h"
#include "games/walk/walk.h"

/* The rings are the squares at one distance from the origin, by the max norm or the taxicab norm.
 * Both have four sides, and the norm of p is the greatest u.p over the sides' normals u. */
typedef enum { RINGS_SQUARE, RINGS_DIAMOND } Rings;

enum { MAX_LEAPS = 8 * WALK_MAX_PARTS, SIDE_COUNT = 4 };

typedef struct {
    Point step;
    Address address_step;
    int64_t outwards; /* u.step */
} Leap;

typedef struct {
    int64_t spacing;
    int count;                       /* of different leaps */
    const Leap *by_side[SIDE_COUNT]; /* each list ends with `outwards` INT64_MAX */
    Leap lists[SIDE_COUNT * (MAX_LEAPS + 1)];
} Leaps;

/* The greatest common divisor of the leaper's sides. */
int64_t leaper_spacing(const Leaper *leaper);
/* The longest of them, over that divisor. */
int64_t leaper_reach(const Leaper *leaper);

void leaps_init(Leaps *leaps, const WalkRules *rules);
Address leaps_address(const Leaps *leaps, Point point);

/* The colour of the addresses that the pieces can reach. */
TileColour leaps_colour(const Leaps *leaps, const WalkRules *rules);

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

/* A side on which p lies, that is, one whose u.p is the norm of p. */
static inline int rings_side(Rings rings, Point p)
{
    return rings == RINGS_DIAMOND ? (p.x < 0) + 2 * (p.y < 0) : (p.x < p.y) + 2 * (p.x < -p.y);
}

extern const Point ring_normals[][SIDE_COUNT];

#endif
