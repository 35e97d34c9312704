/* GMP's allocation functions may not return without memory, so ours jump back to the guard. The
 * numbers in use are then in no defined state, but none is looked at again, and GMP keeps no state
 * outside them. The functions are shared by the whole process, which may use GMP for its own ends:
 * ours are set only while some guard stands, and pass on the requests of unguarded threads. */
#include "games/wythoff/gmp_guard.h"

#include <gmp.h>
#include <pthread.h>
#include <setjmp.h>
#include <stddef.h>
#include <stdlib.h>

/* Precedes each of a guard's allocations, and links them in a ring. */
typedef struct GuardLink {
    _Alignas(max_align_t) struct GuardLink *previous;
    struct GuardLink *next;
} GuardLink;

typedef struct {
    jmp_buf escape;
    GuardLink ring;
} Guard;

static _Thread_local Guard *current;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t guard_count;
static void *(*outer_allocate)(size_t);
static void *(*outer_reallocate)(void *, size_t, size_t);
static void (*outer_release)(void *, size_t);

/* Takes a link that is new or has moved, and tells its neighbours. */
static void *relink(GuardLink *link)
{
    link->previous->next = link->next->previous = link;
    return link + 1;
}

static void *allocate(size_t size)
{
    if (!current)
        return outer_allocate(size);
    GuardLink *link = malloc(sizeof *link + size);
    if (!link)
        longjmp(current->escape, 1);
    *link = (GuardLink){&current->ring, current->ring.next};
    return relink(link);
}

static void *reallocate(void *memory, size_t old_size, size_t size)
{
    if (!current)
        return outer_reallocate(memory, old_size, size);
    GuardLink *link = realloc((GuardLink *)memory - 1, sizeof *link + size);
    if (!link)
        longjmp(current->escape, 1);
    return relink(link);
}

static void release(void *memory, size_t size)
{
    if (!current) {
        outer_release(memory, size);
        return;
    }
    GuardLink *link = (GuardLink *)memory - 1;
    link->previous->next = link->next;
    link->next->previous = link->previous;
    free(link);
}

static void guard_enter(Guard *guard)
{
    guard->ring = (GuardLink){&guard->ring, &guard->ring};
    current = guard;
    pthread_mutex_lock(&lock);
    if (guard_count++ == 0) {
        mp_get_memory_functions(&outer_allocate, &outer_reallocate, &outer_release);
        mp_set_memory_functions(allocate, reallocate, release);
    }
    pthread_mutex_unlock(&lock);
}

static void guard_leave(Guard *guard)
{
    pthread_mutex_lock(&lock);
    if (--guard_count == 0)
        mp_set_memory_functions(outer_allocate, outer_reallocate, outer_release);
    pthread_mutex_unlock(&lock);
    current = NULL;
    for (GuardLink *link = guard->ring.next, *next; link != &guard->ring; link = next) {
        next = link->next;
        free(link);
    }
}

/* Apart from its caller, so that the guard is no local variable of the function that is jumped to.
 */
static bool attempt(Guard *guard, bool (*work)(void *, Error *), void *context, Error *error)
{
    if (setjmp(guard->escape))
        return error_set(error, STATUS_FAILED, "out of memory for numbers of this length");
    return work(context, error);
}

bool gmp_guard(bool (*work)(void *context, Error *error), void *context, Error *error)
{
    Guard guard;
    guard_enter(&guard);
    bool ok = attempt(&guard, work, context, error);
    guard_leave(&guard);
    return ok;
}
