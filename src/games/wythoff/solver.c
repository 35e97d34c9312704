#include "games/wythoff/solver.h"

#include <math.h>

double wythoff_estimate_count(const WythoffGame *game, int64_t size)
{
    double side = (double)size;
    double x_modulus = (double)game->x_moves.modulus, y_modulus = (double)game->y_moves.modulus;
    if (!game->restricted)
        return game->name == WYTHOFF_ST ? 1 + 2.5 * side / (double)(game->s + game->t) : 1.5 * side;
    /* If a move set holds the multiples of its modulus, a line has one P-position a remainder. */
    double in_a_line = side;
    if (game->x_moves.residues[0] == 0)
        in_a_line = fmin(in_a_line, x_modulus);
    if (game->y_moves.residues[0] == 0)
        in_a_line = fmin(in_a_line, y_modulus);
    return side * (in_a_line < side || game->name == WYTHOFF_MODULAR ? in_a_line : side / 2);
}
