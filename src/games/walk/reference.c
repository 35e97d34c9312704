/* The rules played literally, as a check on the fast walker. It has its own label formulas, side
 * by side as docs/walks.md gives them, and it counts visits by label, knowing nothing of tiles. */
#include <inttypes.h>

#include "base/random.h"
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

/* The visits of each label: a hash table whose entries each hold a run of labels. */
enum { RUN_LENGTH = 8 };

typedef struct {
    int64_t number; /* label / RUN_LENGTH + 1, or 0 in a free entry */
    uint16_t visits[RUN_LENGTH];
} LabelRun;

typedef struct {
    LabelRun *runs;
    size_t capacity, count;
} Tally;

/* The entry with this number, or the free one where it belongs. */
static LabelRun *tally_find(const Tally *tally, int64_t number)
{
    size_t i = random_below(&(Random){(uint64_t)number}, tally->capacity);
    while (tally->runs[i].number && tally->runs[i].number != number)
        i = (i + 1) % tally->capacity;
    return &tally->runs[i];
}

static bool tally_grow(Tally *tally, uint64_t memory)
{
    Tally grown = {.capacity = tally->capacity * 3 / 2 + 64, .count = tally->count};
    if ((tally->capacity + grown.capacity) * sizeof(LabelRun) > memory)
        return false;
    grown.runs = calloc(grown.capacity, sizeof(LabelRun));
    if (!grown.runs)
        return false;
    for (size_t i = 0; i < tally->capacity; i++)
        if (tally->runs[i].number)
            *tally_find(&grown, tally->runs[i].number) = tally->runs[i];
    free(tally->runs);
    *tally = grown;
    return true;
}

static int64_t tally_get(const Tally *tally, int64_t label)
{
    if (tally->count == 0)
        return 0;
    return tally_find(tally, label / RUN_LENGTH + 1)->visits[label % RUN_LENGTH];
}

static bool tally_add(Tally *tally, int64_t label, uint64_t memory)
{
    if (tally->count >= tally->capacity * 3 / 4 && !tally_grow(tally, memory))
        return false;
    LabelRun *run = tally_find(tally, label / RUN_LENGTH + 1);
    tally->count += run->number == 0;
    run->number = label / RUN_LENGTH + 1;
    run->visits[label % RUN_LENGTH]++;
    return true;
}

typedef struct {
    const WalkRules *rules;
    const WalkMeans *means;
    WalkResult *result;
    Tally tally;
    Point points[WALK_MAX_PIECES];
} Game;

/* A square and what decides between squares, most important first. */
typedef struct {
    Point point;
    int64_t norm, squared, label;
} Option;

static Option option_at(const WalkRules *rules, Point point)
{
    Option option = {.point = point, .label = literal_label(rules->board, point)};
    if (rules->choose == CHOOSE_TAXICAB)
        option.norm = llabs(point.x) + llabs(point.y);
    if (rules->choose == CHOOSE_MAX)
        option.norm = larger(llabs(point.x), llabs(point.y));
    if (rules->choose != CHOOSE_LABEL)
        option.squared = point.x * point.x + point.y * point.y;
    return option;
}

static bool option_precedes(const Option *a, const Option *b)
{
    if (a->norm != b->norm)
        return a->norm < b->norm;
    return a->squared != b->squared ? a->squared < b->squared : a->label < b->label;
}

/* The label is OFF_BOARD when the piece cannot move. */
static Option best_option(const Game *game, int piece)
{
    const WalkRules *rules = game->rules;
    int64_t m = rules->leaper_m, n = rules->leaper_n;
    const Point leaps[] = {{m, n}, {m, -n}, {-m, n}, {-m, -n}, {n, m}, {n, -m}, {-n, m}, {-n, -m}};
    Point from = game->points[piece];
    Option best = {.label = OFF_BOARD};
    for (int i = 0; i < 8; i++) {
        Option option = option_at(rules, (Point){from.x + leaps[i].x, from.y + leaps[i].y});
        if (option.label == OFF_BOARD || tally_get(&game->tally, option.label) == rules->visits)
            continue;
        if (best.label == OFF_BOARD || option_precedes(&option, &best))
            best = option;
    }
    return best;
}

static void stand_on(Game *game, int piece, const Option *square)
{
    game->points[piece] = square->point;
    game->result->pieces[piece].terms++;
    game->result->pieces[piece].last = square->label;
}

static bool add_term(Game *game, int piece, const Option *square, Error *error)
{
    const WalkMeans *means = game->means;
    WalkEnd *merged = &game->result->merged;
    if (!board_within_reach(square->point))
        return walk_fail_reach(merged->terms, error);
    if (!tally_add(&game->tally, square->label, means->memory))
        return walk_fail_memory(game->rules, means->memory, merged->terms, error);
    merged->terms++;
    merged->last = square->label;
    game->result->largest = larger(game->result->largest, square->label);
    WalkTerm term = {merged->terms, piece + 1, square->label, square->point};
    return stop_poll(means->stop, error) &&
           (!means->observe || means->observe(means->context, &term, error));
}

static bool place_pieces(Game *game, Error *error)
{
    const WalkRules *rules = game->rules;
    for (int piece = 0; piece < rules->piece_count; piece++) {
        /* Labels are unique, so the formula here proves the point that board.c found. */
        Option start = option_at(rules, board_point(rules->board, rules->starts[piece]));
        if (start.label != rules->starts[piece])
            return error_set(error, STATUS_MISMATCH, "the walkers differ on where %" PRId64 " lies",
                             rules->starts[piece]);
        stand_on(game, piece, &start);
        if (tally_get(&game->tally, start.label) == 0 && !add_term(game, piece, &start, error))
            return false;
    }
    return true;
}

static bool play(Game *game, Error *error)
{
    const WalkRules *rules = game->rules;
    WalkResult *result = game->result;
    int traps_left = rules->stop == STOP_FIRST ? 1 : rules->piece_count;
    for (int piece = 0; traps_left > 0; piece = (piece + 1) % rules->piece_count) {
        if (result->pieces[piece].status == WALK_TRAPPED)
            continue;
        Option best = best_option(game, piece);
        if (best.label == OFF_BOARD) {
            result->pieces[piece].status = WALK_TRAPPED;
            if (result->first_trapped < 0)
                result->first_trapped = piece + 1;
            traps_left--;
            continue;
        }
        if (result->merged.terms == rules->max_terms)
            return true;
        stand_on(game, piece, &best);
        if (!add_term(game, piece, &best, error))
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
    Game game = {.rules = rules, .means = means, .result = result};
    bool ok = place_pieces(&game, error) && play(&game, error);
    free(game.tally.runs);
    return ok;
}
