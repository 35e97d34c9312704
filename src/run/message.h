/* What the master and the threads that compute say to each other. The same messages cross a mutex
 * within rank 0 and MPI between ranks, which run the same build on the same byte order. */
#ifndef GAMECENSUS_RUN_MESSAGE_H
#define GAMECENSUS_RUN_MESSAGE_H

#include <sys/queue.h>

#include "base/count.h"
#include "base/plan.h"

typedef enum {
    /* From the master. */
    MESSAGE_WORKLOAD, /* see workload.h */
    MESSAGE_ASSIGN,   /* an Assignment, and whether it has a state; ended by DONE or FAILED */
    MESSAGE_CANCEL,   /* another copy of the unit has finished */
    MESSAGE_RESUME,   /* answers FETCH: the next bytes of the unit's state; `value` 0 if it has none
                       */
    MESSAGE_SAVED,    /* answers COMMIT, once the state is durable */
    MESSAGE_WIND_UP,  /* end every unit, after saving the state of those that can */
    MESSAGE_HALT,     /* drop all work */
    MESSAGE_QUIT,     /* answered by BYE */
    /* To the master. */
    MESSAGE_READY,    /* a Capacity */
    MESSAGE_REFUSED,  /* instead of READY: an error */
    MESSAGE_ROWS,     /* whole rows of table `value` */
    MESSAGE_PROGRESS, /* a UnitProgress for each unit in hand that has moved */
    MESSAGE_FETCH,    /* asks for more of the unit's saved state */
    MESSAGE_STATE,    /* some bytes of a new state */
    MESSAGE_COMMIT, /* it is whole, and holds for the rows sent so far; the share done, as a double
                     */
    MESSAGE_DONE,   /* the counters, and the kernel as `value` */
    MESSAGE_FAILED, /* an error; STATUS_STOPPED for a cancelled unit */
    MESSAGE_SIGNAL, /* the rank caught signal `value` */
    MESSAGE_BYE,
    /* From the transport. */
    MESSAGE_LOST, /* `rank` has died; nothing more comes from it */
} MessageType;

typedef struct {
    Unit unit;
    int64_t avoid; /* a kernel not to choose, or -1 */
} Assignment;

typedef struct {
    int units;        /* that a rank computes at once */
    int unit_threads; /* that work on each */
} Capacity;

typedef struct {
    size_t unit;
    double done; /* from 0 to 1 */
} UnitProgress;

typedef struct Message {
    STAILQ_ENTRY(Message) next;
    int rank;    /* the sender */
    size_t size; /* of the body */
    /* All from here on is sent. */
    MessageType type;
    int value;
    size_t unit;
    double seconds; /* times the threads that worked */
    _Alignas(Count) char body[];
} Message;

typedef STAILQ_HEAD(, Message) MessageQueue;

/* Release a message with free. A NULL body is zeroed. */
Message *message_new(MessageType type, size_t unit, const void *body, size_t size);
Message *message_from_error(MessageType type, size_t unit, const Error *error);
void message_to_error(const Message *message, Error *error);

/* NULL when the queue is empty. */
Message *message_pop(MessageQueue *queue);
void message_clear(MessageQueue *queue);

#endif
