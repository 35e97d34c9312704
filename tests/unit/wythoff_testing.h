/* What the tests of the Wythoff engine share: games to try, and solved squares. */
#ifndef GAMECENSUS_TESTS_WYTHOFF_TESTING_H
#define GAMECENSUS_TESTS_WYTHOFF_TESTING_H

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/random.h"
#include "games/wythoff/solver.h"
#include "testing.h"

static inline const char *describe(const WythoffGame *game)
{
    static char text[2500];
    char x_moves[MOVE_SET_TEXT_SIZE], y_moves[MOVE_SET_TEXT_SIZE];
    snprintf(text, sizeof text,
             "%s, %s, s %" PRId64 ", t %" PRId64 ", %s, %s, %s, move %s, terminal %s, p %" PRId64
             ", blocks %" PRId64,
             wythoff_names[game->name], game->misere ? "misere" : "normal", game->s, game->t,
             move_set_format(&game->x_moves, x_moves), move_set_format(&game->y_moves, y_moves),
             game->restricted ? "restricted" : "free",
             game->move ? expression_text(game->move) : "-",
             game->terminal ? expression_text(game->terminal) : "-", game->p, game->blocks);
    return text;
}

/* Every named game in both plays, with s, t <= `most` and K <= `most_k`. */
static inline void for_named_games(int most, int most_k, void (*check)(const WythoffGame *))
{
    for (WythoffName name = WYTHOFF_ST; name < WYTHOFF_CUSTOM; name++)
        for (int misere = 0; misere <= 1; misere++)
            for (int s = 1; s <= most; s++)
                for (int t = 1; t <= most; t++)
                    for (int k = 1; k <= (name == WYTHOFF_MODULAR ? most_k : 1); k++) {
                        WythoffGame game = wythoff_game(name, misere, s, t, k);
                        check(&game);
                    }
}

/* Often 1 or small, and now and then as large as is allowed. */
static inline int64_t random_parameter(Random *random)
{
    static const int64_t bounds[] = {1, 1, 1, 3, 3, 8, 8, 40, 200, WYTHOFF_MAX_PARAMETER};
    int64_t bound = bounds[random_below(random, LENGTH_OF(bounds))];
    return random_below(random, 8) ? 1 + (int64_t)random_below(random, bound) : bound;
}

static inline WythoffGame random_named_game(Random *random)
{
    WythoffName name = (WythoffName)random_below(random, WYTHOFF_CUSTOM);
    int64_t s = random_parameter(random), t = random_parameter(random);
    int64_t k = random_parameter(random);
    return wythoff_game(name, random_below(random, 2), s, t, k);
}

static inline MoveSet random_move_set(Random *random, int factor)
{
    int classes = 1 + (int)random_below(random, random_below(random, 8) ? 5 : 70);
    MoveSet set = {.modulus = classes * factor};
    while (!set.count)
        for (int i = 0; i < classes && set.count < MOVE_SET_MAX_RESIDUES; i++)
            if (random_below(random, classes + 2) < 2)
                set.residues[set.count++] = (int16_t)(i * factor);
    return set;
}

static inline WythoffGame random_custom_game(Random *random)
{
    WythoffGame game = random_named_game(random);
    int factor = random_below(random, 5) ? 1 : 2 + (int)random_below(random, 3);
    game.name = WYTHOFF_CUSTOM;
    game.x_moves = random_move_set(random, factor);
    game.y_moves = random_move_set(random, factor);
    game.restricted = random_below(random, 2);
    return game;
}

static inline WythoffSquare square_of(const WythoffGame *game, int64_t size)
{
    return (WythoffSquare){.game = game, .size = size, .height = size, .memory = UINT64_MAX};
}

/* A square half of the time. */
static inline WythoffSquare random_rectangle(Random *random, const WythoffGame *game, int64_t most)
{
    WythoffSquare square = square_of(game, 1 + (int64_t)random_below(random, most));
    if (random_below(random, 2))
        square.height = 1 + (int64_t)random_below(random, square.size);
    return square;
}

typedef struct {
    WythoffVisitor visitor;
    int64_t size, next_x, count;
    bool *is_p;
} Picture;

static inline bool picture_visit(WythoffVisitor *visitor, const WythoffColumn *column, Error *error)
{
    (void)error;
    Picture *picture = (Picture *)visitor;
    assert_int_equal(column->x, picture->next_x++);
    int64_t y = 0;
    for (size_t i = 0; i < column->count; i++) {
        assert_in_range(column->rows[i], y, picture->size - 1);
        for (y = column->rows[i]; y < column->rows[i] + column->length && y < picture->size; y++) {
            picture->is_p[column->x * picture->size + y] = true;
            picture->count++;
        }
    }
    return true;
}

/* Whether (x, y) is P, at [x * size + y]; release with free. */
static inline bool *solve_rectangle(const WythoffSolver *solver, WythoffSquare square)
{
    Picture picture = {.visitor = {picture_visit, square.height}, .size = square.size};
    picture.is_p = alloc_zeroed((size_t)(square.height * square.size), sizeof *picture.is_p);
    int64_t count;
    Error error;
    if (!solver->solve(&square, &picture.visitor, &count, &error))
        fail_msg("%s", error.message);
    assert_int_equal(picture.next_x, square.height);
    assert_int_equal(count, picture.count);
    return picture.is_p;
}

static inline bool *solve_picture(const WythoffSolver *solver, const WythoffGame *game,
                                  int64_t size)
{
    return solve_rectangle(solver, square_of(game, size));
}

/* Release with free. */
static inline GrundyValue *grundy_values(const WythoffSolver *solver, WythoffSquare square)
{
    GrundyValue *values = alloc_zeroed((size_t)(square.height * square.size), sizeof *values);
    Error error;
    if (!solver->grundy(&square, values, &error))
        fail_msg("%s: %s", describe(square.game), error.message);
    return values;
}

static inline void check_outcomes(WythoffSquare square)
{
    bool *literal = solve_rectangle(&wythoff_literal, square);
    bool *fast = solve_rectangle(&wythoff_fast, square);
    for (int64_t cell = 0; cell < square.height * square.size; cell++)
        if (literal[cell] != fast[cell])
            fail_msg("%s, size %" PRId64 ": (%" PRId64 ", %" PRId64 ")", describe(square.game),
                     square.size, cell / square.size, cell % square.size);
    free(literal);
    free(fast);
}

static inline void check_values(WythoffSquare square)
{
    GrundyValue *literal = grundy_values(&wythoff_literal, square);
    GrundyValue *fast = grundy_values(&wythoff_fast, square);
    if (memcmp(literal, fast, (size_t)(square.height * square.size) * sizeof *fast) != 0)
        fail_msg("%s, %" PRId64 " by %" PRId64, describe(square.game), square.height, square.size);
    free(literal);
    free(fast);
}

#endif
