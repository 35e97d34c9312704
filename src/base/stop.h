/* The flag by which one thread asks another to drop its work. */
#ifndef GAMECENSUS_BASE_STOP_H
#define GAMECENSUS_BASE_STOP_H

#include <stdatomic.h>

#include "base/error.h"

typedef atomic_bool StopFlag;

/* True while work may go on; otherwise sets STATUS_STOPPED. A NULL flag never stops.
 * Long loops call this at least every few milliseconds. */
static inline bool stop_poll(const StopFlag *stop, Error *error)
{
    if (stop && atomic_load_explicit((StopFlag *)stop, memory_order_relaxed))
        return error_set(error, STATUS_STOPPED, "stopped");
    return true;
}

#endif
