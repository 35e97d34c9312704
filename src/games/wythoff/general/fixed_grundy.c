/* The Grundy values of a game that has one set of moves for the whole board.
 *
 * The amounts dy that go with one dx form runs. From one row to the next, the options that a run
 * gives slide up by one: one joins them and one leaves. So a count of the options of each value is
 * kept up in two steps a run, however many moves there are. */
#include <stdlib.h>
#include <string.h>

#include "games/wythoff/general/general.h"
#include "games/wythoff/general/row_set.h"

/* The moves that take dx from x and from `first` up to `end` from y. */
typedef struct {
    int32_t dx, first, end;
} MoveRun;

typedef struct {
    const WythoffSquare *square;
    Budget budget;
    Referee referee;
    MoveRun *runs; /* by `first` */
    size_t run_count, run_capacity;
    uint32_t *options; /* how many have each value */
} Sliding;

/* Merges the runs of one more dx into the others, from the top. */
static bool merge_runs(Sliding *sliding, int64_t dx, const RowSet *moves)
{
    size_t old = sliding->run_count, added = (size_t)moves->pieces;
    while (sliding->run_capacity < old + added) {
        MoveRun *grown =
            budget_grow(&sliding->budget, sliding->runs, &sliding->run_capacity, sizeof *grown);
        if (!grown)
            return false;
        sliding->runs = grown;
    }
    sliding->run_count += added;
    for (MoveRun *runs = sliding->runs; added;) {
        const int32_t *edge = &moves->edges.rows[2 * added - 2];
        MoveRun *place = &runs[old + added - 1];
        if (old && runs[old - 1].first > edge[0]) {
            *place = runs[--old];
        } else {
            *place = (MoveRun){(int32_t)dx, edge[0], edge[1]};
            added--;
        }
    }
    return true;
}

static bool learn_moves(Sliding *sliding, int64_t dx)
{
    RowSet moves = {0};
    bool ok = row_set_of_moves(&moves, &sliding->referee, sliding->square, dx, &sliding->budget) &&
              merge_runs(sliding, dx, &moves);
    sliding->budget.used -= moves.edges.capacity * sizeof *moves.edges.rows;
    row_set_free(&moves);
    return ok;
}

static bool solve_column(Sliding *sliding, int64_t x, GrundyValue *values)
{
    const WythoffSquare *square = sliding->square;
    int64_t size = square->size;
    uint32_t *options = sliding->options;
    memset(options, 0, (size_t)(square->height + size + 1) * sizeof *options);
    GrundyValue mex = 0; /* every smaller value is an option's */
    size_t begun = 0;    /* the runs that the heap y is large enough for */
    for (int64_t y = 0; y < size; y++) {
        while (begun < sliding->run_count && sliding->runs[begun].first <= y)
            begun++;
        GrundyValue *here = &values[x * size + y];
        for (size_t i = 0; i < begun; i++) {
            MoveRun run = sliding->runs[i];
            const GrundyValue *row = here - run.dx * size;
            options[row[-run.first]]++;
            if (run.end <= y && --options[row[-run.end]] == 0 && row[-run.end] < mex)
                mex = row[-run.end];
        }
        while (options[mex])
            mex++;
        *here = referee_enter(&sliding->referee, x, y) || !begun ? square->game->misere : mex;
        if (sliding->referee.failed || !stop_poll(square->stop, sliding->budget.error))
            return false;
    }
    return true;
}

bool fixed_moves_grundy(const WythoffSquare *square, GrundyValue *values, Error *error)
{
    Sliding sliding = {square, wythoff_budget(square, error),
                       .referee = referee_of(square->game, expression_evaluate, error)};
    sliding.options = budget_alloc(&sliding.budget, (size_t)(square->height + square->size + 1),
                                   sizeof *sliding.options);
    bool ok = sliding.options;
    for (int64_t x = 0; ok && x < square->height; x++)
        ok = learn_moves(&sliding, x) && solve_column(&sliding, x, values);
    free(sliding.runs);
    free(sliding.options);
    return ok;
}
