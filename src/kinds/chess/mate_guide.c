#include "kinds/chess/mate_guide.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/bloom_filter.h"
#include "base/thread_team.h"
#include "games/chess/merged/mirror/observer.h"
#include "games/chess/merged/sample.h"
#include "kinds/chess/board_classes.h"
#include "kinds/chess/setup.h"

/* The filters together, and the proof games, each have at most this part of the memory. */
enum { GUIDE_PARTS = 8 };

/* A diagram that one line reaches is the end of no other, so the mate and its diagram say which. */
typedef struct {
    uint32_t diagram[4];
    uint32_t from, to, promotion;
} ProofGame;

struct MateGuide {
    MirrorObserver observer; /* first, so that its calls can find the rest */
    MateQuery query;
    BloomFilter filters[CHESS_MAX_DEPTH]; /* by level; the earlier ones only if a mate is found */
    int n;                                /* the level that is being searched */
    atomic_bool found;

    pthread_mutex_t lock; /* of the list */
    ProofGame *proofs;
    size_t proof_count, proof_capacity;
};

static uint64_t filter_hash(MirrorKey key)
{
    return key_hash(key_diagram(key));
}

static ProofGame proof_game_of(MirrorKey key, Move move)
{
    MirrorKey diagram = key_diagram(key);
    return (ProofGame){
        {diagram[0], diagram[1], diagram[2], diagram[3]}, move.from, move.to, move.promotion};
}

static int compare_proofs(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(ProofGame));
}

static bool add_proof(MateGuide *guide, ProofGame proof, Error *error)
{
    pthread_mutex_lock(&guide->lock);
    bool fits = guide->proof_count < guide->query.memory / GUIDE_PARTS / sizeof proof;
    if (fits && guide->proof_count == guide->proof_capacity)
        guide->proofs = alloc_resize(guide->proofs, guide->proof_capacity += 4096, sizeof proof);
    if (fits)
        guide->proofs[guide->proof_count++] = proof;
    pthread_mutex_unlock(&guide->lock);
    return fits || error_set(error, STATUS_FAILED, "the proof games do not fit; raise --memory");
}

static bool see_mate(MirrorObserver *observer, MirrorKey position, Move move, MatingMan man,
                     bool proof_game, Error *error)
{
    MateGuide *guide = (MateGuide *)observer;
    const MateQuery *query = &guide->query;
    if ((query->man != NO_MATE && man != query->man) || (query->proof_games && !proof_game))
        return true;
    atomic_store_explicit(&guide->found, true, memory_order_relaxed);
    bloom_add(&guide->filters[guide->n], filter_hash(position));
    return !query->proof_games || add_proof(guide, proof_game_of(position, move), error);
}

static void see_children(MirrorObserver *observer, MirrorKey position, const MirrorKey children[],
                         size_t count)
{
    MateGuide *guide = (MateGuide *)observer;
    bool leads_on = false;
    for (size_t i = 0; i < count; i++)
        leads_on |= bloom_has(&guide->filters[guide->n + 1], filter_hash(children[i]));
    if (leads_on)
        bloom_add(&guide->filters[guide->n], filter_hash(position));
}

/* The threads take the classes of one level in turn. */
typedef struct {
    MateGuide *guide;
    char *memory;
    size_t thread_bytes;
    Plan classes;
    atomic_size_t next;
    StopFlag failed;
    Error *error; /* of the first thread to fail */
} LevelPass;

static void search_classes(void *context, int thread)
{
    LevelPass *pass = context;
    ClassSearch search = {.mirror = true,
                          .root = pass->guide->query.root,
                          .depth = pass->guide->n,
                          .memory = pass->memory + (size_t)thread * pass->thread_bytes,
                          .memory_size = pass->thread_bytes,
                          .stop = &pass->failed,
                          .onward = true,
                          .observer = &pass->guide->observer};
    for (size_t i; (i = atomic_fetch_add(&pass->next, 1)) < pass->classes.unit_count;) {
        LevelCensus unused;
        Error error;
        search.class = board_class_of(&pass->classes.units[i]);
        if (!class_search_census(perft_fastest_kernel(), search, &unused, &error)) {
            if (!atomic_exchange(&pass->failed, true))
                *pass->error = error;
            return;
        }
    }
}

static bool search_level(LevelPass *pass, ThreadTeam *team, int threads, Error *error)
{
    const MateQuery *query = &pass->guide->query;
    BloomFilter *filter = &pass->guide->filters[pass->guide->n];
    double sizes[CHESS_MAX_DEPTH + 1];
    estimate_level_sizes(&query->root, true, pass->guide->n, true, sizes);
    double bytes =
        fmin(4096 + sizes[pass->guide->n], (double)query->memory / GUIDE_PARTS / query->depth);
    if (!bloom_open(filter, (size_t)bytes, error))
        return false;

    ClassWork work = board_classes_census(&query->root, true, pass->guide->n);
    double classes = fmax(work.bytes / (double)pass->thread_bytes,
                          threads > 1 && work.seconds > 0.1 ? 3.0 * threads : 1);
    pass->classes.unit_count = 0;
    pass->next = 0;
    if (!board_classes_plan(&work, classes, &(Planning){0}, &pass->classes, error))
        return false;
    team_run(team, search_classes, pass);
    bloom_shrink(filter);
    return !pass->failed;
}

static bool search_levels(MateGuide *guide, Error *error)
{
    const MateQuery *query = &guide->query;
    size_t least = class_search_least_memory(query->depth - 1);
    size_t allowed = query->memory / GUIDE_PARTS * (GUIDE_PARTS - 2);
    int threads = (int)fmin(query->threads, floor((double)allowed / (double)least));
    double useful = 8 * board_classes_census(&query->root, true, query->depth - 1).bytes;
    size_t thread_bytes = (size_t)fmin((double)allowed / threads, (double)least + useful) & ~63ULL;
    LevelPass pass = {guide, alloc_pages(threads * thread_bytes), thread_bytes, .error = error};
    ThreadTeam *team = team_new(threads, error);
    bool done = team && (pass.memory || error_set(error, STATUS_FAILED,
                                                  "the system refused the memory; lower --memory"));
    guide->observer = (MirrorObserver){.mate = see_mate};
    for (guide->n = query->depth - 1; done && guide->n >= 0; guide->n--) {
        done = search_level(&pass, team, threads, error);
        if (!guide->found)
            break;
        guide->observer = (MirrorObserver){.children = see_children};
    }
    if (team)
        team_free(team);
    plan_free(&pass.classes);
    alloc_free_pages(pass.memory, threads * thread_bytes);
    return done;
}

bool mate_query_fits(const MateQuery *query, Error *error)
{
    size_t least = 2 * class_search_least_memory(query->depth);
    return query->memory >= least ||
           error_set(error, STATUS_USAGE, "depth %d needs a --memory of at least %zuK",
                     query->depth, least >> 10);
}

double mate_guide_seconds(const MateQuery *query)
{
    return 1.5 * board_classes_census(&query->root, true, query->depth - 1).seconds /
           query->threads;
}

MateGuide *mate_guide_new(const MateQuery *query, Error *error)
{
    MateGuide *guide = alloc_zeroed(1, sizeof *guide);
    guide->query = *query;
    pthread_mutex_init(&guide->lock, NULL);
    if (!search_levels(guide, error)) {
        mate_guide_free(guide);
        return NULL;
    }
    if (guide->proofs)
        qsort(guide->proofs, guide->proof_count, sizeof *guide->proofs, compare_proofs);
    return guide;
}

void mate_guide_free(MateGuide *guide)
{
    if (!guide)
        return;
    pthread_mutex_destroy(&guide->lock);
    for (int n = 0; n < guide->query.depth; n++)
        bloom_close(&guide->filters[n]);
    free(guide->proofs);
    free(guide);
}

bool mate_guide_admits(const MateGuide *guide, int n, const Position *position)
{
    return guide->found && bloom_has(&guide->filters[n], filter_hash(key_from_position(position)));
}

bool mate_guide_proves(const MateGuide *guide, const Position *position, Move move)
{
    ProofGame proof = proof_game_of(key_from_position(position), move);
    return guide->proofs &&
           bsearch(&proof, guide->proofs, guide->proof_count, sizeof proof, compare_proofs);
}
