/* Positions whose two heaps are Beatty sequences in the same n, after a few exceptions. They may
 * form several such branches: on each side of the diagonal, one for each remainder of the heaps'
 * difference. A symmetric set needs only the side a <= b. */
#include <stdlib.h>

#include "base/alloc.h"
#include "games/wythoff/conjecture/beatty_sequence.h"
#include "games/wythoff/conjecture/family.h"

enum { MAX_MODULUS = 8, FEWEST_TERMS = 6, MOST_SKIPPED = 8 };

typedef struct {
    BeattySequence x, y;
    int64_t first; /* n starts here */
} Branch;

typedef struct {
    Branch branches[2 * MAX_MODULUS];
    Heaps exceptions[MAX_EXCEPTIONS];
    size_t branch_count, exception_count;
} BranchCover;

/* Where the heaps' difference is t*n + d, one sequence settles the other. Two such sequences that
 * part the integers between them have a beta with the denominator t. */
static bool fit_branch(const int64_t *x, const int64_t *y, size_t first, size_t count,
                       Branch *branch)
{
    int64_t t = y[first + 1] - x[first + 1] - (y[first] - x[first]);
    int64_t d = y[first] - x[first] - t * (int64_t)first;
    for (size_t n = first; n < count; n++)
        if (y[n] != x[n] + t * (int64_t)n + d)
            return beatty_fit(x, first, count, 0, &branch->x) &&
                   beatty_fit(y, first, count, 0, &branch->y);
    if (!beatty_fit(x, first, count, llabs(t), &branch->x))
        return false;
    branch->y = beatty_plus_line(branch->x, t, d);
    return true;
}

/* The first positions are left out of the fit, and are exceptions unless they follow it anyway. */
static bool add_branch(const int64_t *x, const int64_t *y, size_t count, BranchCover *cover)
{
    Branch branch = {.first = (int64_t)count};
    if (count >= FEWEST_TERMS) {
        size_t skipped = count / 4 < MOST_SKIPPED ? count / 4 : MOST_SKIPPED;
        if (!fit_branch(x, y, skipped, count, &branch))
            return false;
        int64_t n = (int64_t)skipped;
        while (n && beatty_term(&branch.x, n - 1) == x[n - 1] &&
               beatty_term(&branch.y, n - 1) == y[n - 1])
            n--;
        branch.first = n;
        cover->branches[cover->branch_count++] = branch;
    }
    if (cover->exception_count + (size_t)branch.first > MAX_EXCEPTIONS)
        return false;
    for (int64_t n = 0; n < branch.first; n++)
        cover->exceptions[cover->exception_count++] = (Heaps){(int32_t)x[n], (int32_t)y[n]};
    return true;
}

static bool cover_by_branches(const PositionSet *half, int modulus, bool symmetric,
                              BranchCover *cover)
{
    int64_t *x = alloc_zeroed(2 * half->count, sizeof *x), *y = x + half->count;
    bool fits = true;
    cover->branch_count = cover->exception_count = 0;
    for (int part = 0; fits && part < (symmetric ? 1 : 2) * modulus; part++) {
        size_t count = 0;
        for (const Heaps *at = half->points; at < half->points + half->count; at++)
            if (abs(at->y - at->x) % modulus + (at->x > at->y) * modulus == part) {
                x[count] = at->x;
                y[count++] = at->y;
            }
        fits = add_branch(x, y, count, cover);
    }
    free(x);
    return fits && cover->branch_count;
}

/* A linear formula says the same of whole slopes more plainly. */
static bool is_linear(const BranchCover *cover)
{
    for (const Branch *at = cover->branches; at < cover->branches + cover->branch_count; at++)
        if (at->x.alpha.roots || at->x.alpha.divisor > 1 || at->y.alpha.roots ||
            at->y.alpha.divisor > 1)
            return false;
    return true;
}

static void predict_both(Prediction *prediction, bool symmetric, int64_t x, int64_t y)
{
    predict(prediction, x, y);
    if (symmetric)
        predict(prediction, y, x);
}

static void predict_branch(const Branch *branch, bool symmetric, Prediction *prediction)
{
    for (int64_t n = branch->first; n <= 2 * prediction_reach(prediction); n++) {
        int64_t x = beatty_term(&branch->x, n), y = beatty_term(&branch->y, n);
        if (x >= prediction_reach(prediction) || y >= prediction_reach(prediction))
            return;
        predict_both(prediction, symmetric, x, y);
    }
}

const char *fit_beatty(const PositionSet *half, Prediction *prediction)
{
    bool symmetric = positions_are_symmetric(half);
    BranchCover cover;
    int modulus = 1;
    while (modulus <= MAX_MODULUS && !cover_by_branches(half, modulus, symmetric, &cover))
        modulus++;
    if (modulus > MAX_MODULUS || is_linear(&cover))
        return NULL;
    for (size_t i = 0; i < cover.branch_count; i++) {
        const Branch *branch = &cover.branches[i];
        formula_write(prediction, "%s%c = ", i ? "; " : "", symmetric ? 'a' : 'x');
        beatty_write(&branch->x, prediction);
        formula_write(prediction, ", %c = ", symmetric ? 'b' : 'y');
        beatty_write(&branch->y, prediction);
        if (branch->first)
            formula_write(prediction, " for n >= %d", (int)branch->first);
        predict_branch(branch, symmetric, prediction);
    }
    formula_write_exceptions(prediction, cover.exceptions, cover.exception_count);
    for (size_t i = 0; i < cover.exception_count; i++)
        predict_both(prediction, symmetric, cover.exceptions[i].x, cover.exceptions[i].y);
    return "beatty";
}
