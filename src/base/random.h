/* Seeded random numbers (Steele, Lea and Flood's SplitMix64), the same on every machine. */
#ifndef GAMECENSUS_BASE_RANDOM_H
#define GAMECENSUS_BASE_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state; /* starts as the seed */
} Random;

static inline uint64_t random_next(Random *random)
{
    uint64_t z = random->state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

/* A number in [0, bound). */
static inline uint64_t random_below(Random *random, uint64_t bound)
{
    return (uint64_t)((unsigned __int128)random_next(random) * bound >> 64);
}

#endif
