/* What the tests of walks share: random rules, and the comparison of the two walkers. */
#ifndef GAMECENSUS_TESTS_WALK_TESTING_H
#define GAMECENSUS_TESTS_WALK_TESTING_H

#include "testing.h"

#include "base/alloc.h"
#include "base/random.h"
#include "games/walk/walk.h"

static Walker *const walkers[] = {walk_fast, walk_reference};
static const WalkMeans ample = {.memory = 1 << 30};

static inline WalkRules leaper(WalkBoard board, int64_t m, int64_t n)
{
    return (WalkRules){
        .board = board,
        .leaper = {1, {{m, n}}},
        .visits = 1,
        .max_terms = 100000000,
        .piece_count = 1,
        .starts = {1, 1, 1},
    };
}

static inline bool hash_term(void *context, const WalkTerm *term, Error *error)
{
    (void)error;
    Random *hash = context;
    const int64_t values[] = {term->n, term->piece, term->square, term->point.x, term->point.y};
    for (size_t i = 0; i < LENGTH_OF(values); i++)
        hash->state = random_next(hash) ^ (uint64_t)values[i];
    return true;
}

static inline void assert_end(WalkEnd end, int64_t terms, int64_t last, WalkStatus status)
{
    assert_int_equal(end.terms, terms);
    assert_int_equal(end.last, last);
    assert_int_equal(end.status, status);
}

static inline void assert_same_result(const WalkRules *rules, const WalkResult *a,
                                      const WalkResult *b)
{
    assert_end(a->merged, b->merged.terms, b->merged.last, b->merged.status);
    assert_int_equal(a->largest, b->largest);
    assert_int_equal(a->first_trapped, b->first_trapped);
    for (int piece = 0; piece < rules->piece_count; piece++) {
        WalkEnd end = b->pieces[piece];
        assert_end(a->pieces[piece], end.terms, end.last, end.status);
    }
}

/* Runs both walkers, and the fast one unobserved too. Asserts that every term and total agrees, and
 * returns the result. */
static inline WalkResult walk_both(const WalkRules *rules)
{
    WalkResult results[3];
    Random hashes[2] = {{0}, {0}};
    for (size_t i = 0; i < 2; i++) {
        WalkMeans means = {.memory = ample.memory, .observe = hash_term, .context = &hashes[i]};
        Error error;
        if (!walkers[i](rules, &means, &results[i], &error))
            fail_msg("%s", error.message);
    }
    assert_true(walk_fast(rules, &ample, &results[2], &(Error){0}));
    assert_int_equal(hashes[0].state, hashes[1].state);
    assert_same_result(rules, &results[0], &results[1]);
    assert_same_result(rules, &results[2], &results[1]);
    return results[0];
}

static inline Expressions rule(const char *text)
{
    Expressions list;
    Error error;
    if (!expressions_parse(text, walk_rule_names, &list, &error))
        fail_msg("%s", error.message);
    return list;
}

/* Mostly small, and of every size up to `most`. */
static inline int64_t random_size(Random *random, int64_t most)
{
    const int64_t bounds[] = {3, 6, 6, 20, 200, 100000, most};
    return (int64_t)random_below(random, (uint64_t)bounds[random_below(random, LENGTH_OF(bounds))]);
}

static inline WalkRules random_rules(Random *random)
{
    WalkRules rules = leaper(random_below(random, BOARD_COUNT), 0, 0);
    rules.leaper.part_count = random_below(random, 2) ? 1 : 2 + (int)random_below(random, 3);
    for (int i = 0; i < rules.leaper.part_count; i++)
        while (rules.leaper.parts[i].m + rules.leaper.parts[i].n == 0) {
            rules.leaper.parts[i].m = random_size(random, 100000);
            rules.leaper.parts[i].n = random_size(random, 100000);
        }
    rules.stop = random_below(random, STOP_COUNT);
    rules.choose = random_below(random, 2) ? CHOOSE_LABEL : random_below(random, CHOOSE_COUNT);
    rules.visits = 1 + (int64_t)(random_below(random, 3) ? 0 : random_below(random, 9));
    rules.piece_count = 1 + (int)random_below(random, random_below(random, 8) ? 3 : 12);
    rules.max_terms = rules.piece_count + (int64_t)random_below(random, 4000);
    for (int piece = 0; piece < rules.piece_count; piece++)
        rules.starts[piece] = 1 + random_size(random, BOARD_MAX_START);
    return rules;
}

/* One piece whose sides are at most 3 times a common factor, from near or far. */
static inline WalkRules random_short_leaper(Random *random)
{
    WalkRules rules = leaper(random_below(random, BOARD_COUNT), 0, 0);
    int64_t factor = random_below(random, 3) ? 1 : 1 + random_size(random, 1000) % 1000;
    rules.leaper.part_count = 1 + (int)random_below(random, 6);
    for (int i = 0; i < rules.leaper.part_count; i++) {
        rules.leaper.parts[i].m = factor * (int64_t)random_below(random, 4);
        rules.leaper.parts[i].n = factor * (1 + (int64_t)random_below(random, 3));
    }
    rules.starts[0] = 1 + random_size(random, 1000000000000);
    return rules;
}

typedef struct {
    Expressions prefer, allow;
} RandomExpressions;

/* Gives the rules a `prefer`, an `allow` or both. Between them they read every name. */
static inline void add_random_expressions(Random *random, WalkRules *rules,
                                          RandomExpressions *owned)
{
    static const char *const preferences[] = {
        "label",
        "-neighbours, x*x + y*y",
        "max(neighbours, p + 3)",
        "(label + here + n) % 7, -label",
        "dx*last_dx + dy*last_dy > 0, digitsum(label)",
        "abs(x - 3*piece) + abs(y) // 2",
        "not isprime(label % 100000), 0, omega(label % 1000 + 1)",
    };
    static const char *const permissions[] = {
        "dx != last_dx or dy != last_dy",
        "(label + n + piece) % (p + 2)",
        "neighbours < 3 + p",
        "label > here - 50*p",
        "x + dy >= -y",
    };
    owned->prefer = rule(preferences[random_below(random, LENGTH_OF(preferences))]);
    owned->allow = rule(permissions[random_below(random, LENGTH_OF(permissions))]);
    uint64_t which = 1 + random_below(random, 3);
    rules->prefer = which & 1 ? &owned->prefer : NULL;
    rules->allow = which & 2 ? owned->allow.items[0] : NULL;
    rules->choose = rules->prefer ? CHOOSE_LABEL : rules->choose;
    rules->p = (int64_t)random_below(random, 5);
}

static inline void free_random_expressions(RandomExpressions *owned)
{
    expressions_free(&owned->prefer);
    expressions_free(&owned->allow);
}

#endif
