#include "games/wythoff/fast/attacks.h"

#include <stdlib.h>

/* The search through one lane of the current column. */
struct Lane {
    int64_t index, base; /* base is the row of place 0 */
    int64_t length;      /* its places within the square */
    const uint64_t *rook;
    uint64_t *taken;
    const Fan *fan;
    size_t passed;
    Opening opening; /* the next places that no earlier column attacks */
    int64_t first_row;
    int64_t cut; /* the rows from here up are attacked from within the column */
};

typedef struct {
    int64_t x, x_class;
    bool list;
} CurrentColumn;

static Sets rook_shape(const Grid *grid)
{
    return sets_shape(grid->x_classes * grid->lanes, grid->lane_length);
}

static Sets taken_shape(const Grid *grid)
{
    return sets_shape(((grid->height - 1) / grid->unit + 1) * grid->lanes, grid->lane_length);
}

/* Otherwise (period, period) is a move, and no two P-positions share a trail. */
static bool trails_repeat(const Grid *grid)
{
    const WythoffGame *game = &grid->game;
    return game->restricted && (game->x_moves.residues[0] || game->y_moves.residues[0]) &&
           grid->period < grid->size;
}

/* A free diagonal attacks all lanes alike. */
static int64_t fan_count(const Grid *grid)
{
    return grid->game.restricted ? grid->x_classes * grid->lanes : 1;
}

static size_t sorter_words(const Grid *grid)
{
    return grid->lanes > 1 ? (size_t)grid->size / 64 + 1 : 1;
}

uint64_t attacks_bytes(const Grid *grid, bool grundy)
{
    Sets rook = rook_shape(grid), trails = grid_trails_shape(grid), taken = taken_shape(grid);
    uint64_t diagonals = grid->banded ? sets_bytes(&trails) : fan_count(grid) * sizeof(Fan);
    return sets_bytes(&rook) + diagonals + (trails_repeat(grid) ? sets_bytes(&trails) : 0) +
           (grundy ? sets_bytes(&taken) : 0) + sorter_words(grid) * sizeof(uint64_t) +
           grid->lanes * (sizeof(Lane) + sizeof(Lane *));
}

bool attacks_init(Attacks *attacks, const Grid *grid, bool grundy, Budget allowed)
{
    *attacks = (Attacks){.grid = *grid,
                         .budget = allowed,
                         .rook = rook_shape(grid),
                         .trails = grid_trails_shape(grid),
                         .taken = taken_shape(grid)};
    Budget *budget = &attacks->budget;
    attacks->lanes = budget_alloc(budget, (size_t)grid->lanes, sizeof(Lane));
    attacks->order = budget_alloc(budget, (size_t)grid->lanes, sizeof(Lane *));
    attacks->sorter = budget_alloc(budget, sorter_words(grid), sizeof *attacks->sorter);
    if (!attacks->lanes || !attacks->order || !attacks->sorter)
        return false;
    int64_t modulus = grid->game.y_moves.modulus;
    for (int64_t i = 0; i < grid->lanes; i++) {
        int64_t base = i * grid->unit;
        attacks->lanes[i] =
            (Lane){.index = i, .base = base, .length = (grid->size - base + modulus - 1) / modulus};
    }
    return sets_alloc(&attacks->rook, budget) &&
           (!trails_repeat(grid) || sets_alloc(&attacks->trails, budget)) &&
           (!grundy || sets_alloc(&attacks->taken, budget)) &&
           (grid->banded ? bands_init(&attacks->bands, grid, budget)
                         : wedges_init(&attacks->wedges, fan_count(grid), budget));
}

void attacks_free(Attacks *attacks)
{
    free(attacks->rook.words);
    free(attacks->trails.words);
    free(attacks->taken.words);
    bands_free(&attacks->bands);
    wedges_free(&attacks->wedges);
    free(attacks->lanes);
    free(attacks->order);
    free(attacks->sorter);
    free(attacks->found.rows);
}

void attacks_clear(Attacks *attacks)
{
    sets_clear(&attacks->rook);
    sets_clear(&attacks->trails);
    bands_clear(&attacks->bands);
    wedges_clear(&attacks->wedges);
}

/* Finds the lane's next opening from place `from` on. False if none begins before `end`; the
 * opening may reach past it. */
static inline bool lane_seek(const Attacks *attacks, Lane *lane, int64_t from, int64_t end)
{
    while (from < end) {
        if (lane->taken)
            from = set_next_absent(&attacks->taken, lane->taken, from);
        from = set_next_absent(&attacks->rook, lane->rook, from);
        if (from >= end)
            break;
        Opening opening =
            lane->fan ? fan_opening(lane->fan, &attacks->grid, lane->base, from, &lane->passed)
                      : bands_opening(&attacks->bands, lane->index, from);
        if (opening.first >= end)
            break;
        int64_t word = opening.first >> 6;
        opening.bits &= ~(lane->rook[word] | (lane->taken ? lane->taken[word] : 0));
        if (opening.bits) {
            opening.first = 64 * word + __builtin_ctzll(opening.bits);
            lane->opening = opening;
            return opening.first < end;
        }
        from = opening.end;
    }
    return false;
}

static int64_t least_amount(const MoveSet *set)
{
    if (set->residues[0])
        return set->residues[0];
    return set->count > 1 ? set->residues[1] : set->modulus;
}

/* How many of a column's rows, from 0 up, have no move. A restricted diagonal move needs what both
 * rook moves need, and a free one can always take 1 and 1. */
static int64_t rows_without_move(const WythoffGame *game, int64_t x)
{
    if (x >= least_amount(&game->x_moves))
        return 0;
    return x == 0 || game->restricted ? least_amount(&game->y_moves) : 1;
}

/* The number of a lane's places below a row. */
static int64_t places_below(const Grid *grid, const Lane *lane, int64_t row)
{
    int64_t modulus = grid->game.y_moves.modulus;
    return (row - lane->base + modulus - 1) / modulus;
}

/* Finds each lane's first opening, and puts the lanes that have one in `order`, lowest first.
 * Returns their number. */
static int64_t open_lanes(Attacks *attacks, const CurrentColumn *column)
{
    const Grid *grid = &attacks->grid;
    int64_t stuck = grid->game.misere ? rows_without_move(&grid->game, column->x) : 0, count = 0;
    for (Lane *lane = attacks->lanes; lane < attacks->lanes + grid->lanes; lane++) {
        int64_t set = column->x_class * grid->lanes + lane->index;
        lane->rook = sets_at(&attacks->rook, set);
        lane->cut = grid->size;
        if (attacks->taken.words)
            lane->taken =
                sets_at(&attacks->taken, column->x / grid->unit * grid->lanes + lane->index);
        if (!grid->banded) {
            Fan *fan = &attacks->wedges.fans[grid->game.restricted ? set : 0];
            wedges_advance(&attacks->wedges, fan, grid, column->x);
            lane->fan = fan;
            lane->passed = 0;
        }
        if (!lane_seek(attacks, lane, stuck ? places_below(grid, lane, stuck) : 0, lane->length))
            continue;
        lane->first_row = lane->base + lane->opening.first * grid->game.y_moves.modulus;
        int64_t place = count++;
        for (; place > 0 && attacks->order[place - 1]->first_row > lane->first_row; place--)
            attacks->order[place] = attacks->order[place - 1];
        attacks->order[place] = lane;
    }
    return count;
}

/* The class, or lane, that a move set's i-th remainder leads to. */
static inline int64_t class_after(const Grid *grid, int64_t from, const MoveSet *moves, int i,
                                  int64_t classes)
{
    int64_t to = from + (grid->unit > 1 ? moves->residues[i] / grid->unit : moves->residues[i]);
    return to < classes ? to : to - classes;
}

/* Applies the rook's moves within the column. A lane's lowest P-position attacks all that its
 * higher ones do, and whether it is one depends only on lanes that open lower. */
static void cut_lanes(Attacks *attacks, int64_t open_count)
{
    const Grid *grid = &attacks->grid;
    const MoveSet *moves = &grid->game.y_moves;
    for (int64_t i = 0; i < open_count; i++) {
        const Lane *lane = attacks->order[i];
        for (int j = 0; lane->first_row < lane->cut && j < moves->count; j++) {
            Lane *attacked = &attacks->lanes[class_after(grid, lane->index, moves, j, grid->lanes)];
            attacked->cut = grid_min(attacked->cut, lane->first_row + 1);
        }
    }
}

static bool add_attacker(Attacks *attacks, const CurrentColumn *column, const Lane *lane, int64_t y)
{
    const Grid *grid = &attacks->grid;
    const WythoffGame *game = &grid->game;
    Wedges *wedges = &attacks->wedges;
    if (grid->banded)
        return bands_add(&attacks->bands, y, &attacks->budget);
    if (!game->restricted)
        return wedges_add(wedges, wedges->fans, grid, column->x, y, &attacks->budget);
    for (int i = 0; i < game->x_moves.count; i++) {
        int64_t x_class = class_after(grid, column->x_class, &game->x_moves, i, grid->x_classes);
        for (int j = 0; j < game->y_moves.count; j++) {
            int64_t to = class_after(grid, lane->index, &game->y_moves, j, grid->lanes);
            Fan *fan = &wedges->fans[x_class * grid->lanes + to];
            if (!wedges_add(wedges, fan, grid, column->x, y, &attacks->budget))
                return false;
        }
    }
    return true;
}

/* Records the P-positions in one word of a lane. Only the first on a trail needs to attack
 * diagonally, since it covers all that the later ones would. */
static inline bool take_word(Attacks *attacks, const CurrentColumn *column, const Lane *lane,
                             const TrailView *view, int64_t word, uint64_t bits)
{
    const Grid *grid = &attacks->grid;
    const MoveSet *moves = &grid->game.x_moves;
    for (int i = 0; i < moves->count; i++) {
        int64_t x_class = class_after(grid, column->x_class, moves, i, grid->x_classes);
        uint64_t *rook = sets_at(&attacks->rook, x_class * grid->lanes + lane->index);
        set_add_word(&attacks->rook, rook, word, bits);
    }
    if (lane->taken)
        set_add_word(&attacks->taken, lane->taken, word, bits);
    uint64_t attackers = bits;
    if (attacks->trails.words) {
        uint64_t *trails = sets_at(&attacks->trails, view->first_set + lane->index);
        attackers &= ~set_window(trails, 64 * word + view->shift);
        if (attackers)
            set_add_window(&attacks->trails, trails, 64 * word + view->shift, attackers);
    }
    int64_t modulus = grid->game.y_moves.modulus, base = lane->base + 64 * word * modulus;
    for (; attackers; attackers &= attackers - 1)
        if (!add_attacker(attacks, column, lane, base + __builtin_ctzll(attackers) * modulus))
            return false;
    attacks->count += bits & (bits - 1) ? __builtin_popcountll(bits) : 1;
    attacks->top_taken |= base + (63 - __builtin_clzll(bits)) * modulus + grid->unit >= grid->size;
    for (; column->list && bits; bits &= bits - 1)
        if (!row_list_add(&attacks->found, base + __builtin_ctzll(bits) * modulus,
                          &attacks->budget))
            return false;
    return true;
}

/* Records a lane's P-positions: its open places below the cut. */
static bool take_lane(Attacks *attacks, const CurrentColumn *column, Lane *lane)
{
    const Grid *grid = &attacks->grid;
    if (lane->first_row >= lane->cut)
        return true;
    int64_t end = lane->cut == lane->first_row + 1 ? lane->opening.first + 1
                                                   : places_below(grid, lane, lane->cut);
    TrailView view = attacks->trails.words ? grid_trail_view(grid, column->x) : (TrailView){0};
    do {
        int64_t word = lane->opening.first >> 6;
        uint64_t below_end = word < end >> 6 ? ~UINT64_C(0) : (UINT64_C(1) << (end & 63)) - 1;
        if (!take_word(attacks, column, lane, &view, word, lane->opening.bits & below_end))
            return false;
    } while (lane_seek(attacks, lane, lane->opening.end, end));
    return true;
}

/* The rows were found lane by lane. Many are sorted by way of their bits. */
static void sort_found(Attacks *attacks)
{
    enum { FEW = 32 };
    int32_t *rows = attacks->found.rows;
    size_t count = attacks->found.count;
    if (count <= FEW) {
        for (size_t i = 1; i < count; i++) {
            int32_t row = rows[i];
            size_t place = i;
            for (; place > 0 && rows[place - 1] > row; place--)
                rows[place] = rows[place - 1];
            rows[place] = row;
        }
        return;
    }
    for (size_t i = 0; i < count; i++)
        attacks->sorter[rows[i] >> 6] |= UINT64_C(1) << (rows[i] & 63);
    for (int32_t word = rows[0] >> 6, *next = rows; next < rows + count; word++)
        for (uint64_t *bits = &attacks->sorter[word]; *bits; *bits &= *bits - 1)
            *next++ = 64 * word + __builtin_ctzll(*bits);
}

bool attacks_solve_column(Attacks *attacks, int64_t x, bool list)
{
    const Grid *grid = &attacks->grid;
    CurrentColumn column = {x, grid->x_classes > 1 ? x / grid->unit % grid->x_classes : 0, list};
    attacks->count = 0;
    attacks->top_taken = false;
    attacks->found.count = 0;
    if (grid->banded)
        bands_advance(&attacks->bands, grid, x);
    int64_t open_count = open_lanes(attacks, &column);
    cut_lanes(attacks, open_count);
    for (int64_t i = 0; i < open_count; i++)
        if (!take_lane(attacks, &column, attacks->order[i]))
            return false;
    if (open_count > 1)
        sort_found(attacks);
    return true;
}
