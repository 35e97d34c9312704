/* The numbered boards. Each has square 1 at (0,0), and numbers ring after ring outwards. */
#ifndef GAMECENSUS_GAMES_WALK_BOARD_H
#define GAMECENSUS_GAMES_WALK_BOARD_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef enum {
    BOARD_SPIRAL,
    BOARD_DIAGONAL,
    BOARD_ZIGZAG,
    BOARD_SHELL,
    BOARD_HALF,
    BOARD_DIAMOND,
    BOARD_COUNT,
} WalkBoard;

typedef struct {
    int64_t x, y;
} Point;

/* No piece stands further than BOARD_REACH from an axis, so none looks further than
 * r = BOARD_REACH + BOARD_MAX_LEAP. No label there, nor any step of its formula, passes the
 * diamond's 2k(k+1) + 1 at k = 2r, which is 8.2e18 and fits an int64_t. */
enum { BOARD_REACH = 1000000000, BOARD_MAX_LEAP = 10000000 };

/* The labels up to this one are within reach on every board. */
#define BOARD_MAX_START INT64_C(100000000000000000)

static inline bool board_within_reach(Point p)
{
    return p.x >= -BOARD_REACH && p.x <= BOARD_REACH && p.y >= -BOARD_REACH && p.y <= BOARD_REACH;
}

static inline bool board_holds(WalkBoard board, Point p)
{
    if (board == BOARD_SPIRAL || board == BOARD_DIAMOND)
        return true;
    return (board == BOARD_HALF ? p.y : p.x | p.y) >= 0;
}

static inline int64_t point_max_norm(Point p)
{
    return llabs(p.x) > llabs(p.y) ? llabs(p.x) : llabs(p.y);
}

/* Counted from the corner (k, k), which has the label 2k(2k-1) + 1, or from (-k, -k), which has
 * 2k(2k+1) + 1. Along the two sides that meet there, y - x changes by 1 a square. */
static inline int64_t spiral_label(Point p)
{
    int64_t k = point_max_norm(p), turn = p.y - p.x - 2 * k;
    return 4 * k * k + (p.x + p.y > 0 ? turn : -turn) + 1;
}

/* The label of a point that the board holds. */
static inline int64_t board_label(WalkBoard board, Point p)
{
    int64_t sum = p.x + p.y, k;
    switch (board) {
    case BOARD_SPIRAL:
        return spiral_label(p);
    case BOARD_DIAGONAL:
        return (sum * (sum + 1) >> 1) + p.y + 1;
    case BOARD_ZIGZAG:
        return (sum * (sum + 1) >> 1) + (sum & 1 ? p.x : p.y) + 1;
    case BOARD_SHELL: /* counted from the corner (k, k), along which y - x grows by 1 a square */
        k = p.x > p.y ? p.x : p.y;
        return k * (k + 1) + p.y - p.x + 1;
    case BOARD_HALF: /* counted from (0, k), which is |x| + k - y squares away along the ring */
        k = point_max_norm(p);
        return k * (2 * k + 1) + (p.x > 0 ? p.y - k : k - p.y) - p.x + 1;
    default: /* the diamond, counted from (0, k), which is k - y squares away */
        k = llabs(p.x) + llabs(p.y);
        return 2 * k * k + (p.x > 0 ? p.y - k : k - p.y) + 1;
    }
}

/* The point with a label from 1 to BOARD_MAX_START. */
Point board_point(WalkBoard board, int64_t label);

#endif
