/* Equal-sized sets of small integers that only grow, and can quickly name the next integer that
 * they lack. Above a set's bits stands a level with a bit for each full word, and so on up to one
 * word. A set is the pointer to its words. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_FAST_SETS_H
#define GAMECENSUS_GAMES_WYTHOFF_FAST_SETS_H

#include "games/wythoff/budget.h"

enum { SETS_MAX_LEVELS = 7 };

typedef struct {
    uint64_t *words; /* release with free */
    size_t count, stride;
    size_t levels[SETS_MAX_LEVELS]; /* where each begins within a set */
} Sets;

/* The shape of `count` sets of integers below `length`; nothing is allocated yet. */
Sets sets_shape(int64_t count, int64_t length);
uint64_t sets_bytes(const Sets *sets);
bool sets_alloc(Sets *sets, Budget *budget);
void sets_clear(Sets *sets);

static inline uint64_t *sets_at(const Sets *sets, int64_t index)
{
    return sets->words + (size_t)index * sets->stride;
}

/* Adds 64 * word + i for each bit i. Every level ends in bits that stay clear, so this and
 * set_next_absent stop climbing at the top. */
static inline void set_add_word(const Sets *sets, uint64_t *set, int64_t word, uint64_t bits)
{
    for (const size_t *level = sets->levels; !~(set[*level + word] |= bits); level++) {
        bits = UINT64_C(1) << (word & 63);
        word >>= 6;
    }
}

/* Adds first + i for each bit i. */
static inline void set_add_window(const Sets *sets, uint64_t *set, int64_t first, uint64_t bits)
{
    set_add_word(sets, set, first >> 6, bits << (first & 63));
    set_add_word(sets, set, (first >> 6) + 1, bits >> 1 >> (63 - (first & 63)));
}

/* Bit i says whether first + i is a member. */
static inline uint64_t set_window(const uint64_t *set, int64_t first)
{
    const uint64_t *word = set + (first >> 6);
    return word[0] >> (first & 63) | word[1] << 1 << (63 - (first & 63));
}

/* The least integer from `from` on that is not a member. Both are at most the sets' length. */
static inline int64_t set_next_absent(const Sets *sets, const uint64_t *set, int64_t from)
{
    uint64_t absent = ~set[from >> 6] >> (from & 63);
    int level = 0;
    while (!absent) {
        from = (from >> 6) + 1;
        absent = ~set[sets->levels[++level] + (from >> 6)] >> (from & 63);
    }
    from += __builtin_ctzll(absent);
    while (level-- > 0)
        from = 64 * from + __builtin_ctzll(~set[sets->levels[level] + from]);
    return from;
}

#endif
