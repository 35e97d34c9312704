#include "games/chess/mirror/search.h"

#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "games/chess/mirror/kernel_reference.h"
#include "games/chess/mirror/merge/levels.h"
#include "games/chess/mirror/unmerged.h"
#include "games/chess/overflow.h"

struct MirrorSearcher {
    MirrorKernel kernel;
    size_t memory;
    MergeWorkspace workspace; /* empty for MIRROR_REFERENCE */
};

MirrorKernel mirror_fastest_kernel(void)
{
    if (cpu_has_avx512())
        return MIRROR_AVX512;
    return cpu_has_avx2() ? MIRROR_AVX2 : MIRROR_PORTABLE;
}

size_t mirror_least_memory(int depth)
{
    return workspace_least_memory(depth);
}

static const MirrorBackend *backend_of(MirrorKernel kernel)
{
    switch (kernel == MIRROR_MIXED ? mirror_fastest_kernel() : kernel) {
#ifdef __x86_64__
    case MIRROR_AVX512:
        return &mirror_avx512;
    case MIRROR_AVX2:
        return &mirror_avx2;
#endif
    default:
        return &mirror_portable;
    }
}

MirrorSearcher *mirror_searcher_new(MirrorKernel kernel, int depth, int threads, size_t memory,
                                    Error *error)
{
    MirrorSearcher *searcher = malloc(sizeof *searcher);
    if (!searcher) {
        workspace_refused(error);
        return NULL;
    }
    *searcher = (MirrorSearcher){.kernel = kernel, .memory = memory};
    if (kernel == MIRROR_REFERENCE ||
        workspace_start(&searcher->workspace, backend_of(kernel), depth, threads, memory, error))
        return searcher;
    free(searcher);
    return NULL;
}

void mirror_searcher_free(MirrorSearcher *searcher)
{
    if (searcher)
        workspace_free(&searcher->workspace);
    free(searcher);
}

typedef struct {
    MirrorSearcher *searcher;
    const MirrorSearch *search;
    int deepest;
} Searching;

static void start_worker(void *context, int thread)
{
    const Searching *searching = context;
    MergeWorkspace *workspace = &searching->searcher->workspace;
    MirrorWorker *worker = &workspace->threads[thread]->worker;
    worker->parents = worker->deepest = worker->last = (MoveTally){0};
    worker->arrivals.refused = false;
    worker->moves_left = searching->search->depth - searching->deepest;
    worker->merges = searching->search->merge;
    worker->finds_scalar = searching->searcher->kernel == MIRROR_MIXED;
    workspace->backend->start(worker);
}

static void finish_worker(void *context, int thread)
{
    MergeWorkspace *workspace = context;
    workspace->backend->finish(&workspace->threads[thread]->worker);
}

/* A class at the deepest level is one that the search may halve further. */
static Region region_of(const MirrorSearch *search, int deepest)
{
    Region region = {{{EVERY_POSITION, -1}, {EVERY_POSITION, deepest}}};
    region.goals[search->split == deepest ? PART_GOAL : UNIT_GOAL] =
        (Goal){search->class, search->split};
    return region;
}

static bool add_tallies(const MirrorSearch *search, const MoveTally *tallies, Error *error)
{
    for (int n = 0; n <= search->depth; n++)
        if (tallies[n].overflowed || !count_add(&search->lines[n], tallies[n].lines) ||
            (n < search->depth && (!count_add(&search->plays[n + 1], tallies[n].plays) ||
                                   !count_add(&search->mates[n + 1], tallies[n].mates))))
            return overflow_report(error);
    return true;
}

bool mirror_search(MirrorSearcher *searcher, const MirrorSearch *search, Error *error)
{
    if (searcher->kernel == MIRROR_REFERENCE)
        return mirror_search_reference(search, searcher->memory, error);
    MergeWorkspace *workspace = &searcher->workspace;
    int deepest = search->split > search->depth - 2 ? search->split : search->depth - 2;
    MoveTally tallies[MIRROR_MAX_DEPTH + 1] = {0};
    LevelSearch levels = {workspace, deepest, search->stop, tallies};
    Region region = region_of(search, deepest);
    MirrorKey root = key_from_position(&search->root);

    team_run(workspace->team, start_worker, &(Searching){searcher, search, deepest});
    if (!region_wants(&region, 0, root))
        return true;
    if (search->merge && deepest > 0
            ? !levels_search(&levels, root, &region, (WorkSpan){search->done, 0, 1}, error)
            : !unmerged_search(&levels, root, &region, error))
        return false;
    team_run(workspace->team, finish_worker, workspace);
    for (int i = 0; i < workspace->thread_count; i++) {
        const MirrorWorker *worker = &workspace->threads[i]->worker;
        tally_join(&tallies[deepest], &worker->deepest);
        if (deepest < search->depth)
            tally_join(&tallies[search->depth - 1], &worker->last);
    }
    return add_tallies(search, tallies, error);
}

bool mirror_count(MirrorSearcher *searcher, MirrorSearch search, Count plays[], Count mates[],
                  Error *error)
{
    Count lines[MIRROR_MAX_DEPTH + 1] = {0};
    memset(plays, 0, (size_t)(search.depth + 1) * sizeof *plays);
    memset(mates, 0, (size_t)(search.depth + 1) * sizeof *mates);
    plays[0] = 1;
    search.split = 0;
    search.class = EVERY_POSITION;
    search.plays = plays;
    search.mates = mates;
    search.lines = lines;
    return mirror_search(searcher, &search, error);
}
