/* Says what may be done in one position of any game, whether its rules are expressions or not. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_REFEREE_H
#define GAMECENSUS_GAMES_WYTHOFF_REFEREE_H

#include "games/wythoff/rules.h"

/* The places of the names that the expressions may use. `terminal` lacks the last two. */
typedef enum { NAME_X, NAME_Y, NAME_S, NAME_T, NAME_P, NAME_DX, NAME_DY, NAME_COUNT } RuleName;

/* For expression_parse. */
extern const char *const wythoff_move_names[], *const wythoff_terminal_names[];

/* Whether the amounts that may be taken depend on the position, apart from `terminal`. */
bool wythoff_moves_vary(const WythoffGame *game);

typedef struct {
    const WythoffGame *game;
    Evaluator *evaluate;
    Integer values[NAME_COUNT];
    /* Set, with `error`, once an evaluation has failed. All answers are false from then on. */
    bool failed;
    Error *error;
} Referee;

Referee referee_of(const WythoffGame *game, Evaluator *evaluate, Error *error);

static inline bool referee_judges(Referee *referee, const Expression *expression)
{
    Integer result = 0;
    referee->failed =
        referee->failed || !referee->evaluate(expression, referee->values, &result, referee->error);
    return !referee->failed && result;
}

/* Goes to a position, and returns whether the rule `terminal` ends the game there. */
static inline bool referee_enter(Referee *referee, int64_t x, int64_t y)
{
    referee->values[NAME_X] = x;
    referee->values[NAME_Y] = y;
    return referee->game->terminal && referee_judges(referee, referee->game->terminal);
}

/* Whether taking dx and dy, which the heaps hold, is a move from the position last entered, had the
 * game not ended there. */
static inline bool referee_allows(Referee *referee, int64_t dx, int64_t dy)
{
    if (!referee->game->move)
        return wythoff_is_move(referee->game, dx, dy);
    referee->values[NAME_DX] = dx;
    referee->values[NAME_DY] = dy;
    return dx >= 0 && dy >= 0 && dx + dy > 0 && referee_judges(referee, referee->game->move);
}

#endif
