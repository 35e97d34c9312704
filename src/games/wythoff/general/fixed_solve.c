/* The P-positions of a game that has one set of moves for the whole board.
 *
 * The rule is evaluated once, into a set of amounts dy for each dx. The rows that column x - dx
 * attacks in column x are the sums of its P-positions' rows and those amounts. So one of the two
 * sets is shifted by each member of the other, whichever way is less work. A shifted run costs two
 * steps however long it is, and a set of many runs is shifted 64 rows at a time. */
#include <stdlib.h>
#include <string.h>

#include "games/wythoff/general/general.h"
#include "games/wythoff/general/row_set.h"

typedef struct {
    const WythoffSquare *square;
    Budget budget;
    Referee referee;
    RowSet *moves, *positions; /* for each dx, and for each x */
    RowList used_dx;           /* those that have a move */
    int64_t least_dy;          /* of the moves so far: the rows below it have none */
    /* The attacks on the current column. A row has as many by runs as the sum of `steps` up to it,
     * and one more if its bit is set. Bits cannot count, so a game with blocks has only runs. */
    int64_t *steps;
    uint64_t *bits;
    RowList found; /* the column's P-positions */
} Marking;

static inline void mark_shifted(Marking *marking, const RowSet *set, int64_t shift)
{
    int64_t size = marking->square->size;
    if (!set->words) {
        const int32_t *edge = set->edges.rows;
        for (int64_t i = 0; i < set->pieces && edge[0] + shift < size; i++, edge += 2) {
            marking->steps[edge[0] + shift]++;
            marking->steps[edge[1] + shift < size ? edge[1] + shift : size]--;
        }
        return;
    }
    const uint64_t *restrict words = set->words;
    uint64_t *restrict bits = marking->bits + (shift >> 6);
    int64_t room = size / 64 + 1 - (shift >> 6), count = set->pieces < room ? set->pieces : room;
    int up = shift & 63;
    bits[0] |= words[0] << up;
    for (int64_t i = 1; i < count; i++)
        bits[i] |= words[i] << up | words[i - 1] >> 1 >> (63 - up);
    bits[count] |= words[count - 1] >> 1 >> (63 - up);
}

static void mark_sums(Marking *marking, const RowSet *one, const RowSet *other)
{
    bool swap = one->count * other->pieces > other->count * one->pieces;
    const RowSet *shifts = swap ? other : one, *shifted = swap ? one : other;
    for (int64_t i = 0; i < shifts->pieces; i++) {
        if (shifts->words)
            for (uint64_t bits = shifts->words[i]; bits; bits &= bits - 1)
                mark_shifted(marking, shifted, 64 * i + __builtin_ctzll(bits));
        else
            for (int64_t y = shifts->edges.rows[2 * i]; y < shifts->edges.rows[2 * i + 1]; y++)
                mark_shifted(marking, shifted, y);
    }
}

static bool pack(Marking *marking, RowSet *set)
{
    return marking->square->game->blocks || row_set_pack(set, &marking->budget);
}

static bool learn_moves(Marking *marking, int64_t dx)
{
    RowSet *moves = &marking->moves[dx];
    if (!row_set_of_moves(moves, &marking->referee, marking->square, dx, &marking->budget))
        return false;
    if (!moves->count)
        return true;
    if (moves->edges.rows[0] < marking->least_dy)
        marking->least_dy = moves->edges.rows[0];
    return pack(marking, moves) && (!dx || row_list_add(&marking->used_dx, dx, &marking->budget));
}

static bool mark_column(Marking *marking, int64_t x)
{
    const WythoffSquare *square = marking->square;
    memset(marking->steps, 0, (size_t)(square->size + 1) * sizeof *marking->steps);
    memset(marking->bits, 0, (size_t)(square->size / 64 + 2) * sizeof *marking->bits);
    for (size_t i = 0; i < marking->used_dx.count; i++) {
        int64_t dx = marking->used_dx.rows[i];
        if (!stop_poll(square->stop, marking->budget.error))
            return false;
        mark_sums(marking, &marking->positions[x - dx], &marking->moves[dx]);
    }
    return true;
}

static bool take_column(Marking *marking, int64_t x)
{
    const WythoffSquare *square = marking->square;
    const WythoffGame *game = square->game;
    marking->found.count = 0;
    for (int64_t y = 0, attacks = 0; y < square->size; y++) {
        attacks += marking->steps[y];
        bool is_p = attacks <= game->blocks && !(marking->bits[y >> 6] >> (y & 63) & 1);
        if ((game->terminal && referee_enter(&marking->referee, x, y)) || y < marking->least_dy)
            is_p = !game->misere;
        if ((is_p || y % 4096 == 0) && !stop_poll(square->stop, marking->budget.error))
            return false;
        if (!is_p)
            continue;
        if (!row_list_add(&marking->found, y, &marking->budget) ||
            !row_set_add(&marking->positions[x], y, y + 1, &marking->budget))
            return false;
        mark_shifted(marking, &marking->moves[0], y);
    }
    return !marking->referee.failed && pack(marking, &marking->positions[x]);
}

bool fixed_moves_solve(const WythoffSquare *square, WythoffVisitor *visitor, int64_t *count,
                       Error *error)
{
    Marking marking = {square, wythoff_budget(square, error),
                       referee_of(square->game, expression_evaluate, error),
                       .least_dy = square->size};
    size_t size = (size_t)square->size, height = (size_t)square->height;
    marking.moves = budget_alloc(&marking.budget, 2 * height, sizeof(RowSet));
    marking.positions = marking.moves ? marking.moves + height : NULL;
    marking.steps = budget_alloc(&marking.budget, size + 1, sizeof *marking.steps);
    marking.bits = budget_alloc(&marking.budget, size / 64 + 2, sizeof *marking.bits);
    bool ok = marking.moves && marking.steps && marking.bits;
    *count = 0;
    for (int64_t x = 0; ok && x < square->height; x++) {
        ok = learn_moves(&marking, x) && mark_column(&marking, x) && take_column(&marking, x) &&
             wythoff_show_column(visitor, x, &marking.found, 0, error);
        *count += (int64_t)marking.found.count;
    }
    for (size_t i = 0; marking.moves && i < 2 * height; i++)
        row_set_free(&marking.moves[i]);
    free(marking.moves);
    free(marking.used_dx.rows);
    free(marking.steps);
    free(marking.bits);
    free(marking.found.rows);
    return ok;
}
