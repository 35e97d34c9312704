#include "run/ranks.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "run/stopping.h"
#include "run/thread_pool.h"
#include "run/transport.h"

enum {
    PATIENCE = 10,   /* seconds */
    MOST_UNSENT = 8, /* beyond these, a worker leaves its threads' messages to pile up and block */
};

typedef struct {
    Workload workload;
    ThreadPool *pool; /* NULL before the workload and after the halt */
    bool signalled, quit;
} Worker;

bool ranks_join(Error *error)
{
    stopping_catch_warning();
    return transport_open(error);
}

bool ranks_is_master(void)
{
    return transport_rank() == 0;
}

static void rest(void)
{
    usleep((useconds_t)(1e6 * transport_pause()));
}

static void worker_start(Worker *worker, const Message *message)
{
    Error error;
    Resources resources;
    if (!workload_decode(message, &worker->workload, &error) ||
        !resources_choose(&worker->workload, &resources, &error) ||
        !(worker->pool = thread_pool_start(&worker->workload, &resources, &error)))
        transport_send(0, message_from_error(MESSAGE_REFUSED, 0, &error));
}

static void worker_handle(Worker *worker, Message *message)
{
    MessageType type = message->type;
    if (type != MESSAGE_WORKLOAD && type != MESSAGE_HALT && type != MESSAGE_QUIT) {
        if (worker->pool)
            thread_pool_post(worker->pool, message);
        else
            free(message);
        return;
    }
    if (message->type == MESSAGE_WORKLOAD) {
        worker_start(worker, message);
    } else {
        thread_pool_end(worker->pool);
        worker->pool = NULL;
        workload_close(&worker->workload);
        worker->quit = message->type == MESSAGE_QUIT;
    }
    free(message);
}

/* Passes on what the threads have to say, or sleeps. */
static void worker_report(Worker *worker)
{
    if (!worker->signalled && stopping_signal()) {
        Message *message = message_new(MESSAGE_SIGNAL, 0, NULL, 0);
        message->value = stopping_signal();
        transport_send(0, message);
        worker->signalled = true;
    }
    if (!worker->pool || transport_unsent() > MOST_UNSENT) {
        rest();
        return;
    }
    MessageQueue reports = STAILQ_HEAD_INITIALIZER(reports);
    thread_pool_collect(worker->pool, transport_pause(), &reports);
    for (Message *message; (message = message_pop(&reports));)
        transport_send(0, message);
}

void ranks_serve(void)
{
    stopping_catch_interrupts(true);
    Worker worker = {0};
    MessageQueue orders = STAILQ_HEAD_INITIALIZER(orders);
    while (!worker.quit) {
        worker_report(&worker);
        transport_poll(&orders);
        for (Message *message; (message = message_pop(&orders));)
            worker_handle(&worker, message);
    }
    transport_send(0, message_new(MESSAGE_BYE, 0, NULL, 0));
}

/* Empties the link in both directions, which MPI_Finalize needs. False if time ran out. */
static bool drain(int byes, double seconds)
{
    MessageQueue arrived = STAILQ_HEAD_INITIALIZER(arrived);
    for (double end = clock_seconds() + seconds; byes > 0 || transport_unsent(); rest()) {
        if (clock_seconds() > end)
            return false;
        transport_poll(&arrived);
        for (Message *message; (message = message_pop(&arrived)); free(message))
            byes -= message->type == MESSAGE_BYE;
    }
    return true;
}

int ranks_leave(int status, Notice *notice)
{
    if (ranks_is_master()) {
        for (int rank = 1; rank < transport_size(); rank++)
            transport_send(rank, message_new(MESSAGE_QUIT, 0, NULL, 0));
        if (!drain(transport_size() - 1, PATIENCE)) {
            notice("a worker did not answer, so the launch is aborted, which loses nothing; if the "
                   "launcher goes on waiting for a lost node, end it");
            transport_abort(status);
        }
        transport_close(status, PATIENCE);
    } else {
        /* Outwaits the master, so that the launcher reports the master's status. */
        drain(0, 3 * PATIENCE);
        transport_close(status, 3 * PATIENCE);
    }
    return status;
}
