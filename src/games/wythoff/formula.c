#include "games/wythoff/formula.h"

#include <string.h>

#include "base/alloc.h"

#define RAYS(...)                                                                                  \
    copy_rays(rays, (const PositionRay[]){__VA_ARGS__},                                            \
              sizeof((const PositionRay[]){__VA_ARGS__}) / sizeof(PositionRay))

static size_t copy_rays(PositionRay *rays, const PositionRay *listed, size_t count)
{
    memcpy(rays, listed, count * sizeof *rays);
    return count;
}

static size_t odd_arbitrary_rays(int64_t s, int64_t t, bool misere, PositionRay *rays)
{
    if (s + t == 2)
        return misere ? RAYS({0, 1, 0, 0}, {2, 2, 2, 0}, {1, 0, 2, 0})
                      : RAYS({0, 0, 2, 0}, {1, 2, 2, 0});
    return misere ? RAYS({0, 1, 2, 2 * s + t}, {1, 0, 2, 0})
                  : RAYS({0, 0, 2, 0}, {1, s + t, 2, 2 * s + t});
}

static size_t odd_odd_rays(int64_t s, int64_t t, bool misere, PositionRay *rays)
{
    if (!misere)
        return RAYS({0, 0, 0, 2}, {2, 0, 2, 0});
    if (s + t == 2)
        return RAYS({0, 1, 0, 2}, {1, 0, 2, 0}, {2, 2, 0, 2}, {4, 2, 2, 0});
    return RAYS({0, 1, 0, 2}, {1, 0, 2, 0});
}

static size_t odd_even_rays(int64_t s, int64_t t, bool misere, PositionRay *rays)
{
    int64_t c = s + t + 1, f = 1 - t + (s % 2 == 0);
    if (!misere && s + t == 2)
        return RAYS({0, 0, 2, 0}, {0, 1, 2, 0}, {1, 3, 2, 4}, {1, 4, 2, 4});
    if (!misere)
        return RAYS({0, 0, 2, 0}, {0, 1, 2, 2 * c}, {1, c, 2, 2 * c}, {1, c + 1, 2, 2 * c});
    size_t start = RAYS({0, 2, 0, 0}, {0, 3, 0, 0}, {1, 0, 2, 0});
    rays += start;
    if (s + t == 2)
        return start + RAYS({1, 1, 2, 0}, {2, 3, 0, 0}, {2, 6, 2, 4}, {4, 9, 2, 4});
    return start + RAYS({1, 1, 0, 0}, {2, 2 * s + t + 3, 0, 0}, {2, 2 * s + t + 4, 0, 0},
                        {3, 3 * c + f, 2, 2 * c}, {4, 4 * c + f - 1, 2, 2 * c},
                        {4, 4 * c + f, 2, 2 * c});
}

size_t formula_rays(const WythoffGame *game, PositionRay rays[FORMULA_MAX_RAYS])
{
    switch (game->name) {
    case WYTHOFF_ODD_ARBITRARY:
        return odd_arbitrary_rays(game->s, game->t, game->misere, rays);
    case WYTHOFF_ODD_ODD:
        return odd_odd_rays(game->s, game->t, game->misere, rays);
    case WYTHOFF_ODD_EVEN:
        return odd_even_rays(game->s, game->t, game->misere, rays);
    default:
        return 0;
    }
}

Quotient formula_quotient(const WythoffGame *game)
{
    int64_t unit = game->x_moves.modulus, t = (game->t + unit - 1) / unit;
    bool exceptional = game->misere && game->s == 1 && t == 1;
    return (Quotient){game->s, t, unit, game->misere && !exceptional, exceptional};
}

/* A row at or past the square's edge is as good as any other there. */
static int64_t clip(const FormulaReader *formula, __int128 row)
{
    return row < formula->size ? (int64_t)row : formula->size;
}

static FormulaPair pair_of(const FormulaReader *formula, int64_t n, int64_t a)
{
    const Quotient *game = &formula->quotient;
    return (FormulaPair){n, a,
                         clip(formula, (__int128)game->s * a + (__int128)game->t * n + game->d)};
}

/* The next A is the least integer above the last that is no B, and no two B are neighbours. The
 * pair that follows in memory knows the next B. */
static void pair_advance(const FormulaReader *formula, FormulaPair *pair)
{
    int64_t a = pair->a + 1;
    if (pair[1].b < a)
        pair_advance(formula, pair + 1);
    *pair = pair_of(formula, pair->n + 1, a + (pair[1].b == a));
}

void formula_start(FormulaReader *formula, const WythoffGame *game, int64_t size)
{
    formula->size = size;
    formula->x = -1;
    formula->alternate = size;
    formula->ray_count = formula_rays(game, formula->rays);
    if (formula->ray_count)
        return;
    formula->quotient = formula_quotient(game);
    formula->block_end = formula->next_n = 0;
    /* In normal play pair 0 is (0, 0), whose B excludes nothing. */
    int first = 1 - formula->quotient.d;
    FormulaPair pair = pair_of(formula, first, first);
    for (size_t i = 0; i < LENGTH_OF(formula->lagging); i++)
        formula->lagging[i] = pair;
}

/* The heap that makes a P-position with each heap in turn. */
static int64_t next_partner(FormulaReader *formula, int64_t heap)
{
    int64_t partner;
    if (heap == formula->lagging[0].b) {
        partner = formula->lagging[0].a;
        pair_advance(formula, formula->lagging);
    } else {
        partner = pair_of(formula, formula->next_n++, heap).b;
    }
    if (formula->quotient.exceptional && heap < 3)
        return heap == 2 ? 2 : 1 - heap;
    return partner;
}

static void next_quotient_column(FormulaReader *formula)
{
    int64_t unit = formula->quotient.unit;
    if (formula->x < formula->block_end)
        return;
    __int128 first = (__int128)next_partner(formula, formula->x / unit) * unit;
    formula->runs[0] = (RowRun){clip(formula, first), clip(formula, first + unit)};
    formula->run_count = 1;
    formula->block_end += unit;
}

static void next_ray_column(FormulaReader *formula)
{
    formula->run_count = 0;
    formula->alternate = formula->size;
    for (const PositionRay *ray = formula->rays; ray < formula->rays + formula->ray_count; ray++) {
        int64_t along = formula->x - ray->x;
        if (ray->dx ? along < 0 || along % 2 : along != 0)
            continue;
        int64_t y = clip(formula, ray->y + (__int128)ray->dy * (along / 2));
        if (!ray->dx && ray->dy)
            formula->alternate = y;
        else
            formula->runs[formula->run_count++] = (RowRun){y, y + 1};
    }
}

void formula_next_column(FormulaReader *formula)
{
    formula->x++;
    if (formula->ray_count)
        next_ray_column(formula);
    else
        next_quotient_column(formula);
}

RowRun formula_run(const FormulaReader *formula, int64_t from)
{
    int64_t alternate = formula->alternate;
    int64_t y = clip(formula, from <= alternate ? alternate : from + (from - alternate) % 2);
    RowRun best = {y, y + 1};
    for (const RowRun *run = formula->runs; run < formula->runs + formula->run_count; run++)
        if (run->end > from && run->first < best.first)
            best = (RowRun){run->first > from ? run->first : from, run->end};
    return best;
}

int64_t formula_compare(FormulaReader *formula, const WythoffColumn *column)
{
    formula_next_column(formula);
    int64_t agreed = 0; /* the rows below this */
    for (size_t i = 0; i < column->count; i++) {
        int64_t end = clip(formula, column->rows[i] + column->length);
        for (int64_t y = column->rows[i]; y < end; y = agreed) {
            RowRun run = formula_run(formula, agreed);
            if (run.first != y)
                return run.first < y ? run.first : y;
            agreed = run.end < end ? run.end : end;
        }
    }
    int64_t missed = formula_run(formula, agreed).first;
    return missed < formula->size ? missed : -1;
}
