/* The calls of the installed header. */
#include "gamecensus/wythoff.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/word.h"
#include "games/wythoff/query.h"
#include "games/wythoff/solver.h"

static bool choose(const char *key, const char *text, const char *const *choices, int *choice,
                   Error *error)
{
    Guess guess = {.typed = text ? text : choices[0]};
    for (*choice = 0; choices[*choice]; ++*choice)
        if (guess_offer(&guess, choices[*choice]))
            return true;
    guess_explain(&guess, key, error);
    return false;
}

static bool in_range(const char *key, int64_t value, int64_t max, Error *error)
{
    return (value >= 1 && value <= max) ||
           error_set(error, STATUS_USAGE, "%s must be from 1 to %" PRId64, key, max);
}

static bool read_rules(const gamecensus_wythoff_rules *rules, WythoffGame *game, Error *error)
{
    int name, misere, restricted;
    if (!choose("game", rules->game, wythoff_names, &name, error) ||
        !choose("play", rules->play, wythoff_plays, &misere, error) ||
        !in_range("s", rules->s, WYTHOFF_MAX_PARAMETER, error) ||
        !in_range("t", rules->t, WYTHOFF_MAX_PARAMETER, error) ||
        (name == WYTHOFF_MODULAR && !in_range("k", rules->k, WYTHOFF_MAX_PARAMETER, error)))
        return false;
    if (name == WYTHOFF_RULE)
        return error_set(error, STATUS_USAGE, "the game 'rule' needs 'move', a key of the program");
    *game = wythoff_game((WythoffName)name, misere, rules->s, rules->t, rules->k);
    if (name != WYTHOFF_CUSTOM)
        return true;
    if (!choose("diagonal", rules->diagonal, wythoff_diagonals, &restricted, error))
        return false;
    game->restricted = restricted;
    return (!rules->x_moves || move_set_parse(rules->x_moves, &game->x_moves, error)) &&
           (!rules->y_moves || move_set_parse(rules->y_moves, &game->y_moves, error));
}

static int failure(const Error *error, char *message, size_t message_size)
{
    snprintf(message, message_size, "%s", error->message);
    return (int)error->status;
}

int gamecensus_wythoff_query(const gamecensus_wythoff_rules *rules, const char *x, const char *y,
                             int *wins, char **x_after, char **y_after, char *message,
                             size_t message_size)
{
    WythoffGame game;
    WythoffAnswer answer = {0};
    Error error;
    bool ok = read_rules(rules, &game, &error) && wythoff_query_text(&game, x, y, &answer, &error);
    *wins = ok && answer.outcome != WYTHOFF_P;
    *x_after = answer.x;
    *y_after = answer.y;
    return ok ? 0 : failure(&error, message, message_size);
}

typedef struct {
    WythoffVisitor visitor;
    void (*visit)(void *context, int64_t x, int64_t y);
    void *context;
} Relay;

static bool relay_column(WythoffVisitor *visitor, const WythoffColumn *column, Error *error)
{
    (void)error;
    const Relay *relay = (Relay *)visitor;
    for (size_t i = 0; i < column->count; i++)
        for (int64_t y = column->rows[i];
             y < column->rows[i] + column->length && y < visitor->columns; y++)
            relay->visit(relay->context, column->x, y);
    return true;
}

int gamecensus_wythoff_solve(const gamecensus_wythoff_rules *rules, int64_t size,
                             void (*visit)(void *context, int64_t x, int64_t y), void *context,
                             int64_t *count, char *message, size_t message_size)
{
    WythoffGame game;
    WythoffSquare square = {.game = &game, .size = size, .height = size, .memory = UINT64_MAX};
    Relay relay = {{relay_column, visit ? size : 0}, visit, context};
    Error error;
    if (read_rules(rules, &game, &error) && in_range("size", size, WYTHOFF_MAX_SIZE, &error) &&
        wythoff_fast.solve(&square, &relay.visitor, count, &error))
        return 0;
    return failure(&error, message, message_size);
}
