#include "games/wythoff/referee.h"

const char *const wythoff_move_names[] = {"x", "y", "s", "t", "p", "dx", "dy", NULL};
const char *const wythoff_terminal_names[] = {"x", "y", "s", "t", "p", NULL};

bool wythoff_moves_vary(const WythoffGame *game)
{
    return game->move &&
           (expression_reads(game->move, NAME_X) || expression_reads(game->move, NAME_Y));
}

Referee referee_of(const WythoffGame *game, Evaluator *evaluate, Error *error)
{
    return (Referee){game,
                     evaluate,
                     {[NAME_S] = game->s, [NAME_T] = game->t, [NAME_P] = game->p},
                     .error = error};
}
