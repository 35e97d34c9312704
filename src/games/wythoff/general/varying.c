/* Games whose rule reads the heaps, so that each position has moves of its own.
 *
 * An outcome needs only the moves to P-positions, and a table of sums says in one step how many of
 * those a box of amounts leads to. Most positions need no search at all, since they can move to the
 * same P-position as a neighbour. */
#include <stdlib.h>
#include <string.h>

#include "games/wythoff/general/general.h"
#include "games/wythoff/general/move_search.h"

typedef struct {
    int32_t x, y;
} Target;

typedef struct {
    MoveSearch search;
    const WythoffSquare *square;
    int64_t x, y;
    /* At [a * (size + 1) + b], the number of P-positions with x < a and y < b. */
    uint32_t *sums;
    RowList rows;    /* of the P-positions, by x and then y */
    int64_t options; /* the P-positions found within one move */
    Target target;   /* one of them; x is -1 for none */
} OptionSearch;

static int64_t count_targets(const MoveSearch *search, MoveBox box)
{
    const OptionSearch *from = (const OptionSearch *)search;
    int64_t stride = from->square->size + 1;
    const uint32_t *corner = from->sums + (from->x + 1) * stride + from->y + 1;
    const uint32_t *near = corner - box.dx * stride, *far = corner - box.dx_end * stride;
    return near[-box.dy] - near[-box.dy_end] - far[-box.dy] + far[-box.dy_end];
}

static bool try_targets(MoveSearch *search, MoveBox box)
{
    const OptionSearch *from = (const OptionSearch *)search;
    int64_t size = from->square->size, low = from->y + 1 - box.dy_end, high = from->y + 1 - box.dy;
    for (int64_t dx = box.dx; dx < box.dx_end; dx++) {
        const uint32_t *before = from->sums + (from->x - dx) * (size + 1),
                       *sums = before + size + 1;
        const int32_t *rows = from->rows.rows + before[size];
        for (uint32_t i = sums[high] - before[high]; i-- > sums[low] - before[low];)
            if (!move_search_try(search, dx, from->y - rows[i]))
                return false;
    }
    return true;
}

static bool note_targets(MoveSearch *search, MoveBox box)
{
    OptionSearch *from = (OptionSearch *)search;
    from->options += count_targets(search, box);
    while (box.dx_end - box.dx > 1 || box.dy_end - box.dy > 1) {
        MoveBox near = box, far = box;
        if (box.dx_end - box.dx > 1)
            near.dx_end = far.dx = (box.dx + box.dx_end) / 2;
        else
            near.dy_end = far.dy = (box.dy + box.dy_end) / 2;
        box = count_targets(search, near) ? near : far;
    }
    from->target = (Target){(int32_t)(from->x - box.dx), (int32_t)(from->y - box.dy)};
    return from->options <= from->square->game->blocks;
}

static bool end_search(MoveSearch *search, MoveBox box)
{
    (void)search, (void)box;
    return false;
}

/* `hints` are P-positions, or none. */
static bool is_p_position(OptionSearch *from, const Target *hints, size_t hint_count)
{
    const WythoffGame *game = from->square->game;
    Referee *referee = from->search.referee;
    from->options = 0;
    from->target.x = -1;
    if (referee_enter(referee, from->x, from->y))
        return !game->misere;
    for (size_t i = 0; i < hint_count && !game->blocks; i++)
        if (hints[i].x >= 0 &&
            referee_allows(referee, from->x - hints[i].x, from->y - hints[i].y)) {
            from->target = hints[i];
            return false;
        }
    if (!move_search_all(&from->search, from->x, from->y))
        return false;
    return !game->misere ||
           !move_search_all(&(MoveSearch){referee, .visit = end_search}, from->x, from->y);
}

/* `targets` holds that of each row of the column before, and is left with this column's. */
static bool solve_column(OptionSearch *from, Target *targets, Budget *budget)
{
    int64_t size = from->square->size;
    uint32_t *before = from->sums + from->x * (size + 1), *sums = before + size + 1;
    Target below = {-1, 0}, diagonal = {-1, 0};
    for (int64_t y = 0; y < size; y++) {
        from->y = y;
        sums[y + 1] = before[y + 1] + (uint32_t)(from->rows.count - before[size]);
        bool is_p = is_p_position(from, (Target[]){below, targets[y], diagonal}, 3);
        if (from->search.referee->failed || !stop_poll(from->square->stop, budget->error) ||
            (is_p && !row_list_add(&from->rows, y, budget)))
            return false;
        sums[y + 1] += is_p;
        diagonal = targets[y];
        below = targets[y] = is_p ? (Target){(int32_t)from->x, (int32_t)y} : from->target;
    }
    return true;
}

bool varying_moves_solve(const WythoffSquare *square, WythoffVisitor *visitor, int64_t *count,
                         Error *error)
{
    Budget budget = wythoff_budget(square, error);
    Referee referee = referee_of(square->game, expression_evaluate, error);
    OptionSearch from = {{&referee, count_targets, try_targets, note_targets}, .square = square};
    size_t size = (size_t)square->size;
    from.sums = budget_alloc(&budget, (size_t)(square->height + 1) * (size + 1), sizeof *from.sums);
    Target *targets = budget_alloc(&budget, size, sizeof *targets);
    bool ok = from.sums && targets;
    for (size_t y = 0; ok && y < size; y++)
        targets[y].x = -1;
    for (*count = 0; ok && from.x < square->height; from.x++) {
        ok = solve_column(&from, targets, &budget) &&
             wythoff_show_column(visitor, from.x, &from.rows, (size_t)*count, error);
        *count = (int64_t)from.rows.count;
    }
    free(from.sums);
    free(targets);
    free(from.rows.rows);
    return ok;
}

typedef struct {
    MoveSearch search;
    int64_t size;
    const GrundyValue *here;
    bool *reached, has_move;
} ValueSearch;

static bool note_values(MoveSearch *search, MoveBox box)
{
    ValueSearch *from = (ValueSearch *)search;
    from->has_move = true;
    for (int64_t dx = box.dx; dx < box.dx_end; dx++)
        for (int64_t dy = box.dy; dy < box.dy_end; dy++)
            from->reached[from->here[-dx * from->size - dy]] = true;
    return true;
}

bool varying_moves_grundy(const WythoffSquare *square, GrundyValue *values, Error *error)
{
    Budget budget = wythoff_budget(square, error);
    Referee referee = referee_of(square->game, expression_evaluate, error);
    ValueSearch from = {{&referee, .visit = note_values}, .size = square->size};
    from.reached = budget_alloc(&budget, (size_t)(square->height + square->size + 1), 1);
    bool ok = from.reached;
    GrundyValue largest = 1;
    for (int64_t cell = 0; ok && cell < square->height * square->size; cell++) {
        int64_t x = cell / square->size, y = cell % square->size;
        from.here = &values[cell];
        from.has_move = false;
        memset(from.reached, 0, largest + 1);
        if (!referee_enter(&referee, x, y))
            move_search_all(&from.search, x, y);
        GrundyValue value = !from.has_move && square->game->misere;
        while (from.reached[value])
            value++;
        values[cell] = value;
        largest = value > largest ? value : largest;
        ok = !referee.failed && stop_poll(square->stop, error);
    }
    free(from.reached);
    return ok;
}
