#include "run/background.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "run/threads.h"

typedef STAILQ_HEAD(, Chore) ChoreQueue;

struct Background {
    pthread_t thread;
    size_t uncollected;

    pthread_mutex_t mutex; /* guards all below */
    pthread_cond_t changed;
    ChoreQueue waiting, done;
    bool ending;
};

static Chore *pop(ChoreQueue *queue)
{
    Chore *chore = STAILQ_FIRST(queue);
    if (chore)
        STAILQ_REMOVE_HEAD(queue, next);
    return chore;
}

static void *do_chores(void *argument)
{
    Background *background = argument;
    pthread_mutex_lock(&background->mutex);
    while (!background->ending) {
        Chore *chore = pop(&background->waiting);
        if (!chore) {
            pthread_cond_wait(&background->changed, &background->mutex);
            continue;
        }
        pthread_mutex_unlock(&background->mutex);
        chore->ok = chore->work(chore, &chore->error);
        pthread_mutex_lock(&background->mutex);
        STAILQ_INSERT_TAIL(&background->done, chore, next);
        pthread_cond_broadcast(&background->changed);
    }
    pthread_mutex_unlock(&background->mutex);
    return NULL;
}

static void background_free(Background *background)
{
    pthread_cond_destroy(&background->changed);
    pthread_mutex_destroy(&background->mutex);
    free(background);
}

Background *background_start(Error *error)
{
    Background *background = alloc_zeroed(1, sizeof *background);
    pthread_mutex_init(&background->mutex, NULL);
    condition_init(&background->changed);
    STAILQ_INIT(&background->waiting);
    STAILQ_INIT(&background->done);
    int failure = thread_start(&background->thread, do_chores, background);
    if (!failure)
        return background;
    error_format(error, STATUS_FAILED, "cannot start a thread: %s", strerror(failure));
    background_free(background);
    return NULL;
}

void background_post(Background *background, Chore *chore)
{
    background->uncollected++;
    pthread_mutex_lock(&background->mutex);
    STAILQ_INSERT_TAIL(&background->waiting, chore, next);
    pthread_cond_broadcast(&background->changed);
    pthread_mutex_unlock(&background->mutex);
}

Chore *background_collect(Background *background, double seconds)
{
    if (!background->uncollected)
        return NULL;
    double end = clock_seconds() + seconds;
    pthread_mutex_lock(&background->mutex);
    while (STAILQ_EMPTY(&background->done) && clock_seconds() < end)
        condition_wait(&background->changed, &background->mutex, fmin(end - clock_seconds(), 60));
    Chore *chore = pop(&background->done);
    pthread_mutex_unlock(&background->mutex);
    background->uncollected -= chore != NULL;
    return chore;
}

bool background_busy(const Background *background)
{
    return background->uncollected;
}

void background_end(Background *background)
{
    if (!background)
        return;
    assert(!background->uncollected);
    pthread_mutex_lock(&background->mutex);
    background->ending = true;
    pthread_cond_broadcast(&background->changed);
    pthread_mutex_unlock(&background->mutex);
    pthread_join(background->thread, NULL);
    background_free(background);
}
