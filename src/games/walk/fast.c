/* The fast walker. A step looks squares up in sparse tiles, inward leaps first, works out labels
 * only for the open ones, and ends as soon as no other leap can do better. The loop is compiled
 * once for each board. Walks with rules of their own choose in rules.c instead, and long walks with
 * short leaps make most of their moves in window.c. */
#include "games/walk/fast.h"

#include <string.h>

enum {
    TERMS_BETWEEN_PAUSES = 1 << 16,
    TERMS_BETWEEN_PAUSES_WITH_RULES = 1 << 6, /* since a rule may factor large numbers */
    TERMS_BEFORE_WINDOWS = 1 << 13,           /* fewer would not repay the making of their tables */
    TERMS_BETWEEN_WINDOWS = 1 << 7,           /* while the piece is where no window fits */
};

/* Gives the leap to the best open square and that square's label, or NULL.
 *
 * With u the normal of the side that `from` is on, a leap lands at a norm of at least
 * u.(from + step) = norm(from) + outwards. Once that passes the norm of the best square so far,
 * this leap and all later ones land on outer rings, and lose. */
SPECIALISED const Leap *best_leap(const FastWalk *walk, WalkBoard board, WalkChoice choose,
                                  PiecePlace from, int64_t *best_label)
{
    Rings rings = rings_preferred(board, choose);
    const Leap *best = NULL, *leap = walk->leaps.by_side[rings_side(rings, from.point)];
    unsigned __int128 best_distance = choose == CHOOSE_LABEL ? 0 : ~(unsigned __int128)0;
    *best_label = INT64_MAX;
    for (int64_t slack = INT64_MAX - 1; leap->outwards <= slack; leap++) {
        Point to = {from.point.x + leap->step.x, from.point.y + leap->step.y};
        if (!board_holds(board, to) ||
            tiles_closed(&walk->tiles, from.address + leap->address_step))
            continue;
        int64_t label = board_label(board, to);
        unsigned __int128 far = choice_distance(choose, rings, to);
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
SPECIALISED bool add_term(FastWalk *walk, int piece, PiecePlace place, int64_t label, Error *error)
{
    const WalkMeans *means = walk->means;
    WalkResult *result = walk->result;
    if (!board_within_reach(place.point))
        return walk_fail_reach(result->merged.terms, error);
    if (!tiles_visit(&walk->tiles, place.address))
        return walk_fail_memory(walk->rules, means->memory, result->merged.terms, error);
    int64_t n = ++result->merged.terms;
    result->merged.last = label;
    result->largest = label > result->largest ? label : result->largest;
    return !means->observe ||
           means->observe(means->context, &(WalkTerm){n, piece + 1, label, place.point}, error);
}

static bool place_pieces(FastWalk *walk, Error *error)
{
    const WalkRules *rules = walk->rules;
    for (int piece = 0; piece < rules->piece_count; piece++) {
        int64_t start = rules->starts[piece];
        Point point = board_point(rules->board, start);
        walk->places[piece] = (PiecePlace){point, leaps_address(&walk->leaps, point)};
        walk->result->pieces[piece] = (WalkEnd){1, start, WALK_LIMIT};
        int first = 0;
        while (rules->starts[first] != start)
            first++;
        if (first == piece && !add_term(walk, piece, walk->places[piece], start, error))
            return false;
    }
    return true;
}

static void order_turns(FastWalk *walk)
{
    int count = walk->rules->piece_count;
    for (int piece = 0; piece < count; piece++) {
        int next = (piece + 1) % count;
        while (walk->result->pieces[next].status == WALK_TRAPPED)
            next = (next + 1) % count;
        walk->next[piece] = next;
    }
}

/* Takes a piece out of the turn order, and says whether the walk goes on. */
static bool trap(FastWalk *walk, int piece)
{
    WalkResult *result = walk->result;
    bool over = walk->rules->stop == STOP_FIRST || walk->next[piece] == piece;
    int before = piece;
    while (walk->next[before] != piece) {
        before = walk->next[before];
        if (over)
            result->pieces[before].status = WALK_STOPPED;
    }
    walk->next[before] = walk->next[piece];
    result->pieces[piece].status = WALK_TRAPPED;
    if (result->first_trapped < 0)
        result->first_trapped = piece + 1;
    if (over)
        result->merged.status = WALK_TRAPPED;
    return !over;
}

/* Plays until the walk is over, or has `last_term` terms and another move to make. */
SPECIALISED bool play_as(FastWalk *walk, WalkBoard board, WalkChoice choose, bool has_rules,
                         int64_t last_term, Error *error)
{
    WalkResult *result = walk->result;
    int piece = walk->turn;
    PiecePlace place = walk->places[piece]; /* that of the piece on turn, kept in registers */
    for (;;) {
        int64_t label;
        const Leap *leap;
        if (!has_rules)
            leap = best_leap(walk, board, choose, place, &label);
        else if (!rules_best_leap(walk, piece, &leap, &label, error))
            return false;
        if (leap) {
            if (result->merged.terms == last_term)
                break;
            place.point.x += leap->step.x;
            place.point.y += leap->step.y;
            place.address += leap->address_step;
            if (has_rules) {
                walk->places[piece] = place;
                walk->last_leaps[piece] = leap->step;
            }
            result->pieces[piece].terms++;
            result->pieces[piece].last = label;
            if (!add_term(walk, piece, place, label, error))
                return false;
        } else if (!trap(walk, piece)) {
            break;
        }
        if (walk->next[piece] != piece) {
            walk->places[piece] = place;
            piece = walk->next[piece];
            place = walk->places[piece];
        }
    }
    walk->places[piece] = place;
    walk->turn = piece;
    return true;
}

static bool play_until(FastWalk *walk, int64_t last_term, Error *error)
{
    const WalkRules *rules = walk->rules;
    if (rules->prefer || rules->allow)
        return play_as(walk, rules->board, rules->choose, true, last_term, error);
    if (rules->choose != CHOOSE_LABEL)
        return play_as(walk, rules->board, rules->choose, false, last_term, error);
    switch (rules->board) {
    case BOARD_SPIRAL:
        return play_as(walk, BOARD_SPIRAL, CHOOSE_LABEL, false, last_term, error);
    case BOARD_DIAGONAL:
        return play_as(walk, BOARD_DIAGONAL, CHOOSE_LABEL, false, last_term, error);
    case BOARD_ZIGZAG:
        return play_as(walk, BOARD_ZIGZAG, CHOOSE_LABEL, false, last_term, error);
    case BOARD_SHELL:
        return play_as(walk, BOARD_SHELL, CHOOSE_LABEL, false, last_term, error);
    case BOARD_HALF:
        return play_as(walk, BOARD_HALF, CHOOSE_LABEL, false, last_term, error);
    default:
        return play_as(walk, BOARD_DIAMOND, CHOOSE_LABEL, false, last_term, error);
    }
}

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* As play_until. Whether there is a move at the end is always settled outside the windows. */
static bool play_with_windows(FastWalk *walk, int64_t last_term, Error *error)
{
    const WalkEnd *merged = &walk->result->merged;
    do {
        bool early = merged->terms < TERMS_BEFORE_WINDOWS;
        if (!early && !windows_play(walk, last_term))
            return walk_fail_memory(walk->rules, walk->means->memory, merged->terms, error);
        int64_t until = early ? TERMS_BEFORE_WINDOWS : merged->terms + TERMS_BETWEEN_WINDOWS;
        if (!play_until(walk, smaller(until, last_term), error))
            return false;
    } while (merged->status != WALK_TRAPPED && merged->terms < last_term);
    return true;
}

static bool play(FastWalk *walk, Error *error)
{
    const WalkRules *rules = walk->rules;
    const WalkMeans *means = walk->means;
    const WalkEnd *merged = &walk->result->merged;
    int64_t stretch =
        rules->prefer || rules->allow ? TERMS_BETWEEN_PAUSES_WITH_RULES : TERMS_BETWEEN_PAUSES;
    bool windows = windows_suit(walk);
    order_turns(walk);
    do {
        walk->paused = (PausedWalk){merged->terms, state_save};
        if (means->pause && !means->pause(means->context, &walk->paused, error))
            return false;
        int64_t last_term = merged->terms + smaller(stretch, rules->max_terms - merged->terms);
        if (!(windows ? play_with_windows : play_until)(walk, last_term, error))
            return false;
    } while (merged->status != WALK_TRAPPED && merged->terms < rules->max_terms);
    return true;
}

bool walk_fast(const WalkRules *rules, const WalkMeans *means, WalkResult *result, Error *error)
{
    *result = (WalkResult){.merged.status = WALK_LIMIT, .first_trapped = -1};
    FastWalk walk;
    memset(&walk, 0, offsetof(FastWalk, leaps));
    walk.rules = rules;
    walk.means = means;
    walk.result = result;
    rules_prepare(&walk);
    leaps_init(&walk.leaps, rules);
    bool ok =
        tiles_init(&walk.tiles, rules->visits, leaps_colour(&walk.leaps, rules), means->memory) ||
        walk_fail_memory(rules, means->memory, 0, error);
    ok = ok &&
         (means->resume ? state_load(&walk, means->resume, error) : place_pieces(&walk, error)) &&
         play(&walk, error);
    tiles_free(&walk.tiles);
    free(walk.windows);
    return ok;
}
