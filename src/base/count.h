/* 128-bit counts, whose arithmetic reports overflow. */
#ifndef GAMECENSUS_BASE_COUNT_H
#define GAMECENSUS_BASE_COUNT_H

#include <stdbool.h>

typedef unsigned __int128 Count;

enum { COUNT_TEXT_SIZE = 40 }; /* 39 digits and a NUL */

/* Adds to *sum. False on overflow. */
static inline bool count_add(Count *sum, Count term)
{
    return !__builtin_add_overflow(*sum, term, sum);
}

/* Adds a * b to *sum. False on overflow. */
static inline bool count_add_product(Count *sum, Count a, Count b)
{
    Count product;
    return !__builtin_mul_overflow(a, b, &product) && count_add(sum, product);
}

/* Writes the decimal digits, pads them with NULs, and returns `text`. */
char *count_format(Count count, char text[COUNT_TEXT_SIZE]);

#endif
