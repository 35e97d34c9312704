/* The gaps A(n+1) - A(n) are 1 or 2. They spell the words e, σ(e), σ²(e), ... end to end, where
 * e = 1 + d and σ turns a gap g into s*g + t - 2 ones and a 2. So n is the length of a prefix and
 * A(n) is its sum, and either gives the other by a descent through the powers of σ.
 *
 * There are about as many powers as the numbers have digits, so a descent one by one takes time
 * that grows with the square of that. Instead the upper half of the descent is made on the leading
 * digits alone, as in a fast division, and so on by halves. */
#include "games/wythoff/pairs.h"

#include <assert.h>

/* A number for each of the two gaps: how often it occurs in a word, or what it weighs. */
enum { ONE, TWO };

typedef struct {
    mpz_t of[2];
} PerGap;

/* A power of σ, or a sum of them: how often each gap occurs in the image of each. */
typedef struct {
    PerGap image[2];
} Substitution;

/* A descent by at most 2^SHORT_DESCENT powers is made one by one. */
enum { SHORT_DESCENT = 4, MAX_DOUBLINGS = 64, GUARD_BITS = 8 };

typedef struct {
    unsigned long ones[2];              /* in σ of each gap */
    Substitution powers[MAX_DOUBLINGS]; /* σ^(2^i) */
    /* The gap in whose image the prefix ends, and the gap after that one. */
    int gap, next_gap;
} GapDescent;

static void per_gap_init(PerGap *numbers, unsigned long one, unsigned long two)
{
    mpz_init_set_ui(numbers->of[ONE], one);
    mpz_init_set_ui(numbers->of[TWO], two);
}

static void per_gap_clear(PerGap *numbers)
{
    mpz_clears(numbers->of[ONE], numbers->of[TWO], NULL);
}

static void weigh(mpz_t weight, const PerGap *counts, const PerGap *weights)
{
    mpz_mul(weight, counts->of[ONE], weights->of[ONE]);
    mpz_addmul(weight, counts->of[TWO], weights->of[TWO]);
}

/* Adds the counts of a word's image to `sum`. */
static void add_image(PerGap *sum, const Substitution *substitution, const PerGap *counts)
{
    for (int from = ONE; from <= TWO; from++)
        for (int to = ONE; to <= TWO; to++)
            mpz_addmul(sum->of[to], counts->of[from], substitution->image[from].of[to]);
}

static void descend_one_by_one(GapDescent *descent, size_t power, const PerGap *weights, mpz_t rest,
                               PerGap *counts)
{
    PerGap images[1 << SHORT_DESCENT]; /* the weights of σ^i of each gap */
    for (size_t i = 0; i < power; i++)
        for (int gap = ONE; gap <= TWO; gap++) {
            mpz_init_set(images[i].of[gap], i ? images[i - 1].of[TWO] : weights->of[gap]);
            if (i)
                mpz_addmul_ui(images[i].of[gap], images[i - 1].of[ONE], descent->ones[gap]);
        }
    mpz_t number;
    mpz_init(number);
    while (power-- > 0) {
        unsigned long most = descent->ones[descent->gap];
        mpz_tdiv_q(number, rest, images[power].of[ONE]);
        unsigned long taken = mpz_cmp_ui(number, most) < 0 ? mpz_get_ui(number) : most;
        mpz_submul_ui(rest, images[power].of[ONE], taken);
        per_gap_clear(&images[power]);

        mpz_set_ui(number, taken);
        mpz_addmul_ui(number, counts->of[ONE], descent->ones[ONE]);
        mpz_addmul_ui(number, counts->of[TWO], descent->ones[TWO]);
        mpz_add(counts->of[TWO], counts->of[TWO], counts->of[ONE]);
        mpz_swap(counts->of[ONE], number);

        bool two_follows = taken == most ? !descent->ones[descent->next_gap] : taken + 1 == most;
        descent->gap = taken == most ? TWO : ONE;
        descent->next_gap = two_follows ? TWO : ONE;
    }
    mpz_clear(number);
}

static void descend(GapDescent *descent, size_t power, const PerGap *weights, mpz_t rest,
                    PerGap *counts);

/* As descend, on no more digits than the counts need. The weights are rounded up, so the prefix is
 * never too long, and by so little that it lacks one gap at most. That gap then only just fits, so
 * the rest of the descent stays far from the gap after it, which is not known. */
static void descend_rounded(GapDescent *descent, size_t power, const PerGap *weights, mpz_t rest,
                            PerGap *counts)
{
    size_t weight_bits = mpz_sizeinbase(weights->of[ONE], 2), rest_bits = mpz_sizeinbase(rest, 2);
    size_t needed = (rest_bits > weight_bits ? rest_bits - weight_bits : 0) + GUARD_BITS;
    mp_bitcnt_t dropped = weight_bits > needed ? weight_bits - needed : 0;
    PerGap rounded;
    mpz_t part;
    mpz_inits(rounded.of[ONE], rounded.of[TWO], part, NULL);
    mpz_cdiv_q_2exp(rounded.of[ONE], weights->of[ONE], dropped);
    mpz_cdiv_q_2exp(rounded.of[TWO], weights->of[TWO], dropped);
    mpz_fdiv_q_2exp(part, rest, dropped);
    descend(descent, power, &rounded, part, counts);
    weigh(part, counts, weights);
    mpz_sub(rest, rest, part);
    if (mpz_cmp(rest, weights->of[descent->gap]) >= 0) {
        mpz_sub(rest, rest, weights->of[descent->gap]);
        mpz_add_ui(counts->of[descent->gap], counts->of[descent->gap], 1);
        descent->gap = descent->next_gap;
    }
    assert(mpz_sgn(rest) >= 0 && mpz_cmp(rest, weights->of[descent->gap]) < 0);
    mpz_clears(rounded.of[ONE], rounded.of[TWO], part, NULL);
}

/* Finds the longest prefix of σ^power(gap) that weighs at most `rest`, which is less than the whole
 * weighs. Takes its weight from `rest`, and sets its `counts`, which start at 0. */
static void descend(GapDescent *descent, size_t power, const PerGap *weights, mpz_t rest,
                    PerGap *counts)
{
    if (power <= 1 << SHORT_DESCENT) {
        descend_one_by_one(descent, power, weights, rest, counts);
        return;
    }
    int doublings = 63 - __builtin_clzll(power - 1);
    size_t lower_power = (size_t)1 << doublings;
    const Substitution *lower = &descent->powers[doublings];
    PerGap upper_weights, upper_counts;
    per_gap_init(&upper_weights, 0, 0);
    per_gap_init(&upper_counts, 0, 0);
    for (int gap = ONE; gap <= TWO; gap++)
        weigh(upper_weights.of[gap], &lower->image[gap], weights);
    descend_rounded(descent, power - lower_power, &upper_weights, rest, &upper_counts);
    descend(descent, lower_power, weights, rest, counts);
    add_image(counts, lower, &upper_counts);
    per_gap_clear(&upper_weights);
    per_gap_clear(&upper_counts);
}

/* Sets powers[i] = σ^(2^i) and sums[i] = 1 + σ + ... + σ^(2^i - 1), up to the first i for which so
 * many words are longer than `rest`, and returns that i. */
static int double_up(GapDescent *descent, Substitution *sums, const mpz_t rest)
{
    Substitution *powers = descent->powers;
    for (int gap = ONE; gap <= TWO; gap++) {
        per_gap_init(&powers[0].image[gap], descent->ones[gap], 1);
        per_gap_init(&sums[0].image[gap], gap == ONE, gap == TWO);
    }
    int i = 0;
    for (; mpz_cmp(sums[i].image[descent->gap].of[TWO], rest) <= 0; i++)
        for (int gap = ONE; gap <= TWO; gap++) {
            PerGap *power = &powers[i + 1].image[gap], *sum = &sums[i + 1].image[gap];
            per_gap_init(power, 0, 0);
            add_image(power, &powers[i], &powers[i].image[gap]);
            mpz_init_set(sum->of[ONE], sums[i].image[gap].of[ONE]);
            mpz_init_set(sum->of[TWO], sums[i].image[gap].of[TWO]);
            add_image(sum, &powers[i], &sums[i].image[gap]);
        }
    return i;
}

/* Takes as many of the words e, σ(e), ... as weigh at most `rest`, and returns their number. Takes
 * their weight from `rest`, and adds their counts to `counts`. */
static size_t take_words(const GapDescent *descent, const Substitution *sums, int doublings,
                         const PerGap *weights, mpz_t rest, PerGap *counts)
{
    size_t taken = 0;
    PerGap word, other; /* `word` is the next one */
    mpz_t weight;
    mpz_init(weight);
    per_gap_init(&word, descent->gap == ONE, descent->gap == TWO);
    while (doublings-- > 0) {
        per_gap_init(&other, 0, 0);
        add_image(&other, &sums[doublings], &word);
        weigh(weight, &other, weights);
        if (mpz_cmp(weight, rest) <= 0) {
            taken += (size_t)1 << doublings;
            mpz_sub(rest, rest, weight);
            for (int gap = ONE; gap <= TWO; gap++) {
                mpz_add(counts->of[gap], counts->of[gap], other.of[gap]);
                mpz_swap(other.of[gap], word.of[gap]);
                mpz_set_ui(word.of[gap], 0);
            }
            add_image(&word, &descent->powers[doublings], &other);
        }
        per_gap_clear(&other);
    }
    per_gap_clear(&word);
    mpz_clear(weight);
    return taken;
}

/* Takes the longest prefix of the gaps whose sum, or else length, is at most `rest`. Leaves in
 * `rest` what is left over, and sets `other` to the prefix's length, or else sum. */
static void take_prefix(const Quotient *game, bool by_sum, mpz_t rest, mpz_t other)
{
    GapDescent descent = {.ones = {game->s + game->t - 2, 2 * game->s + game->t - 2},
                          .gap = game->d ? TWO : ONE};
    Substitution sums[MAX_DOUBLINGS];
    int doublings = double_up(&descent, sums, rest);
    PerGap weights, whole, part;
    per_gap_init(&weights, 1, 1 + by_sum);
    per_gap_init(&whole, 0, 0);
    per_gap_init(&part, 0, 0);
    size_t power = take_words(&descent, sums, doublings, &weights, rest, &whole);
    descend(&descent, power, &weights, rest, &part);
    mpz_add(other, whole.of[ONE], part.of[ONE]);
    mpz_addmul_ui(other, whole.of[TWO], 2 - by_sum);
    mpz_addmul_ui(other, part.of[TWO], 2 - by_sum);
    per_gap_clear(&weights);
    per_gap_clear(&whole);
    per_gap_clear(&part);
    for (int i = 0; i <= doublings; i++)
        for (int gap = ONE; gap <= TWO; gap++) {
            per_gap_clear(&descent.powers[i].image[gap]);
            per_gap_clear(&sums[i].image[gap]);
        }
}

void pairs_a_of(const Quotient *game, const mpz_t n, mpz_t a)
{
    mpz_t rest;
    mpz_init_set(rest, n);
    take_prefix(game, false, rest, a);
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
    take_prefix(game, true, rest, n);
    bool exact = mpz_sgn(rest) == 0;
    mpz_clear(rest);
    return exact;
}
