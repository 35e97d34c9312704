/* What the tests of the mirror kernels share. */
#ifndef GAMECENSUS_TESTS_MIRROR_TESTING_H
#define GAMECENSUS_TESTS_MIRROR_TESTING_H

#include "testing.h"

#include "base/cpu.h"
#include "games/chess/fen.h"
#include "games/chess/mirror/search.h"
#include "games/chess/mirror_rules.h"
#include "random_position.h"

typedef struct {
    Count plays[MIRROR_MAX_DEPTH + 1], mates[MIRROR_MAX_DEPTH + 1], lines[MIRROR_MAX_DEPTH + 1];
} Counts;

static inline bool can_run(MirrorKernel kernel)
{
    return kernel == MIRROR_AVX512 ? cpu_has_avx512() : kernel != MIRROR_AVX2 || cpu_has_avx2();
}

static inline Position position_from(const char *fen)
{
    Position position;
    Error error;
    assert_true(fen_parse(fen, &position, &error) && mirror_check_start(&position, &error));
    return position;
}

static inline MirrorSearch search_into(Counts *counts, const Position *root, int depth)
{
    return (MirrorSearch){.root = *root,
                          .depth = depth,
                          .class = EVERY_POSITION,
                          .merge = true,
                          .plays = counts->plays,
                          .mates = counts->mates,
                          .lines = counts->lines};
}

/* One for each kernel, with little memory, which is left dirty from one search to the next. */
static inline MirrorSearcher *searcher_of(MirrorKernel kernel)
{
    static MirrorSearcher *searchers[MIRROR_REFERENCE + 1];
    Error error;
    if (!searchers[kernel])
        searchers[kernel] = mirror_searcher_new(kernel, MIRROR_MAX_DEPTH, 1,
                                                mirror_least_memory(MIRROR_MAX_DEPTH), &error);
    assert_non_null(searchers[kernel]);
    return searchers[kernel];
}

static inline Counts count_with(MirrorKernel kernel, const Position *root, int depth, bool merge)
{
    Counts counts = {0};
    Error error;
    MirrorSearch search = search_into(&counts, root, depth);
    search.merge = merge;
    assert_true(mirror_count(searcher_of(kernel), search, counts.plays, counts.mates, &error));
    return counts;
}

/* With a searcher of its own. */
static inline void search_in(MirrorKernel kernel, int threads, size_t memory,
                             const MirrorSearch *search)
{
    Error error;
    MirrorSearcher *searcher = mirror_searcher_new(kernel, search->depth, threads, memory, &error);
    assert_non_null(searcher);
    assert_true(mirror_search(searcher, search, &error));
    mirror_searcher_free(searcher);
}

static inline void expect_counts(const Counts *found, const Counts *wanted, int depth,
                                 MirrorKernel kernel, const Position *root)
{
    char fen[FEN_TEXT_SIZE];
    for (int n = 1; n <= depth; n++)
        if (found->plays[n] != wanted->plays[n] || found->mates[n] != wanted->mates[n])
            fail_msg("kernel %d differs at move %d of %d from %s", kernel, n, depth,
                     fen_format(root, fen));
}

/* Some way into a random game from the usual start. */
static inline Position random_game_position(Random *random)
{
    Position position = position_from(FEN_START);
    for (uint64_t moves = random_below(random, 40); moves; moves--) {
        Play plays[MAX_MOVES];
        size_t count = mirror_plays(&position, plays);
        const Play *play = &plays[random_below(random, count)];
        if (count && !play->mates)
            position = play->after;
    }
    return position;
}

#endif
