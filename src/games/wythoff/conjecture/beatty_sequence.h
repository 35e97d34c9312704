/* Beatty sequences floor(alpha*n + beta), where alpha is rational or a quadratic irrational and
 * beta lies in the same field. All the arithmetic is in integers. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_CONJECTURE_BEATTY_SEQUENCE_H
#define GAMECENSUS_GAMES_WYTHOFF_CONJECTURE_BEATTY_SEQUENCE_H

#include "games/wythoff/conjecture/prediction.h"

/* The number (whole + roots*sqrt(radicand)) / divisor. The divisor is positive, and the radicand
 * has no square factor. A rational number has no roots. */
typedef struct {
    int64_t whole, roots, radicand, divisor;
} Surd;

typedef struct {
    Surd alpha, beta;
} BeattySequence;

int64_t beatty_term(const BeattySequence *sequence, int64_t n);

/* Finds the simplest sequence whose terms from n = first on are terms[first] to terms[count - 1].
 * Its alpha is not negative. If `likely` is positive, a beta with that denominator is preferred. */
bool beatty_fit(const int64_t *terms, size_t first, size_t count, int64_t likely,
                BeattySequence *found);

/* The sequence with t*n + d added to each term. */
BeattySequence beatty_plus_line(BeattySequence sequence, int64_t t, int64_t d);

void beatty_write(const BeattySequence *sequence, Prediction *prediction);

#endif
