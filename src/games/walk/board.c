#include "games/walk/board.h"

/* The number of squares on the rings before ring k. */
static int64_t squares_inside(WalkBoard board, int64_t k)
{
    if (k == 0)
        return 0;
    switch (board) {
    case BOARD_SPIRAL:
        return (2 * k - 1) * (2 * k - 1);
    case BOARD_SHELL:
        return k * k;
    case BOARD_HALF:
        return k * (2 * k - 1);
    case BOARD_DIAMOND:
        return 2 * k * (k - 1) + 1;
    default:
        return k * (k + 1) / 2;
    }
}

static int64_t ring_of(WalkBoard board, int64_t label)
{
    int64_t low = 0, high = BOARD_REACH;
    while (low < high) {
        int64_t middle = (low + high + 1) / 2;
        if (squares_inside(board, middle) < label)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* The point that lies i squares anticlockwise from (k, 0) on the square ring k, for -k < i <= 7k.
 */
static Point round_square(int64_t k, int64_t i)
{
    if (i <= k)
        return (Point){k, i};
    if (i <= 3 * k)
        return (Point){2 * k - i, k};
    if (i <= 5 * k)
        return (Point){-k, 4 * k - i};
    return (Point){i - 6 * k, -k};
}

/* The point that lies i squares anticlockwise from (0, -k) on the diamond k, for 0 < i <= 4k. */
static Point round_diamond(int64_t k, int64_t i)
{
    if (i < 2 * k)
        return (Point){k - llabs(i - k), i - k};
    return (Point){llabs(3 * k - i) - k, 3 * k - i};
}

Point board_point(WalkBoard board, int64_t label)
{
    int64_t k = ring_of(board, label), i = label - 1 - squares_inside(board, k);
    if (k == 0)
        return (Point){0, 0};
    switch (board) {
    case BOARD_SPIRAL:
        return round_square(k, i + 1 - k);
    case BOARD_DIAGONAL:
        return (Point){k - i, i};
    case BOARD_ZIGZAG:
        return k % 2 ? (Point){i, k - i} : (Point){k - i, i};
    case BOARD_DIAMOND:
        return round_diamond(k, i + 1);
    default:
        return round_square(k, i);
    }
}
