#include "games/wythoff/query.h"

#include <stdlib.h>

#include "games/wythoff/gmp_guard.h"
#include "games/wythoff/heap.h"
#include "games/wythoff/pairs.h"
#include "games/wythoff/referee.h"

/* ---- st and modular ---- */

/* From a = A(n) and b < B(n), or from equal heaps, the diagonal move to the pair
 * m = max(0, floor((b - s*a - d) / t)). */
static void move_to_pair(const Quotient *game, mpz_t a, mpz_t b)
{
    mpz_t m;
    mpz_init(m);
    mpz_sub_ui(m, b, game->d);
    mpz_submul_ui(m, a, game->s);
    if (mpz_sgn(m) < 0)
        mpz_set_ui(m, 0);
    mpz_tdiv_q_ui(m, m, game->t);
    pairs_a_of(game, m, a);
    pairs_b_of(game, m, a, b);
    mpz_clear(m);
}

/* Takes a <= b, not both 0. */
static WythoffOutcome play_pairs(const Quotient *game, mpz_t a, mpz_t b)
{
    WythoffOutcome outcome = WYTHOFF_N;
    mpz_t n, partner;
    mpz_inits(n, partner, NULL);
    if (pairs_find_a(game, a, n)) {
        pairs_b_of(game, n, a, partner);
        int excess = mpz_cmp(b, partner);
        if (excess == 0)
            outcome = WYTHOFF_P;
        else if (excess > 0)
            mpz_set(b, partner);
        else
            move_to_pair(game, a, b);
    } else {
        /* Of the heaps up to a, n + 1 are some A and the others some B. So a = B(a - n - d), and
         * the formula for B gives the A that goes with it. */
        mpz_sub(n, a, n);
        mpz_sub_ui(n, n, game->d);
        mpz_sub_ui(b, a, game->d);
        mpz_submul_ui(b, n, game->t);
        mpz_divexact_ui(b, b, game->s);
    }
    mpz_clears(n, partner, NULL);
    return outcome;
}

/* Misere play with s = t = 1 has (0,1) and (2,2) in place of normal play's (0,0) and (1,2). */
static WythoffOutcome play_exception(const Quotient *game, mpz_t a, mpz_t b)
{
    if (mpz_cmp_ui(a, 3) < 0) {
        unsigned long partner = mpz_cmp_ui(a, 2) == 0 ? 2 : 1 - mpz_get_ui(a);
        if (mpz_cmp_ui(b, partner) == 0)
            return WYTHOFF_P;
        mpz_set_ui(b, partner);
        return WYTHOFF_N;
    }
    WythoffOutcome outcome = play_pairs(game, a, b);
    if (mpz_cmp_ui(a, 0) == 0) {
        mpz_set_ui(a, 2);
        mpz_set_ui(b, 2);
    } else if (mpz_cmp_ui(a, 1) == 0) {
        mpz_set_ui(a, 0);
        mpz_set_ui(b, 1);
    }
    return outcome;
}

static WythoffOutcome play_quotients(const WythoffGame *game, mpz_t x, mpz_t y)
{
    Quotient quotient = formula_quotient(game);
    unsigned long x_rest = mpz_tdiv_q_ui(x, x, quotient.unit);
    unsigned long y_rest = mpz_tdiv_q_ui(y, y, quotient.unit);
    bool ordered = mpz_cmp(x, y) <= 0;
    mpz_ptr a = ordered ? x : y, b = ordered ? y : x;
    WythoffOutcome outcome;
    if (mpz_sgn(b) == 0)
        outcome = game->misere ? WYTHOFF_NO_MOVE : WYTHOFF_P;
    else if (quotient.exceptional)
        outcome = play_exception(&quotient, a, b);
    else
        outcome = play_pairs(&quotient, a, b);
    mpz_mul_ui(x, x, quotient.unit);
    mpz_mul_ui(y, y, quotient.unit);
    mpz_add_ui(x, x, x_rest);
    mpz_add_ui(y, y, y_rest);
    return outcome;
}

/* ---- the odd games ---- */

static bool allows_amount(const MoveSet *set, const mpz_t amount)
{
    return move_set_has(set, set->modulus + (int64_t)mpz_tdiv_ui(amount, set->modulus));
}

/* wythoff_is_move for long numbers, in a game with a free diagonal. */
static bool is_long_move(const WythoffGame *game, const mpz_t k, const mpz_t l)
{
    if (mpz_sgn(k) < 0 || mpz_sgn(l) < 0)
        return false;
    if (mpz_sgn(l) == 0)
        return mpz_sgn(k) > 0 && allows_amount(&game->x_moves, k);
    if (mpz_sgn(k) == 0)
        return allows_amount(&game->y_moves, l);
    bool k_larger = mpz_cmp(k, l) > 0;
    mpz_t bound;
    mpz_init_set_ui(bound, game->t);
    mpz_addmul_ui(bound, k_larger ? l : k, game->s);
    bool within = mpz_cmp(k_larger ? k : l, bound) < 0;
    mpz_clear(bound);
    return within;
}

/* The search for a P-position at or one move from (x, y). */
typedef struct {
    const WythoffGame *game;
    mpz_srcptr x, y;
    WythoffOutcome outcome;
    mpz_t j, k, l; /* a place on a ray, and the amounts that lead there */
    mpz_t slope, best_k, best_l;
} RaySearch;

static void measure_amounts(RaySearch *search, const PositionRay *ray)
{
    mpz_sub_ui(search->k, search->x, ray->x);
    mpz_submul_ui(search->k, search->j, ray->dx);
    mpz_sub_ui(search->l, search->y, ray->y);
    mpz_submul_ui(search->l, search->j, ray->dy);
}

static void try_place(RaySearch *search, const PositionRay *ray)
{
    if (mpz_sgn(search->j) < 0)
        return;
    measure_amounts(search, ray);
    if (mpz_sgn(search->k) == 0 && mpz_sgn(search->l) == 0) {
        search->outcome = WYTHOFF_P;
    } else if (search->outcome == WYTHOFF_NO_MOVE &&
               is_long_move(search->game, search->k, search->l)) {
        search->outcome = WYTHOFF_N;
        mpz_set(search->best_k, search->k);
        mpz_set(search->best_l, search->l);
    }
}

/* Tries the places around where a ray crosses the line p*k - q*l + r = 0, if it does. */
static void try_crossing(RaySearch *search, const PositionRay *ray, int64_t p, int64_t q, int64_t r)
{
    mpz_set_si(search->slope, p * ray->dx);
    mpz_set_si(search->j, q);
    mpz_submul_ui(search->slope, search->j, ray->dy);
    if (mpz_sgn(search->slope) == 0)
        return;
    mpz_set_ui(search->j, 0);
    measure_amounts(search, ray);
    mpz_set_si(search->j, r);
    mpz_addmul_ui(search->j, search->k, p);
    mpz_submul_ui(search->j, search->l, q);
    mpz_fdiv_q(search->j, search->j, search->slope);
    mpz_sub_ui(search->j, search->j, 1);
    for (int i = 0; i < 3; i++) {
        try_place(search, ray);
        mpz_add_ui(search->j, search->j, 1);
    }
}

/* The places of a ray that a diagonal move reaches are consecutive, and end at its start or beside
 * one of the four lines that bound those moves. Rook moves lie on two of the lines, and along a ray
 * their amounts change by even steps. */
static WythoffOutcome play_rays(const WythoffGame *game, mpz_t x, mpz_t y)
{
    PositionRay rays[FORMULA_MAX_RAYS];
    size_t ray_count = formula_rays(game, rays);
    RaySearch search = {.game = game, .x = x, .y = y, .outcome = WYTHOFF_NO_MOVE};
    mpz_inits(search.j, search.k, search.l, search.slope, search.best_k, search.best_l, NULL);
    for (const PositionRay *ray = rays; ray < rays + ray_count; ray++) {
        mpz_set_ui(search.j, 0);
        try_place(&search, ray);
        try_crossing(&search, ray, 1, 0, 0);
        try_crossing(&search, ray, 0, 1, 0);
        try_crossing(&search, ray, game->s, 1, game->t);
        try_crossing(&search, ray, 1, game->s, -game->t);
    }
    if (search.outcome == WYTHOFF_N) {
        mpz_sub(x, x, search.best_k);
        mpz_sub(y, y, search.best_l);
    }
    mpz_clears(search.j, search.k, search.l, search.slope, search.best_k, search.best_l, NULL);
    return search.outcome;
}

/* ---- games without a formula ---- */

typedef struct {
    WythoffVisitor visitor;
    Referee referee;
    int64_t x, y;       /* the position */
    int64_t options;    /* the P-positions found within one move */
    int64_t to_x, to_y; /* the last of them */
    WythoffOutcome outcome;
} ColumnSearch;

/* Ends the solver as soon as the outcome is known. */
static bool search_column(WythoffVisitor *visitor, const WythoffColumn *column, Error *error)
{
    ColumnSearch *search = (ColumnSearch *)visitor;
    int64_t k = search->x - column->x;
    for (size_t i = 0; i < column->count; i++) {
        for (int64_t y = column->rows[i]; y < column->rows[i] + column->length; y++) {
            bool here = k == 0 && y == search->y;
            if (here || (referee_allows(&search->referee, k, search->y - y) &&
                         ++search->options > search->referee.game->blocks)) {
                search->outcome = here ? WYTHOFF_P : WYTHOFF_N;
                search->to_x = column->x;
                search->to_y = y;
                return error_set(error, STATUS_STOPPED, "the outcome is known");
            }
        }
    }
    return !search->referee.failed;
}

static bool play_by_solving(const WythoffGame *game, mpz_t x, mpz_t y, WythoffOutcome *outcome,
                            Error *error)
{
    mpz_srcptr larger = mpz_cmp(x, y) > 0 ? x : y;
    bool varies = wythoff_moves_vary(game);
    int limit = varies ? WYTHOFF_MAX_VARYING_HEAP : WYTHOFF_MAX_SOLVED_HEAP;
    if (mpz_cmp_ui(larger, limit) > 0)
        return error_set(error, STATUS_USAGE,
                         "this game is solved from its rules, so its heaps are limited to %d%s; "
                         "the named games take heaps of any length",
                         limit, varies ? " while 'move' reads x or y" : "");
    WythoffSquare square = {game, mpz_get_si(larger) + 1, mpz_get_si(x) + 1, UINT64_C(2) << 30,
                            .cure = "solve this game with the command 'wythoff' and more 'memory'"};
    ColumnSearch search = {{search_column, square.height},
                           referee_of(game, expression_evaluate, error),
                           mpz_get_si(x),
                           mpz_get_si(y),
                           .outcome = WYTHOFF_NO_MOVE};
    int64_t count;
    if (referee_enter(&search.referee, search.x, search.y))
        search.outcome = game->misere ? WYTHOFF_NO_MOVE : WYTHOFF_P;
    else if (search.referee.failed ||
             (!wythoff_fast.solve(&square, &search.visitor, &count, error) &&
              error->status != STATUS_STOPPED))
        return false;
    *outcome = search.outcome;
    if (search.outcome == WYTHOFF_N) {
        mpz_set_si(x, search.to_x);
        mpz_set_si(y, search.to_y);
    }
    return true;
}

bool wythoff_query(const WythoffGame *game, mpz_t x, mpz_t y, WythoffOutcome *outcome, Error *error)
{
    if (!wythoff_has_formula(game))
        return play_by_solving(game, x, y, outcome, error);
    bool has_pairs = game->name == WYTHOFF_ST || game->name == WYTHOFF_MODULAR;
    *outcome = has_pairs ? play_quotients(game, x, y) : play_rays(game, x, y);
    return true;
}

/* ---- heaps as text ---- */

typedef struct {
    const WythoffGame *game;
    const char *x, *y;
    WythoffAnswer *answer;
} TextQuery;

static bool write_decimal(const mpz_t heap, char **text, Error *error)
{
    *text = malloc(mpz_sizeinbase(heap, 10) + 2);
    if (!*text)
        return error_set(error, STATUS_FAILED, "out of memory");
    mpz_get_str(*text, 10, heap);
    return true;
}

static bool answer_text(void *context, Error *error)
{
    const TextQuery *query = context;
    WythoffAnswer *answer = query->answer;
    mpz_t x, y;
    mpz_inits(x, y, NULL);
    bool ok = heap_parse(query->x, x, error) && heap_parse(query->y, y, error) &&
              wythoff_query(query->game, x, y, &answer->outcome, error) &&
              (answer->outcome != WYTHOFF_N ||
               (write_decimal(x, &answer->x, error) && write_decimal(y, &answer->y, error)));
    mpz_clears(x, y, NULL);
    return ok;
}

bool wythoff_query_text(const WythoffGame *game, const char *x, const char *y,
                        WythoffAnswer *answer, Error *error)
{
    *answer = (WythoffAnswer){0};
    if (gmp_guard(answer_text, &(TextQuery){game, x, y, answer}, error))
        return true;
    free(answer->x);
    free(answer->y);
    *answer = (WythoffAnswer){0};
    return false;
}
