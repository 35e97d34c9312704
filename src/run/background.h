/* A thread that does slow things in the order given, so that rank 0's loop never waits for one. */
#ifndef GAMECENSUS_RUN_BACKGROUND_H
#define GAMECENSUS_RUN_BACKGROUND_H

#include <sys/queue.h>

#include "base/error.h"

/* The first member of a struct that holds what the work needs. */
typedef struct Chore {
    bool (*work)(struct Chore *chore, Error *error);
    bool ok; /* these two are its outcome */
    Error error;
    STAILQ_ENTRY(Chore) next;
} Chore;

typedef struct Background Background;

/* NULL if the thread cannot be started. */
Background *background_start(Error *error);

/* Borrows the chore until background_collect gives it back. */
void background_post(Background *background, Chore *chore);

/* The oldest chore, once it is done: waits up to `seconds` for that, which may be infinite. NULL if
 * there is none. */
Chore *background_collect(Background *background, double seconds);

/* Whether any chore has yet to be collected. */
bool background_busy(const Background *background);

/* Every chore must have been collected. Accepts NULL. */
void background_end(Background *background);

#endif
