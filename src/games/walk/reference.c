/* The rules played literally, as a check on the fast walker. It has its own label formulas, side
 * by side as docs/walks.md gives them, it weighs all eight leaps, and it keeps its own count of
 * visits. */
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

/* A plain count of the visits to each square, in a hash table. So that walks of real length fit in
 * memory, an entry holds a patch of neighbouring squares. */
enum { PATCH_SIDE = 4 };

typedef struct {
    uint64_t number; /* 0 in a free entry */
    uint16_t visits[PATCH_SIDE][PATCH_SIDE];
} Patch;

typedef struct {
    Patch *patches;
    size_t capacity, count;
} Tally;

/* A coordinate that a piece can see, as a positive number below 2^32. */
static uint64_t positive(int64_t coordinate)
{
    return (uint64_t)(coordinate + 2 * (int64_t)BOARD_REACH);
}

static uint64_t patch_number(Point point)
{
    return positive(point.x) / PATCH_SIDE << 32 | positive(point.y) / PATCH_SIDE;
}

static uint16_t *patch_visits(Patch *patch, Point point)
{
    return &patch->visits[positive(point.x) % PATCH_SIDE][positive(point.y) % PATCH_SIDE];
}

/* The entry with this number, or the free one where it belongs. */
static Patch *tally_find(const Tally *tally, uint64_t number)
{
    size_t i = random_below(&(Random){number}, tally->capacity);
    while (tally->patches[i].number && tally->patches[i].number != number)
        i = i + 1 < tally->capacity ? i + 1 : 0;
    return &tally->patches[i];
}

static bool tally_grow(Tally *tally, uint64_t memory)
{
    Tally grown = {.capacity = tally->capacity * 3 / 2 + 64, .count = tally->count};
    if ((tally->capacity + grown.capacity) * sizeof(Patch) > memory)
        return false;
    grown.patches = calloc(grown.capacity, sizeof(Patch));
    if (!grown.patches)
        return false;
    for (size_t i = 0; i < tally->capacity; i++)
        if (tally->patches[i].number)
            *tally_find(&grown, tally->patches[i].number) = tally->patches[i];
    free(tally->patches);
    *tally = grown;
    return true;
}

static int64_t tally_get(const Tally *tally, Point point)
{
    return tally->count ? *patch_visits(tally_find(tally, patch_number(point)), point) : 0;
}

static bool tally_add(Tally *tally, Point point, uint64_t memory)
{
    if (tally->count >= tally->capacity * 3 / 4 && !tally_grow(tally, memory))
        return false;
    Patch *patch = tally_find(tally, patch_number(point));
    tally->count += patch->number == 0;
    patch->number = patch_number(point);
    ++*patch_visits(patch, point);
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
        if (option.label == OFF_BOARD || tally_get(&game->tally, option.point) == rules->visits)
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
    if (!tally_add(&game->tally, square->point, means->memory))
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
        if (tally_get(&game->tally, start.point) == 0 && !add_term(game, piece, &start, error))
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
    free(game.tally.patches);
    return ok;
}
