/* FILE.h5.lock: a lease that keeps a second writer away. It names its holder, and a thread of its
 * own changes it every second. It needs no locking from the file system, only link(). */
#ifndef GAMECENSUS_STORE_CHECKPOINT_LOCK_H
#define GAMECENSUS_STORE_CHECKPOINT_LOCK_H

#include "base/stop.h"
#include "store/contents.h"

enum { LOCK_SILENCE_SECONDS = 30 };

typedef struct {
    char host[256];
    int64_t pid;
    char slurm_job[32]; /* empty outside Slurm */
    bool dead;          /* it was on this host, and is gone */
    double silence;     /* seconds since its last heartbeat, as far as the clocks agree */
} Holder;

/* Who holds the lock of the result file `path`. False if nobody does. Only reads. */
bool lock_holder(const char *path, Holder *holder);

/* "process 7 on node3 in Slurm job 41". Returns `text`. */
enum { HOLDER_TEXT_SIZE = 352 };
char *lock_describe(const Holder *holder, char text[HOLDER_TEXT_SIZE]);

typedef struct Lock Lock;

/* Takes the lock at once if it is free or its holder is dead. Otherwise watches it, and fails with
 * STATUS_FAILED at a heartbeat, or takes it after `patience` seconds without one. STATUS_USAGE if
 * the folder is missing or read-only. NULL on failure. */
Lock *lock_take(const char *path, double patience, const StopFlag *stop, Notice *notice,
                Error *error);

/* Fails if another run has since taken the lock. */
bool lock_check(const Lock *lock, Error *error);

void lock_release(Lock *lock); /* accepts NULL */

#endif
