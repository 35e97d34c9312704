/* Trying a call on a file again, since a network file system can fail for a moment.
 *
 *     for (Retry retry = {0}; call() < 0;)
 *         if (!retry_after(&retry, errno))
 *             ...fail...
 */
#ifndef GAMECENSUS_STORE_RETRY_H
#define GAMECENSUS_STORE_RETRY_H

#include <stdbool.h>

typedef struct {
    int waits;
} Retry;

/* Waits, twice as long each time and for about six seconds in all. Returns false at once where that
 * time is spent, or `problem` is 0 or an error that waiting does not cure. Sets errno to it. */
bool retry_after(Retry *retry, int problem);

#endif
