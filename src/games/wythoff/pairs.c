/* The gaps A(n+1) - A(n) are 1 or 2. They spell the words e, σ(e), σ²(e), ... end to end, where
 * e = 1 + d and σ turns a gap g into s*g + t - 2 ones and a 2. So n is the length of a prefix and
 * A(n) is its sum, and either gives the other in as many steps as it has digits. */
#include "games/wythoff/pairs.h"

/* A word's two measures. */
typedef enum { LENGTH, SUM } Measure;

typedef struct {
    mpz_t of[2];
} Word;

/* From w to σ(w): the sum becomes s*S + t*L, and the length is that less L. */
static void word_expand(const Quotient *game, Word *word)
{
    if (game->s > 1)
        mpz_mul_ui(word->of[SUM], word->of[SUM], game->s);
    mpz_addmul_ui(word->of[SUM], word->of[LENGTH], game->t);
    mpz_sub(word->of[LENGTH], word->of[SUM], word->of[LENGTH]);
}

/* The way back, which spares keeping every level. */
static void word_shrink(const Quotient *game, Word *word)
{
    mpz_sub(word->of[LENGTH], word->of[SUM], word->of[LENGTH]);
    mpz_submul_ui(word->of[SUM], word->of[LENGTH], game->t);
    if (game->s > 1)
        mpz_divexact_ui(word->of[SUM], word->of[SUM], game->s);
}

/* Takes the longest prefix of the gaps whose measure `by` is at most `rest`. Leaves in `rest` what
 * is left over, and sets `other` to the prefix's other measure. */
static void take_prefix(const Quotient *game, Measure by, mpz_t rest, mpz_t other)
{
    Word one, two; /* σ^level of each gap */
    mpz_t copies;
    mpz_init_set_ui(one.of[LENGTH], 1);
    mpz_init_set_ui(one.of[SUM], 1);
    mpz_init_set_ui(two.of[LENGTH], 1);
    mpz_init_set_ui(two.of[SUM], 2);
    mpz_init(copies);
    mpz_set_ui(other, 0);

    int gap = 1 + game->d;
    size_t level = 0;
    for (const Word *whole = gap == 1 ? &one : &two; mpz_cmp(whole->of[by], rest) <= 0; level++) {
        mpz_sub(rest, rest, whole->of[by]);
        mpz_add(other, other, whole->of[!by]);
        word_expand(game, &one);
        word_expand(game, &two);
    }
    /* The prefix ends inside σ^level(gap), which is copies of σ^(level-1)(1), then σ^(level-1)(2).
     */
    for (; level > 0; level--) {
        word_shrink(game, &one);
        word_shrink(game, &two);
        unsigned long most = game->s * gap + game->t - 2;
        mpz_tdiv_q(copies, rest, one.of[by]);
        unsigned long taken = mpz_cmp_ui(copies, most) < 0 ? mpz_get_ui(copies) : most;
        mpz_submul_ui(rest, one.of[by], taken);
        mpz_addmul_ui(other, one.of[!by], taken);
        gap = taken == most ? 2 : 1;
    }
    mpz_clears(one.of[LENGTH], one.of[SUM], two.of[LENGTH], two.of[SUM], copies, NULL);
}

void pairs_a_of(const Quotient *game, const mpz_t n, mpz_t a)
{
    mpz_t rest;
    mpz_init_set(rest, n);
    take_prefix(game, LENGTH, rest, a);
    mpz_clear(rest);
}

void pairs_b_of(const Quotient *game, const mpz_t n, const mpz_t a, mpz_t b)
{
    mpz_set_ui(b, game->d);
    mpz_addmul_ui(b, a, game->s);
    mpz_addmul_ui(b, n, game->t);
}

bool pairs_find_a(const Quotient *game, const mpz_t heap, mpz_t n)
{
    mpz_t rest;
    mpz_init_set(rest, heap);
    take_prefix(game, SUM, rest, n);
    bool exact = mpz_sgn(rest) == 0;
    mpz_clear(rest);
    return exact;
}
