/* Starting threads and waiting for them, as all of the runner does it. */
#ifndef GAMECENSUS_RUN_THREADS_H
#define GAMECENSUS_RUN_THREADS_H

#include <pthread.h>

#include "base/clock.h"

/* The default follows `ulimit -s`, and is only 2M when that is off. */
enum { THREAD_STACK_BYTES = 16 << 20 };

/* Returns 0 or an error number. */
static inline int thread_start(pthread_t *thread, void *(*work)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    int failure = pthread_create(thread, &attributes, work, argument);
    pthread_attr_destroy(&attributes);
    return failure;
}

/* A condition for condition_wait, which no change of the date disturbs. */
static inline void condition_init(pthread_cond_t *condition)
{
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &monotonic);
    pthread_condattr_destroy(&monotonic);
}

/* Waits for `seconds` at most. */
static inline void condition_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, double seconds)
{
    double end = clock_seconds() + seconds;
    struct timespec until = {.tv_sec = (time_t)end};
    until.tv_nsec = (long)(1e9 * (end - (double)until.tv_sec));
    pthread_cond_timedwait(condition, mutex, &until);
}

#endif
