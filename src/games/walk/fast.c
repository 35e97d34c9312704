/* The fast walker. A step looks squares up in sparse tiles, inward leaps first, works out labels
 * only for the open ones, and ends as soon as no other leap can do better. The loop is compiled
 * once for each board. */
#include "games/walk/leaps.h"

#define SPECIALISED static inline __attribute__((always_inline))

enum { POLL_EVERY = 1 << 16 };

typedef struct {
    Point point;
    Address address;
} Place;

typedef struct {
    const WalkRules *rules;
    const WalkMeans *means;
    WalkResult *result;
    Tiles tiles;
    Leaps leaps;
    Place places[WALK_MAX_PIECES];
    int next[WALK_MAX_PIECES]; /* the turn order, a ring without the trapped pieces */
} Game;

/* What decides between squares before their labels do. */
SPECIALISED unsigned __int128 distance(WalkChoice choose, Rings rings, Point p)
{
    if (choose == CHOOSE_LABEL)
        return 0;
    int64_t norm = choose == CHOOSE_EUCLID ? 0 : rings_norm(rings, p);
    return (unsigned __int128)norm << 64 | (uint64_t)(p.x * p.x + p.y * p.y);
}

/* Gives the leap to the best open square and that square's label, or NULL.
 *
 * With u the normal of the side that `from` is on, a leap lands at a norm of at least
 * u.(from + step) = norm(from) + outwards. Once that passes the norm of the best square so far,
 * this leap and all later ones land on outer rings, and lose. */
SPECIALISED const Leap *best_leap(const Game *game, WalkBoard board, WalkChoice choose, Place from,
                                  int64_t *best_label)
{
    Rings rings = rings_preferred(board, choose);
    const Leap *best = NULL, *leap = leaps_from(&game->leaps, rings, from.point);
    unsigned __int128 best_distance = choose == CHOOSE_LABEL ? 0 : ~(unsigned __int128)0;
    *best_label = INT64_MAX;
    for (int64_t slack = INT64_MAX - 1; leap->outwards <= slack; leap++) {
        Point to = {from.point.x + leap->step.x, from.point.y + leap->step.y};
        if (!board_holds(board, to) ||
            tiles_closed(&game->tiles, from.address + leap->address_step))
            continue;
        int64_t label = board_label(board, to);
        unsigned __int128 far = distance(choose, rings, to);
        if (far < best_distance || (far == best_distance && label < *best_label)) {
            best = leap;
            best_distance = far;
            *best_label = label;
            if (choose != CHOOSE_EUCLID)
                slack = rings_norm(rings, to) - rings_norm(rings, from.point);
        }
    }
    return best;
}

/* Makes the square that a piece now stands on the next term of the merged path. */
SPECIALISED bool add_term(Game *game, int piece, Place place, int64_t label, Error *error)
{
    const WalkMeans *means = game->means;
    WalkResult *result = game->result;
    if (!board_within_reach(place.point))
        return walk_fail_reach(result->merged.terms, error);
    if (!tiles_visit(&game->tiles, place.address))
        return walk_fail_memory(game->rules, means->memory, result->merged.terms, error);
    int64_t n = ++result->merged.terms;
    result->merged.last = label;
    result->largest = label > result->largest ? label : result->largest;
    if (means->observe &&
        !means->observe(means->context, &(WalkTerm){n, piece + 1, label, place.point}, error))
        return false;
    return (uint64_t)n % POLL_EVERY != 1 || stop_poll(means->stop, error);
}

static bool set_up(Game *game, Error *error)
{
    const WalkRules *rules = game->rules;
    leaps_init(&game->leaps, rules);
    for (int piece = 0; piece < rules->piece_count; piece++) {
        int64_t start = rules->starts[piece];
        Point point = board_point(rules->board, start);
        game->places[piece] = (Place){point, leaps_address(&game->leaps, point)};
        game->next[piece] = (piece + 1) % rules->piece_count;
        game->result->pieces[piece] = (WalkEnd){1, start, WALK_LIMIT};
        int first = 0;
        while (rules->starts[first] != start)
            first++;
        if (first == piece && !add_term(game, piece, game->places[piece], start, error))
            return false;
    }
    return true;
}

/* Takes a piece out of the turn order, and says whether the game goes on. */
static bool trap(Game *game, int piece)
{
    WalkResult *result = game->result;
    bool over = game->rules->stop == STOP_FIRST || game->next[piece] == piece;
    int before = piece;
    while (game->next[before] != piece) {
        before = game->next[before];
        if (over)
            result->pieces[before].status = WALK_STOPPED;
    }
    game->next[before] = game->next[piece];
    result->pieces[piece].status = WALK_TRAPPED;
    if (result->first_trapped < 0)
        result->first_trapped = piece + 1;
    if (over)
        result->merged.status = WALK_TRAPPED;
    return !over;
}

SPECIALISED bool play_as(Game *game, WalkBoard board, WalkChoice choose, Error *error)
{
    WalkResult *result = game->result;
    int piece = 0;
    Place place = game->places[0]; /* that of the piece on turn, kept in registers */
    for (;;) {
        int64_t label;
        const Leap *leap = best_leap(game, board, choose, place, &label);
        if (leap) {
            if (result->merged.terms == game->rules->max_terms)
                return true;
            place.point.x += leap->step.x;
            place.point.y += leap->step.y;
            place.address += leap->address_step;
            result->pieces[piece].terms++;
            result->pieces[piece].last = label;
            if (!add_term(game, piece, place, label, error))
                return false;
        } else if (!trap(game, piece)) {
            return true;
        }
        if (game->next[piece] != piece) {
            game->places[piece] = place;
            piece = game->next[piece];
            place = game->places[piece];
        }
    }
}

static bool play(Game *game, Error *error)
{
    if (game->rules->choose != CHOOSE_LABEL)
        return play_as(game, game->rules->board, game->rules->choose, error);
    switch (game->rules->board) {
    case BOARD_SPIRAL:
        return play_as(game, BOARD_SPIRAL, CHOOSE_LABEL, error);
    case BOARD_DIAGONAL:
        return play_as(game, BOARD_DIAGONAL, CHOOSE_LABEL, error);
    case BOARD_ZIGZAG:
        return play_as(game, BOARD_ZIGZAG, CHOOSE_LABEL, error);
    case BOARD_SHELL:
        return play_as(game, BOARD_SHELL, CHOOSE_LABEL, error);
    case BOARD_HALF:
        return play_as(game, BOARD_HALF, CHOOSE_LABEL, error);
    default:
        return play_as(game, BOARD_DIAMOND, CHOOSE_LABEL, error);
    }
}

bool walk_fast(const WalkRules *rules, const WalkMeans *means, WalkResult *result, Error *error)
{
    *result = (WalkResult){.merged.status = WALK_LIMIT, .first_trapped = -1};
    Game game = {.rules = rules, .means = means, .result = result};
    bool ok = tiles_init(&game.tiles, rules->visits, means->memory)
                  ? set_up(&game, error) && play(&game, error)
                  : walk_fail_memory(rules, means->memory, 0, error);
    tiles_free(&game.tiles);
    return ok;
}
