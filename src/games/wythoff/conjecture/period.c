/* A row of Grundy values has an additive period if G(y + period) - G(y) is constant from some y on,
 * which is to say that the differences of neighbours repeat. The Z-algorithm, run backwards from
 * the end of the first half, finds in one pass how far back they do so for every period. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "games/wythoff/conjecture/conjecture.h"

enum { FEWEST_REPEATS = 8 };

/* Of the periods that are seen twice, finds that with the most differences that repeat, and returns
 * their number. `last` is the last of length + 1 values. */
static size_t best_period(const int32_t *last, size_t length, size_t *period)
{
    size_t *repeats = alloc_zeroed(length, sizeof *repeats), most = 0;
    for (size_t shift = 1, left = 0, right = 0; shift < length; shift++) {
        size_t count = 0;
        if (shift < right)
            count = repeats[shift - left] < right - shift ? repeats[shift - left] : right - shift;
        for (const int32_t *at = last - count;
             shift + count < length && at[0] - at[-1] == *(at - shift) - *(at - shift - 1); at--)
            count++;
        repeats[shift] = count;
        if (shift + count > right) {
            left = shift;
            right = shift + count;
        }
        if (count >= shift && count > most) {
            most = count;
            *period = shift;
        }
    }
    free(repeats);
    return most;
}

bool conjecture_period(int64_t x, const int32_t *values, size_t count, Conjecture *found)
{
    size_t half = count / 2, period = 0;
    size_t repeats = half ? best_period(values + half - 1, half - 1, &period) : 0;
    if (repeats < FEWEST_REPEATS)
        return false;
    size_t start = half - 1 - period - repeats;
    int32_t saltus = values[start + period] - values[start];
    for (size_t y = half; y < count; y++)
        if (values[y] - values[y - period] != saltus)
            return false;
    char rise[16] = "";
    if (saltus)
        snprintf(rise, sizeof rise, " %c %d", saltus > 0 ? '+' : '-', abs(saltus));
    char *formula = alloc_printf("G(%" PRId64 ", y + %zu) = G(%" PRId64 ", y)%s for y >= %zu", x,
                                 period, x, rise, start);
    *found = (Conjecture){"period", formula, (int64_t)(count - half)};
    return true;
}
