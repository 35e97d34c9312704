/* Helpers that do spare work rather than branch, since the kernels' branches would be mispredicted.
 */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_RULES_BRANCHLESS_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_RULES_BRANCHLESS_H

#include <stddef.h>

#include "games/chess/bitboard.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

ALWAYS_INLINE Bitboard only_if(bool condition, Bitboard set)
{
    return set & -(Bitboard)condition;
}

/* For a plane of a key; loops vectorise better in 32 bits. */
ALWAYS_INLINE uint32_t drop_first(uint32_t set)
{
    return set & (set - 1);
}

/* Takes the first square out of a set; 64 if there is none. */
ALWAYS_INLINE size_t pop_square_or_64(Bitboard *set)
{
#ifdef __BMI__
    size_t square = __builtin_ia32_tzcnt_u64(*set);
#else
    size_t square = *set ? (size_t)first_square(*set) : 64;
#endif
    *set &= *set - 1;
    return square;
}

#endif
