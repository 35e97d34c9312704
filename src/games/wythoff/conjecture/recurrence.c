/* Pairs (a, b) and (b, a), numbered n from 0, where a is the least number that no earlier pair uses
 * and b = s*a + t*n + d. The first few pairs may be exceptions. */
#include <stdlib.h>

#include "base/alloc.h"
#include "games/wythoff/conjecture/family.h"

typedef struct {
    int64_t s, t, d;
} Recurrence;

static __int128 partner(const Recurrence *rule, int64_t a, int64_t n)
{
    return (__int128)rule->s * a + (__int128)rule->t * n + rule->d;
}

/* A step from one pair to the next raises b by s times a's rise, plus t. So the last step and the
 * latest in which a rises otherwise give s. Where all are alike, any s will do. */
static bool solve_for_rule(const Heaps *pairs, size_t count, Recurrence *rule)
{
    const Heaps *last = &pairs[count - 1];
    int64_t a_rise = last->x - last[-1].x, b_rise = last->y - last[-1].y;
    rule->s = 1;
    for (const Heaps *pair = last - 1; pair > pairs; pair--) {
        int64_t other = pair->x - pair[-1].x - a_rise;
        if (other) {
            rule->s = (pair->y - pair[-1].y - b_rise) / other;
            break;
        }
    }
    rule->t = b_rise - rule->s * a_rise;
    rule->d = 0;
    __int128 d = last->y - partner(rule, last->x, (int64_t)count - 1);
    rule->d = (int64_t)d;
    return rule->d == d;
}

/* The numbers that the pairs use, as far as `reach`. */
typedef struct {
    bool *used;
    int64_t reach, mex;
} UsedNumbers;

static void use_pair(UsedNumbers *numbers, int64_t a, int64_t b)
{
    numbers->used[a] = true;
    if (b < numbers->reach)
        numbers->used[b] = true;
    while (numbers->mex < numbers->reach && numbers->used[numbers->mex])
        numbers->mex++;
}

/* The number of the first pair from which on the rule holds. */
static size_t first_regular(const Heaps *pairs, size_t count, const Recurrence *rule, int64_t reach)
{
    UsedNumbers numbers = {alloc_zeroed((size_t)reach, sizeof(bool)), .reach = reach};
    size_t first = 0;
    for (size_t n = 0; n < count; n++) {
        if (pairs[n].x != numbers.mex || pairs[n].y != partner(rule, pairs[n].x, (int64_t)n))
            first = n + 1;
        use_pair(&numbers, pairs[n].x, pairs[n].y);
    }
    free(numbers.used);
    return first;
}

static void predict_pairs(const Heaps *pairs, size_t first, const Recurrence *rule,
                          Prediction *prediction)
{
    int64_t reach = prediction_reach(prediction);
    UsedNumbers numbers = {alloc_zeroed((size_t)reach, sizeof(bool)), .reach = reach};
    for (size_t n = 0; n < first || numbers.mex < prediction_reach(prediction); n++) {
        int64_t a = n < first ? pairs[n].x : numbers.mex;
        __int128 exact = n < first ? pairs[n].y : partner(rule, a, (int64_t)n);
        int64_t b = exact < 0 ? -1 : exact < reach ? (int64_t)exact : reach;
        predict(prediction, a, b);
        predict(prediction, b, a);
        use_pair(&numbers, a, b < 0 ? a : b);
    }
    free(numbers.used);
}

static void write_rule(const Heaps *pairs, size_t first, const Recurrence *rule,
                       Prediction *prediction)
{
    bool empty = true;
    formula_write(prediction, "a = mex, b = ");
    formula_write_term(prediction, rule->s, "a", &empty);
    formula_write_term(prediction, rule->t, "n", &empty);
    formula_write_term(prediction, rule->d, "", &empty);
    if (first)
        formula_write(prediction, " for n >= %zu", first);
    formula_write_exceptions(prediction, pairs, first);
}

const char *fit_recurrence(const PositionSet *half, Prediction *prediction)
{
    enum { FEWEST_REGULAR = 4 };
    Heaps *pairs = alloc_zeroed(half->count, sizeof *pairs);
    size_t count = 0;
    for (size_t i = 0; i < half->count; i++)
        if (half->points[i].x <= half->points[i].y)
            pairs[count++] = half->points[i];
    Recurrence rule;
    size_t first = count;
    if (count >= FEWEST_REGULAR && solve_for_rule(pairs, count, &rule))
        first = first_regular(pairs, count, &rule, half->size);
    bool fits = first + FEWEST_REGULAR <= count && first <= count / 2 && first <= MAX_EXCEPTIONS;
    if (fits) {
        write_rule(pairs, first, &rule, prediction);
        predict_pairs(pairs, first, &rule, prediction);
    }
    free(pairs);
    return fits ? "recurrence" : NULL;
}
