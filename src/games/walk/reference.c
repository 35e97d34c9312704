/* The rules played literally, as a check on the fast walker. It has its own label formulas, side
 * by side as docs/walks.md gives them, it weighs every leap, it keeps its own count of visits, and
 * it evaluates expressions by their syntax trees. */
#include <inttypes.h>

#include "games/walk/visit_counts.h"
#include "games/walk/walk.h"

enum { OFF_BOARD = 0 };

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static int64_t literal_spiral(int64_t x, int64_t y)
{
    int64_t k = larger(llabs(x), llabs(y)), inside = (2 * k - 1) * (2 * k - 1);
    if (k == 0)
        return 1;
    if (x == k && y > -k)
        return inside + k + y;
    if (y == k)
        return inside + 3 * k - x;
    if (x == -k)
        return inside + 5 * k - y;
    return inside + 7 * k + x;
}

static int64_t literal_diamond(int64_t x, int64_t y)
{
    int64_t k = llabs(x) + llabs(y);
    return k == 0 ? 1 : 2 * k * (k - 1) + 1 + (x > 0 ? k + y : 3 * k - y);
}

static int64_t literal_half(int64_t x, int64_t y)
{
    int64_t k = larger(llabs(x), y);
    return k * (2 * k - 1) + 1 + (x == k ? y : y == k ? 2 * k - x : 4 * k - y);
}

static int64_t literal_label(WalkBoard board, Point point)
{
    int64_t x = point.x, y = point.y, d = x + y;
    if (board == BOARD_SPIRAL)
        return literal_spiral(x, y);
    if (board == BOARD_DIAMOND)
        return literal_diamond(x, y);
    if (board == BOARD_HALF)
        return y < 0 ? OFF_BOARD : literal_half(x, y);
    if (x < 0 || y < 0)
        return OFF_BOARD;
    if (board == BOARD_SHELL)
        return y > x ? y * y + 2 * y - x + 1 : x * x + y + 1;
    return d * (d + 1) / 2 + 1 + (board == BOARD_ZIGZAG && d % 2 == 1 ? x : y);
}

typedef struct {
    const WalkRules *rules;
    const WalkMeans *means;
    WalkResult *result;
    VisitCounts counts;
    Point points[WALK_MAX_PIECES], last_leaps[WALK_MAX_PIECES];
    Point leaps[8 * WALK_MAX_PARTS];
    int leap_count;
} ReferenceWalk;

static bool has_leap(const Leaper *leaper, int part_count, Point leap)
{
    for (int i = 0; i < part_count; i++) {
        int64_t m = leaper->parts[i].m, n = leaper->parts[i].n, x = llabs(leap.x),
                y = llabs(leap.y);
        if ((x == m && y == n) || (x == n && y == m))
            return true;
    }
    return false;
}

/* A part has eight leaps, or four if it is straight or diagonal, unless an earlier part has them.
 */
static void list_leaps(ReferenceWalk *walk)
{
    const Leaper *leaper = &walk->rules->leaper;
    for (int part = 0; part < leaper->part_count; part++) {
        int64_t m = leaper->parts[part].m, n = leaper->parts[part].n;
        const Point leaps[] = {{m, n}, {-n, m}, {-m, -n}, {n, -m},
                               {n, m}, {-m, n}, {-n, -m}, {m, -n}};
        int count = has_leap(leaper, part, leaps[0]) ? 0 : m == 0 || n == 0 || m == n ? 4 : 8;
        for (int i = 0; i < count; i++)
            walk->leaps[walk->leap_count++] = leaps[i];
    }
}

typedef struct {
    Point point;
    int64_t label;
    Integer score; /* by the test at hand */
} Candidate;

typedef struct {
    Candidate items[8 * WALK_MAX_PARTS];
    int count;
} Candidates;

static Candidate candidate_at(const WalkRules *rules, Point point)
{
    return (Candidate){point, literal_label(rules->board, point), 0};
}

static int64_t count_neighbours(const ReferenceWalk *walk, Point point)
{
    int64_t count = 0;
    for (int i = 0; i < walk->leap_count; i++) {
        Point neighbour = {point.x + walk->leaps[i].x, point.y + walk->leaps[i].y};
        count += counts_get(&walk->counts, neighbour) > 0;
    }
    return count;
}

static bool evaluate(const ReferenceWalk *walk, int piece, const Expression *rule,
                     Candidate *square, Error *error)
{
    const WalkRules *rules = walk->rules;
    const Integer values[RULE_NAME_COUNT] = {
        [RULE_LABEL] = square->label,
        [RULE_X] = square->point.x,
        [RULE_Y] = square->point.y,
        [RULE_HERE] = literal_label(rules->board, walk->points[piece]),
        [RULE_DX] = square->point.x - walk->points[piece].x,
        [RULE_DY] = square->point.y - walk->points[piece].y,
        [RULE_LAST_DX] = walk->last_leaps[piece].x,
        [RULE_LAST_DY] = walk->last_leaps[piece].y,
        [RULE_N] = walk->result->merged.terms,
        [RULE_PIECE] = piece + 1,
        [RULE_NEIGHBOURS] = count_neighbours(walk, square->point),
        [RULE_P] = rules->p,
    };
    return expression_evaluate_reference(rule, values, &square->score, error);
}

static bool list_open(const ReferenceWalk *walk, int piece, Candidates *open, Error *error)
{
    const WalkRules *rules = walk->rules;
    Point from = walk->points[piece];
    open->count = 0;
    for (int i = 0; i < walk->leap_count; i++) {
        Point to = {from.x + walk->leaps[i].x, from.y + walk->leaps[i].y};
        Candidate square = candidate_at(rules, to);
        if (square.label == OFF_BOARD || counts_get(&walk->counts, to) == rules->visits)
            continue;
        if (rules->allow && !evaluate(walk, piece, rules->allow, &square, error))
            return false;
        if (!rules->allow || square.score != 0)
            open->items[open->count++] = square;
    }
    return true;
}

static void keep_least_scores(Candidates *open)
{
    int kept = 0;
    for (int i = 0; i < open->count; i++) {
        if (kept > 0 && open->items[i].score < open->items[0].score)
            kept = 0;
        if (kept == 0 || open->items[i].score == open->items[0].score)
            open->items[kept++] = open->items[i];
    }
    open->count = kept;
}

/* Keeps the squares that are nearest by a norm, or that have the least label. */
static void keep_nearest(Candidates *open, WalkChoice norm)
{
    for (int i = 0; i < open->count; i++) {
        int64_t x = llabs(open->items[i].point.x), y = llabs(open->items[i].point.y);
        open->items[i].score = norm == CHOOSE_TAXICAB  ? x + y
                               : norm == CHOOSE_MAX    ? larger(x, y)
                               : norm == CHOOSE_EUCLID ? x * x + y * y
                                                       : open->items[i].label;
    }
    keep_least_scores(open);
}

/* The label is OFF_BOARD when the piece cannot move. */
static bool find_best(const ReferenceWalk *walk, int piece, Candidate *best, Error *error)
{
    const WalkRules *rules = walk->rules;
    Candidates open;
    if (!list_open(walk, piece, &open, error))
        return false;
    for (size_t key = 0; rules->prefer && key < rules->prefer->count; key++) {
        for (int i = 0; (key == 0 || open.count > 1) && i < open.count; i++)
            if (!evaluate(walk, piece, rules->prefer->items[key], &open.items[i], error))
                return false;
        keep_least_scores(&open);
    }
    if (rules->choose != CHOOSE_LABEL) {
        keep_nearest(&open, rules->choose);
        keep_nearest(&open, CHOOSE_EUCLID);
    }
    keep_nearest(&open, CHOOSE_LABEL);
    *best = open.count ? open.items[0] : (Candidate){.label = OFF_BOARD};
    return true;
}

static void stand_on(ReferenceWalk *walk, int piece, const Candidate *square)
{
    walk->points[piece] = square->point;
    walk->result->pieces[piece].terms++;
    walk->result->pieces[piece].last = square->label;
}

static bool add_term(ReferenceWalk *walk, int piece, const Candidate *square, Error *error)
{
    const WalkMeans *means = walk->means;
    WalkEnd *merged = &walk->result->merged;
    if (!board_within_reach(square->point))
        return walk_fail_reach(merged->terms, error);
    if (!counts_add(&walk->counts, square->point, means->memory))
        return walk_fail_memory(walk->rules, means->memory, merged->terms, error);
    merged->terms++;
    merged->last = square->label;
    walk->result->largest = larger(walk->result->largest, square->label);
    WalkTerm term = {merged->terms, piece + 1, square->label, square->point};
    return !means->observe || means->observe(means->context, &term, error);
}

static bool place_pieces(ReferenceWalk *walk, Error *error)
{
    const WalkRules *rules = walk->rules;
    for (int piece = 0; piece < rules->piece_count; piece++) {
        /* Labels are unique, so the formula here proves the point that board.c found. */
        Candidate start = candidate_at(rules, board_point(rules->board, rules->starts[piece]));
        if (start.label != rules->starts[piece])
            return error_set(error, STATUS_MISMATCH, "the walkers differ on where %" PRId64 " lies",
                             rules->starts[piece]);
        stand_on(walk, piece, &start);
        if (counts_get(&walk->counts, start.point) == 0 && !add_term(walk, piece, &start, error))
            return false;
    }
    return true;
}

static bool play(ReferenceWalk *walk, Error *error)
{
    const WalkRules *rules = walk->rules;
    WalkResult *result = walk->result;
    const WalkMeans *means = walk->means;
    int traps_left = rules->stop == STOP_FIRST ? 1 : rules->piece_count;
    for (int piece = 0; traps_left > 0; piece = (piece + 1) % rules->piece_count) {
        if (result->pieces[piece].status == WALK_TRAPPED)
            continue;
        Candidate best;
        PausedWalk paused = {.terms = result->merged.terms};
        if ((means->pause && !means->pause(means->context, &paused, error)) ||
            !find_best(walk, piece, &best, error))
            return false;
        if (best.label == OFF_BOARD) {
            result->pieces[piece].status = WALK_TRAPPED;
            if (result->first_trapped < 0)
                result->first_trapped = piece + 1;
            traps_left--;
            continue;
        }
        if (result->merged.terms == rules->max_terms)
            return true;
        Point from = walk->points[piece];
        walk->last_leaps[piece] = (Point){best.point.x - from.x, best.point.y - from.y};
        stand_on(walk, piece, &best);
        if (!add_term(walk, piece, &best, error))
            return false;
    }
    result->merged.status = WALK_TRAPPED;
    for (int piece = 0; piece < rules->piece_count; piece++)
        if (result->pieces[piece].status != WALK_TRAPPED)
            result->pieces[piece].status = WALK_STOPPED;
    return true;
}

bool walk_reference(const WalkRules *rules, const WalkMeans *means, WalkResult *result,
                    Error *error)
{
    *result = (WalkResult){.first_trapped = -1}; /* every status starts as WALK_LIMIT */
    ReferenceWalk walk = {.rules = rules, .means = means, .result = result};
    list_leaps(&walk);
    bool ok = place_pieces(&walk, error) && play(&walk, error);
    free(walk.counts.patches);
    return ok;
}
