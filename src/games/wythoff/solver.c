#include "games/wythoff/solver.h"

#include <math.h>

double wythoff_estimate_count(const WythoffSquare *square)
{
    const WythoffGame *game = square->game;
    double side = (double)square->size, height = (double)square->height;
    if (!wythoff_is_plain(game))
        return height * fmin(side, 1.5 * (double)(game->blocks + 1));
    double x_modulus = (double)game->x_moves.modulus, y_modulus = (double)game->y_moves.modulus;
    if (!game->restricted)
        return game->name == WYTHOFF_ST ? 1 + 2.5 * height / (double)(game->s + game->t)
                                        : 1.5 * side;
    /* If a move set holds the multiples of its modulus, a line has one P-position a remainder. */
    double in_a_line = side;
    if (game->x_moves.residues[0] == 0)
        in_a_line = fmin(in_a_line, x_modulus);
    if (game->y_moves.residues[0] == 0)
        in_a_line = fmin(in_a_line, y_modulus);
    return height * (in_a_line < side || game->name == WYTHOFF_MODULAR ? in_a_line : side / 2);
}
