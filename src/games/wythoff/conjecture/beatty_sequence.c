/* Any finite piece of a Beatty sequence fits a range of alpha, and so fits rationals with large
 * denominators. What marks the true alpha is that its equation has small coefficients. So the
 * equations are tried by size, and then beta = (u + v*alpha)/w by the size of v and w. */
#include "games/wythoff/conjecture/beatty_sequence.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/expression/primes.h"

/* Of A*f^2 + B*f + C = 0 for alpha's fractional part f, and of v and w. With these limits, and n
 * and the terms below 2^31, no product here passes 2^127. */
enum { MAX_A = 32, MAX_B = 256, MAX_OFFSET_SIZE = 24 };

typedef __int128 Wide;

static Wide floor_quotient(Wide a, Wide positive)
{
    return a / positive - (a % positive < 0);
}

/* The floor of (whole + roots*sqrt(radicand)) / divisor. */
static Wide floor_of(Wide whole, Wide roots, int64_t radicand, Wide divisor)
{
    Wide root = (Wide)count_sqrt((Count)(roots * roots * radicand));
    return floor_quotient(whole + (roots < 0 ? -root - 1 : root), divisor);
}

static int sign_of(Wide whole, Wide roots, int64_t radicand)
{
    Wide larger = whole * whole > roots * roots * radicand ? whole : roots;
    return (larger > 0) - (larger < 0);
}

static Surd lowest_terms(Surd number)
{
    int64_t common =
        (int64_t)count_gcd(count_gcd(imaxabs(number.whole), imaxabs(number.roots)), number.divisor);
    return (Surd){number.whole / common, number.roots / common, number.radicand,
                  number.divisor / common};
}

int64_t beatty_term(const BeattySequence *sequence, int64_t n)
{
    Surd alpha = sequence->alpha, beta = sequence->beta;
    return (int64_t)floor_of(
        (Wide)alpha.whole * n * beta.divisor + (Wide)beta.whole * alpha.divisor,
        (Wide)alpha.roots * n * beta.divisor + (Wide)beta.roots * alpha.divisor, alpha.radicand,
        (Wide)alpha.divisor * beta.divisor);
}

typedef struct {
    const int64_t *terms;
    int64_t first, end;
    int64_t least, most; /* the n at which terms[n] - alpha*n is so, for the alpha last tried */
} BeattyFit;

/* The sign of (terms[i] - alpha*i) - (terms[j] - alpha*j) - margin. */
static int compare_residues(const BeattyFit *fit, Surd alpha, int64_t i, int64_t j, int margin)
{
    Wide rise = fit->terms[i] - fit->terms[j] - margin;
    return sign_of(rise * alpha.divisor - (Wide)alpha.whole * (i - j), (Wide)alpha.roots * (j - i),
                   alpha.radicand);
}

/* Some beta fits if terms[n] - alpha*n stays within a range of less than 1. */
static bool slope_fits(BeattyFit *fit, Surd alpha)
{
    fit->least = fit->most = fit->first;
    for (int64_t n = fit->first + 1; n < fit->end; n++) {
        if (compare_residues(fit, alpha, n, fit->most, 0) > 0)
            fit->most = n;
        else if (compare_residues(fit, alpha, n, fit->least, 0) < 0)
            fit->least = n;
        else
            continue;
        if (compare_residues(fit, alpha, fit->most, fit->least, 1) >= 0)
            return false;
    }
    return true;
}

/* The root of a*f^2 + b*f + c = 0 at which it rises, or else falls. False unless it is irrational.
 */
static bool root_of(int64_t a, int64_t b, int64_t c, bool rises, Surd *root)
{
    *root = (Surd){-b, rises ? 1 : -1, b * b - 4 * a * c, 2 * a};
    for (int64_t factor = 2; factor * factor <= root->radicand; factor++)
        for (; root->radicand % (factor * factor) == 0; root->radicand /= factor * factor)
            root->roots *= factor;
    return root->radicand > 1;
}

typedef struct {
    Wide above, below; /* the second is positive */
} Ratio;

/* Alpha lies strictly between whole + low and whole + high. */
typedef struct {
    int64_t whole;
    Ratio low, high;
} SlopeRange;

static bool ratio_less(Ratio a, Ratio b)
{
    return a.above * b.below < b.above * a.below;
}

/* Any two terms bound the slope, and the first and last few do so best. False if no slope is left.
 */
static bool bound_slope(const BeattyFit *fit, SlopeRange *range)
{
    enum { FEW = 64 };
    int64_t last = fit->end - 1, rise = fit->terms[last] - fit->terms[fit->first];
    *range = (SlopeRange){rise / (last - fit->first), {-2, 1}, {2, 1}};
    for (int64_t i = fit->first; i < fit->first + FEW; i++)
        for (int64_t j = last; j > i && j > last - FEW; j--) {
            Wide rest = fit->terms[j] - fit->terms[i] - range->whole * (j - i);
            Ratio low = {rest - 1, j - i}, high = {rest + 1, j - i};
            range->low = ratio_less(range->low, low) ? low : range->low;
            range->high = ratio_less(high, range->high) ? high : range->high;
        }
    return rise >= 0 && ratio_less(range->low, range->high);
}

/* The floor of a*f^2 + b*f. */
static int64_t floor_at(int64_t a, int64_t b, Ratio f)
{
    return (int64_t)floor_quotient((a * f.above + b * f.below) * f.above, f.below * f.below);
}

/* Tries the equations with these a and b whose sign changes within the range. */
static bool try_equations(BeattyFit *fit, int64_t a, int64_t b, const SlopeRange *range,
                          Surd *alpha)
{
    int64_t at_low = floor_at(a, b, range->low), at_high = floor_at(a, b, range->high);
    bool rises = at_low < at_high;
    for (int64_t value = (rises ? at_low : at_high) + 1; value <= (rises ? at_high : at_low);
         value++) {
        if (!a)
            *alpha = (Surd){value, 0, 1, b};
        else if (!root_of(a, b, -value, rises, alpha))
            continue;
        alpha->whole += range->whole * alpha->divisor;
        if (sign_of(alpha->whole, alpha->roots, alpha->radicand) >= 0 && slope_fits(fit, *alpha))
            return true;
    }
    return false;
}

/* An equation's size is about the number of those that are no larger. */
static bool fit_slope(BeattyFit *fit, Surd *best)
{
    SlopeRange range;
    if (!bound_slope(fit, &range))
        return false;
    int64_t least_size = INT64_MAX;
    for (int64_t a = 0; a <= MAX_A; a++)
        for (int64_t b = a == 0; b <= MAX_B; b++) {
            int64_t size = (a + 1) * (a + b) * (a + b);
            Surd alpha;
            if (size < least_size && (try_equations(fit, a, b, &range, &alpha) ||
                                      (a && b && try_equations(fit, a, -b, &range, &alpha)))) {
                least_size = size;
                *best = lowest_terms(alpha);
            }
        }
    return least_size < INT64_MAX && slope_fits(fit, *best);
}

/* Takes the least beta = (u + v*alpha)/w that reaches the term which needs most, and sees whether
 * it stays below the next integer at the term which needs least. */
static bool offset_fits(const BeattyFit *fit, int64_t v, int64_t w, BeattySequence *sequence)
{
    Surd alpha = sequence->alpha;
    Wide multiple = (Wide)w * fit->most + v;
    Wide u =
        (Wide)w * fit->terms[fit->most] -
        floor_of(alpha.whole * multiple, alpha.roots * multiple, alpha.radicand, alpha.divisor);
    sequence->beta = lowest_terms((Surd){(int64_t)(u * alpha.divisor) + v * alpha.whole,
                                         v * alpha.roots, alpha.radicand, w * alpha.divisor});
    return beatty_term(sequence, fit->least) == fit->terms[fit->least];
}

bool beatty_fit(const int64_t *terms, size_t first, size_t count, int64_t likely,
                BeattySequence *found)
{
    BeattyFit fit = {terms, (int64_t)first, .end = (int64_t)count};
    if (count < first + 2 || !fit_slope(&fit, &found->alpha))
        return false;
    if (!found->alpha.roots)
        return offset_fits(&fit, 0, found->alpha.divisor, found);
    for (int64_t v = 0; v < likely && likely <= MAX_B; v++)
        if (offset_fits(&fit, v, likely, found))
            return true;
    for (int64_t size = 1; size <= MAX_OFFSET_SIZE; size++)
        for (int64_t v = 0; v <= size; v++)
            for (int64_t w = v < size ? size : 1; w <= size; w++)
                if (offset_fits(&fit, v, w, found) || offset_fits(&fit, -v, w, found))
                    return true;
    return false;
}

BeattySequence beatty_plus_line(BeattySequence sequence, int64_t t, int64_t d)
{
    sequence.alpha.whole += t * sequence.alpha.divisor;
    sequence.beta.whole += d * sequence.beta.divisor;
    return sequence;
}

/* Writes an irrational number that is a factor or a term: sqrt(2), (1 + sqrt(5))/2 or sqrt(2)/2. */
static void write_irrational(Surd number, Prediction *prediction)
{
    char root[32];
    snprintf(root, sizeof root, "sqrt(%" PRId64 ")", number.radicand);
    bool first = true;
    formula_write(prediction, "%s", number.whole ? "(" : "");
    formula_write_term(prediction, number.whole, "", &first);
    formula_write_term(prediction, number.roots, root, &first);
    formula_write(prediction, "%s", number.whole ? ")" : "");
    if (number.divisor > 1)
        formula_write(prediction, "/%" PRId64, number.divisor);
}

void beatty_write(const BeattySequence *sequence, Prediction *prediction)
{
    Surd alpha = sequence->alpha, beta = sequence->beta;
    bool floored = alpha.roots || alpha.divisor > 1;
    formula_write(prediction, "%s", floored ? "floor(" : "");
    if (!alpha.roots) {
        formula_write_line(prediction, alpha.whole * beta.divisor, "n", beta.whole * alpha.divisor,
                           alpha.divisor * beta.divisor);
    } else {
        formula_write(prediction, "n*");
        write_irrational(alpha, prediction);
        int sign = sign_of(beta.whole, beta.roots, beta.radicand);
        formula_write(prediction, "%s", sign > 0 ? " + " : sign ? " - " : "");
        beta = (Surd){sign * beta.whole, sign * beta.roots, beta.radicand, beta.divisor};
        if (beta.roots)
            write_irrational(beta, prediction);
        else if (sign)
            formula_write_line(prediction, 0, "", beta.whole, beta.divisor);
    }
    formula_write(prediction, "%s", floored ? ")" : "");
}
