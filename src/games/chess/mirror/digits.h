/* Weights on their way from one level to the next. A weight has 128 bits, but nearly all need few,
 * and memory is dear. So a child travels once for each nonzero digit of its weight, in base 2^29.
 */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_DIGITS_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_DIGITS_H

#include <string.h>

#include "games/chess/mirror/rules/key.h"

typedef uint32_t Digit; /* its value, and above that its place */

enum { DIGIT_BITS = 29, DIGIT_BASE = 1 << DIGIT_BITS, MOST_DIGITS = 128 / DIGIT_BITS + 1 };

/* Takes the lowest nonzero digit out of a weight that is not 0. */
ALWAYS_INLINE Digit pop_digit(Count *weight)
{
    Digit place = 0;
    Count rest = *weight;
    for (; __builtin_expect(!(rest % DIGIT_BASE), 0); rest /= DIGIT_BASE)
        place++;
    Digit value = (Digit)(rest % DIGIT_BASE);
    *weight = place ? *weight - ((Count)value << DIGIT_BITS * place) : rest - value;
    return place << DIGIT_BITS | value;
}

static __attribute__((noinline, cold)) void add_any_digit(Count *weight, Digit digit,
                                                          bool *overflowed)
{
    *overflowed |=
        !count_add(weight, (Count)(digit % DIGIT_BASE) << DIGIT_BITS * (digit / DIGIT_BASE));
}

/* Mostly only the lower half of the weight changes. */
ALWAYS_INLINE void add_digit(Count *weight, Digit digit, bool *overflowed)
{
    uint64_t low = 0;
    if (__builtin_expect(digit >= DIGIT_BASE, 0) ||
        __builtin_expect(__builtin_add_overflow((uint64_t)*weight, digit, &low), 0))
        add_any_digit(weight, digit, overflowed);
    else
        memcpy(weight, &low, sizeof low);
}

#endif
