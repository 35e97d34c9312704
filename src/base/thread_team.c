#include "base/thread_team.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    _Alignas(64) _Atomic(WorkItem *) next_item; /* of its lane, in team_share */
    ThreadTeam *team;
    pthread_t thread;
    sem_t start;
} Member;

struct ThreadTeam {
    int count;
    void (*work)(void *context, int thread); /* NULL to end the threads */
    void *context;
    sem_t finished;
    Member members[];
};

static void wait_for(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0) /* a signal came */
        ;
}

static void *member_main(void *argument)
{
    Member *member = argument;
    ThreadTeam *team = member->team;
    for (wait_for(&member->start); team->work; wait_for(&member->start)) {
        team->work(team->context, (int)(member - team->members));
        sem_post(&team->finished);
    }
    return NULL;
}

ThreadTeam *team_new(int threads, Error *error)
{
    ThreadTeam *team = aligned_alloc(64, sizeof *team + (size_t)threads * sizeof(Member));
    if (!team) {
        error_format(error, STATUS_FAILED, "out of memory");
        return NULL;
    }
    sem_init(&team->finished, 0, 0);
    for (team->count = 1; team->count < threads; team->count++) {
        Member *member = &team->members[team->count];
        member->team = team;
        sem_init(&member->start, 0, 0);
        int cause = pthread_create(&member->thread, NULL, member_main, member);
        if (cause) {
            error_format(error, STATUS_FAILED, "cannot start thread %d of %d: %s; lower 'threads'",
                         team->count + 1, threads, strerror(cause));
            team_free(team);
            return NULL;
        }
    }
    return team;
}

void team_free(ThreadTeam *team)
{
    if (!team)
        return;
    team->work = NULL;
    for (int i = 1; i < team->count; i++) {
        sem_post(&team->members[i].start);
        pthread_join(team->members[i].thread, NULL);
        sem_destroy(&team->members[i].start);
    }
    sem_destroy(&team->finished);
    free(team);
}

void team_run(ThreadTeam *team, void (*work)(void *context, int thread), void *context)
{
    team->work = work;
    team->context = context;
    for (int i = 1; i < team->count; i++)
        sem_post(&team->members[i].start);
    work(context, 0);
    for (int i = 1; i < team->count; i++)
        wait_for(&team->finished);
}

typedef struct {
    _Alignas(64) ThreadTeam *team;
    bool (*work)(void *context, int thread, WorkItem *item);
    void *context;
    atomic_bool failed;
} Sharing;

/* The links do not change during a phase, so an item cannot come back once it is taken. */
static WorkItem *take_item(Member *member)
{
    WorkItem *item = atomic_load_explicit(&member->next_item, memory_order_relaxed);
    while (item &&
           !atomic_compare_exchange_weak_explicit(&member->next_item, &item, item->next,
                                                  memory_order_relaxed, memory_order_relaxed))
        ;
    return item;
}

static void take_items(void *context, int thread)
{
    Sharing *sharing = context;
    ThreadTeam *team = sharing->team;
    for (int i = 0; i < team->count; i++)
        for (WorkItem *item; (item = take_item(&team->members[(thread + i) % team->count]));) {
            if (!sharing->work(sharing->context, thread, item))
                atomic_store_explicit(&sharing->failed, true, memory_order_relaxed);
            if (atomic_load_explicit(&sharing->failed, memory_order_relaxed))
                return;
        }
}

bool team_share(ThreadTeam *team, const WorkLane *list,
                bool (*work)(void *context, int thread, WorkItem *item), void *context)
{
    Sharing sharing = {team, work, context, false};
    for (int i = 0; i < team->count; i++)
        atomic_store_explicit(&team->members[i].next_item, list[i].first, memory_order_relaxed);
    team_run(team, take_items, &sharing);
    return !sharing.failed;
}
