#include "games/chess/mirror/unmerged.h"

#include <stdlib.h>

#include "games/chess/mirror/rules/children.h"

typedef struct {
    const LevelSearch *search;
    const Region *region;
    MirrorKey (*children)[MOST_CHILDREN]; /* for each level, since a stack may be small */
    Error *error;
} LineWalk;

static void count_deepest(const MergeWorkspace *workspace, MirrorKey key)
{
    const MirrorBackend *backend = workspace->backend;
    MirrorWorker *worker = &workspace->threads[0]->worker;
    if (backend->count_short && worker->moves_left == 2 && key_is_ordinary(key))
        backend->count_short(worker, key_decode(key).pawns,
                             (ShortEntry[1 + MERGED_OVERRUN]){{key_shorten(key), 1}}, 1);
    else
        backend->count_full(worker, &(Entry){key, 1}, 1);
}

static bool visit(const LineWalk *walk, int moves, MirrorKey key)
{
    const LevelSearch *search = walk->search;
    if (moves == search->deepest) {
        count_deepest(search->workspace, key);
        return true;
    }
    unsigned mates;
    MirrorKey *children = walk->children[moves];
    size_t count = find_children(key, children, &mates);
    if (region_owns(walk->region, moves, key))
        tally_position(&search->tallies[moves], 1, count, mates);
    for (size_t i = 0; i < count; i++)
        if (region_wants(walk->region, moves + 1, children[i]) &&
            !visit(walk, moves + 1, children[i]))
            return false;
    return stop_poll(search->stop, walk->error);
}

bool unmerged_search(const LevelSearch *search, MirrorKey root, const Region *region, Error *error)
{
    LineWalk walk = {search, region, malloc(((size_t)search->deepest + 1) * sizeof *walk.children),
                     error};
    bool ok = walk.children ? visit(&walk, 0, root) : workspace_refused(error);
    free(walk.children);
    return ok;
}
