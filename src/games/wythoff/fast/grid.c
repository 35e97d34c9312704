#include "games/wythoff/fast/grid.h"

/* Takes a positive `b`. */
static int64_t gcd(int64_t a, int64_t b)
{
    for (int64_t rest; (rest = a % b); b = rest)
        a = b;
    return b;
}

static int64_t common_factor(const MoveSet *set)
{
    int64_t factor = set->modulus;
    for (int i = 0; i < set->count; i++)
        factor = gcd(set->residues[i], factor);
    return factor;
}

/* No move within the square takes `size` or more, so larger parameters act as `size` does. */
static WythoffGame within_square(WythoffGame game, int64_t size)
{
    game.s = grid_min(game.s, size);
    game.t = grid_min(game.t, size);
    if (game.x_moves.residues[game.x_moves.count - 1] == 0)
        game.x_moves.modulus = grid_min(game.x_moves.modulus, size);
    if (game.y_moves.residues[game.y_moves.count - 1] == 0)
        game.y_moves.modulus = grid_min(game.y_moves.modulus, size);
    return game;
}

/* With s = 1 a wedge stops widening at 2t - 1 rows, so narrow ones may stay apart for ever, and
 * there can be as many as there are rows. Bands pay for each row of that width instead. */
static bool suits_bands(const Grid *grid)
{
    enum { WIDEST_BAND = 16 };
    bool short_periods = grid->x_classes <= 2 && grid->lanes <= 2;
    return grid->game.s == 1 && grid->game.t <= (short_periods ? 1 : WIDEST_BAND) * grid->unit;
}

Grid grid_of(const WythoffSquare *square)
{
    const WythoffGame *game = square->game;
    int64_t size = square->size;
    Grid grid = {within_square(*game, size), size, square->height, .unit = 1};
    int64_t x_modulus = grid.game.x_moves.modulus, y_modulus = grid.game.y_moves.modulus;
    grid.period = y_modulus;
    if (game->restricted) {
        grid.unit = gcd(common_factor(&grid.game.x_moves), common_factor(&grid.game.y_moves));
        grid.period *= x_modulus / gcd(x_modulus, y_modulus);
    }
    grid.x_classes = x_modulus / grid.unit;
    grid.lanes = y_modulus / grid.unit;
    grid.lane_length = (size - 1) / y_modulus + 1;
    grid.banded = suits_bands(&grid);
    return grid;
}

Sets grid_trails_shape(const Grid *grid)
{
    int64_t remainders = (grid_min(grid->period, grid->size) - 1) / grid->unit + 1;
    return sets_shape(remainders * grid->lanes, grid->lane_length + grid_trail_view(grid, 0).shift);
}
