/* Long walks of one piece with short leaps, played in a window of 64 x 64 squares.
 *
 * These walks are chaotic, so trying leap after leap mispredicts a branch on most moves. But away
 * from the corners of the rings, labels grow first outwards and then along a side, so the order of
 * the leaps is the same on every square. A table for each row around the piece turns its closed
 * bits into the set of open leaps, in that order, and the move is the lowest bit of their union. No
 * label is worked out, and no tile looked up, until the piece nears the window's edge. */
#include "games/walk/fast.h"

enum {
    SIDE = TILE_SIDE,
    MAX_REACH = 3, /* the 7 x 7 squares around a piece give no more than 48 leaps */
    MAX_SPAN = 2 * MAX_REACH + 1,
    ROOM_BEHIND = 14, /* a new window lies mostly ahead of the piece */
};

/* A square of the window is numbered order * SIDE^2 + row * SIDE + column, where `order` is a
 * linear function that grows as labels do. So a leap adds a constant, and the highest number that
 * the piece meets is that of its largest label. */
typedef struct {
    uint64_t open_leaps[MAX_SPAN][1 << MAX_SPAN];
    int64_t number_steps[64], row_steps[64]; /* by a leap's place in the order */
    Point gradient;                          /* of `order`; (0, 0) until the table is made */
} SideTable;

struct WindowTables {
    int reach;
    Point heading; /* the way that the piece crossed its last window */
    SideTable sides[SIDE_COUNT];
};

typedef struct {
    PiecePlace corner; /* the square in row 0 and column 0 */
    uint64_t closed[SIDE];
} Window;

bool windows_suit(const FastWalk *walk)
{
    const WalkRules *rules = walk->rules;
    /* On the zigzag board, labels run the other way on every second ring. */
    return rules->piece_count == 1 && rules->visits == 1 && rules->choose == CHOOSE_LABEL &&
           !rules->prefer && !rules->allow && !walk->means->observe &&
           rules->board != BOARD_ZIGZAG && leaper_reach(&rules->leaper) <= MAX_REACH;
}

static PiecePlace place_beside(const FastWalk *walk, PiecePlace from, int64_t columns, int64_t rows)
{
    int64_t spacing = walk->leaps.spacing;
    return (PiecePlace){{from.point.x + columns * spacing, from.point.y + rows * spacing},
                        from.address + ((Address)rows << 32) + (Address)columns};
}

/* The side of the rings on which the window and a rim around it lie, or -1. */
static int side_of_window(const FastWalk *walk, PiecePlace corner)
{
    WalkBoard board = walk->rules->board;
    int side = -1;
    for (int i = 0; i < 4; i++) {
        Point point = place_beside(walk, corner, i & 1 ? SIDE : -1, i & 2 ? SIDE : -1).point;
        int found = rings_side(rings_preferred(board, CHOOSE_LABEL), point);
        if (!board_within_reach(point) || !board_holds(board, point) || (i > 0 && found != side))
            return -1;
        side = found;
    }
    return side;
}

static int64_t number_of(const SideTable *table, int64_t column, int64_t row)
{
    return ((table->gradient.x * column + table->gradient.y * row) * SIDE + row) * SIDE + column;
}

/* `inside` is a point well within the side. */
static void make_table(const FastWalk *walk, int side, Point inside, SideTable *table)
{
    WalkBoard board = walk->rules->board;
    Point normal = ring_normals[rings_preferred(board, CHOOSE_LABEL)][side];
    Point along = {-normal.y, normal.x}, next = {inside.x + along.x, inside.y + along.y};
    int64_t sign = board_label(board, next) > board_label(board, inside) ? 1 : -1;
    table->gradient =
        (Point){4 * SIDE * normal.x + sign * along.x, 4 * SIDE * normal.y + sign * along.y};
    const Leaps *leaps = &walk->leaps;
    int reach = walk->windows->reach;
    for (int i = 0; i < leaps->count; i++) {
        Point step = leaps->lists[i].step;
        int rank = 0;
        for (const Leap *other = leaps->lists; other < leaps->lists + leaps->count; other++)
            rank +=
                number_of(table, other->step.x, other->step.y) < number_of(table, step.x, step.y);
        int64_t columns = step.x / leaps->spacing, rows = step.y / leaps->spacing;
        table->number_steps[rank] = number_of(table, columns, rows);
        table->row_steps[rank] = rows;
        for (int bits = 0; bits < 1 << (2 * reach + 1); bits++)
            table->open_leaps[reach + rows][bits] |= (uint64_t)(~bits >> (reach + columns) & 1)
                                                     << rank;
    }
}

/* A window overlaps two tiles side by side in each of two bands of its rows. */
typedef struct {
    Address left, right; /* squares of the two tiles */
    size_t first_row, tile_row, row_count;
    unsigned shift; /* the column of the left tile that is column 0 of the window; never 0 */
} WindowBand;

static WindowBand band_of(const Window *window, int band)
{
    Address corner = window->corner.address, left = corner + ((Address)band * SIDE << 32);
    size_t split = SIDE - tile_row(corner);
    return (WindowBand){left,
                        left + SIDE,
                        band ? split : 0,
                        band ? 0 : tile_row(corner),
                        band ? SIDE - split : split,
                        corner % SIDE};
}

static void read_window(const Tiles *tiles, Window *window)
{
    for (int i = 0; i < 2; i++) {
        WindowBand band = band_of(window, i);
        const uint64_t *left = tiles_plane(tiles, band.left) + band.tile_row;
        const uint64_t *right = tiles_plane(tiles, band.right) + band.tile_row;
        uint64_t *restrict rows = window->closed + band.first_row;
        for (size_t row = 0; row < band.row_count; row++)
            rows[row] = left[row] >> band.shift | right[row] << (SIDE - band.shift);
    }
}

SPECIALISED uint64_t part_in_tile(uint64_t row, unsigned shift, bool right)
{
    return right ? row >> (SIDE - shift) : row << shift;
}

SPECIALISED bool write_tile(Tiles *tiles, const Window *window, WindowBand band, bool right)
{
    const uint64_t *restrict rows = window->closed + band.first_row;
    Address key = tile_key(right ? band.right : band.left);
    const TileSlot *slot = tiles_find(tiles, key);
    uint64_t *words = slot->words;
    if (!slot->key) {
        if (tiles_plane(tiles, key) == tiles->finished_plane)
            return true;
        uint64_t any = 0;
        for (size_t row = 0; row < band.row_count; row++)
            any |= rows[row];
        if (!part_in_tile(any, band.shift, right))
            return true;
        words = tiles_add(tiles, key);
        if (!words)
            return false;
    }
    for (size_t row = 0; row < band.row_count; row++)
        words[band.tile_row + row] |= part_in_tile(rows[row], band.shift, right);
    return true;
}

static bool write_window(Tiles *tiles, const Window *window)
{
    for (int i = 0; i < 2; i++) {
        WindowBand band = band_of(window, i);
        if (!write_tile(tiles, window, band, false) || !write_tile(tiles, window, band, true))
            return false;
    }
    return true;
}

typedef struct {
    int64_t moves;
    int64_t last, highest; /* numbers of squares */
} Crossing;

/* Moves until the piece cannot, or cannot see all its leaps, or has made `most` moves. The loop
 * follows the lower left corner of the squares that the piece sees. */
SPECIALISED Crossing cross(Window *window, const SideTable *table, int reach, int64_t start,
                           int64_t most)
{
    const int span = 2 * reach + 1;
    const int64_t to_corner = reach * SIDE + reach;
    int64_t number = start - to_corner, highest = number, left = most;
    uint64_t row = (uint64_t)number / SIDE % SIDE;
    do {
        uint64_t *rows = window->closed + row, column = (uint64_t)number % SIDE, open = 0;
#pragma GCC unroll 7
        for (int i = 0; i < span; i++)
            open |= table->open_leaps[i][rows[i] >> column & ((1 << span) - 1)];
        rows[reach] |= UINT64_C(1) << reach << column;
        if (!open)
            break;
        uint64_t rank = (unsigned)__builtin_ctzll(open);
        row += (uint64_t)table->row_steps[rank];
        number += table->number_steps[rank];
        highest = number > highest ? number : highest;
    } while (--left && row <= (uint64_t)(SIDE - span) &&
             (uint64_t)number % SIDE <= (uint64_t)(SIDE - span));
    uint64_t last = (uint64_t)(number + to_corner);
    window->closed[last / SIDE % SIDE] |= UINT64_C(1) << last % SIDE;
    return (Crossing){most - left, number + to_corner, highest + to_corner};
}

static PiecePlace place_numbered(const FastWalk *walk, const Window *window, int64_t number)
{
    return place_beside(walk, window->corner, number & (SIDE - 1), number >> 6 & (SIDE - 1));
}

/* The row or column of a new window in which to put a piece that last went so far that way. */
static int64_t entry_line(int64_t heading)
{
    return heading > SIDE / 4 ? ROOM_BEHIND : heading < -SIDE / 4 ? SIDE - ROOM_BEHIND : SIDE / 2;
}

static void record_crossing(FastWalk *walk, const Window *window, Crossing crossing)
{
    WalkBoard board = walk->rules->board;
    WalkResult *result = walk->result;
    walk->places[0] = place_numbered(walk, window, crossing.last);
    result->pieces[0].terms = result->merged.terms += crossing.moves;
    result->pieces[0].last = result->merged.last = board_label(board, walk->places[0].point);
    int64_t largest = board_label(board, place_numbered(walk, window, crossing.highest).point);
    result->largest = largest > result->largest ? largest : result->largest;
}

bool windows_play(FastWalk *walk, int64_t last_term)
{
    if (!walk->windows) {
        walk->windows = calloc(1, sizeof *walk->windows);
        if (!walk->windows)
            return false;
        walk->windows->reach = leaper_reach(&walk->rules->leaper) < MAX_REACH ? 2 : MAX_REACH;
    }
    WindowTables *tables = walk->windows;
    for (int64_t most; (most = last_term - walk->result->merged.terms) > 0;) {
        int64_t column = entry_line(tables->heading.x), row = entry_line(tables->heading.y);
        column += walk->places[0].address % SIDE == (Address)column; /* see WindowBand.shift */
        Window window;
        window.corner = place_beside(walk, walk->places[0], -column, -row);
        int side = side_of_window(walk, window.corner);
        if (side < 0)
            break;
        SideTable *table = &tables->sides[side];
        if (!table->gradient.x)
            make_table(walk, side, walk->places[0].point, table);
        read_window(&walk->tiles, &window);
        int64_t start = number_of(table, column, row);
        Crossing crossing = tables->reach == 2 ? cross(&window, table, 2, start, most)
                                               : cross(&window, table, MAX_REACH, start, most);
        if (!crossing.moves)
            break;
        if (!write_window(&walk->tiles, &window))
            return false;
        record_crossing(walk, &window, crossing);
        tables->heading =
            (Point){(crossing.last & (SIDE - 1)) - column, (crossing.last >> 6 & (SIDE - 1)) - row};
    }
    return true;
}
