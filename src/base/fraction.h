/* How much of a long task is done. One thread sets it now and then, and any other may read it. */
#ifndef GAMECENSUS_BASE_FRACTION_H
#define GAMECENSUS_BASE_FRACTION_H

#include <stdatomic.h>

typedef _Atomic float Fraction;

/* `done` is from 0 to 1. A NULL fraction is one that nobody reads. */
static inline void fraction_set(Fraction *fraction, double done)
{
    if (fraction)
        atomic_store_explicit(fraction, (float)done, memory_order_relaxed);
}

static inline double fraction_get(const Fraction *fraction)
{
    return atomic_load_explicit((Fraction *)fraction, memory_order_relaxed);
}

#endif
