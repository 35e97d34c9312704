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
    Crew *crew; /* NULL before the workload and after the halt */
    bool signalled, quit;
} Worker;

bool team_join(Error *error)
{
    stopping_catch_warning();
    return link_open(error);
}

bool team_is_master(void)
{
    return link_rank() == 0;
}

static void rest(void)
{
    usleep((useconds_t)(1e6 * link_pause()));
}

static void worker_start(Worker *worker, const Message *message)
{
    Error error;
    Resources resources;
    if (!workload_decode(message, &worker->workload, &error) ||
        !resources_choose(&worker->workload, &resources, &error) ||
        !(worker->crew = crew_start(&worker->workload, &resources, &error)))
        link_send(0, message_from_error(MESSAGE_REFUSED, 0, &error));
}

static void worker_handle(Worker *worker, Message *message)
{
    if (message->type == MESSAGE_ASSIGN || message->type == MESSAGE_CANCEL) {
        crew_post(worker->crew, message);
        return;
    }
    if (message->type == MESSAGE_WORKLOAD) {
        worker_start(worker, message);
    } else {
        crew_end(worker->crew);
        worker->crew = NULL;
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
        link_send(0, message);
        worker->signalled = true;
    }
    if (!worker->crew || link_unsent() > MOST_UNSENT) {
        rest();
        return;
    }
    MessageQueue reports = STAILQ_HEAD_INITIALIZER(reports);
    crew_collect(worker->crew, link_pause(), &reports);
    for (Message *message; (message = message_pop(&reports));)
        link_send(0, message);
}

void team_serve(void)
{
    stopping_catch_interrupts(true);
    Worker worker = {0};
    MessageQueue orders = STAILQ_HEAD_INITIALIZER(orders);
    while (!worker.quit) {
        worker_report(&worker);
        link_poll(&orders);
        for (Message *message; (message = message_pop(&orders));)
            worker_handle(&worker, message);
    }
    link_send(0, message_new(MESSAGE_BYE, 0, NULL, 0));
}

/* Empties the link in both directions, which MPI_Finalize needs. False if time ran out. */
static bool drain(int byes, double seconds)
{
    MessageQueue arrived = STAILQ_HEAD_INITIALIZER(arrived);
    for (double end = clock_seconds() + seconds; byes > 0 || link_unsent(); rest()) {
        if (clock_seconds() > end)
            return false;
        link_poll(&arrived);
        for (Message *message; (message = message_pop(&arrived)); free(message))
            byes -= message->type == MESSAGE_BYE;
    }
    return true;
}

int team_leave(int status, Notice *notice)
{
    if (team_is_master()) {
        for (int rank = 1; rank < link_size(); rank++)
            link_send(rank, message_new(MESSAGE_QUIT, 0, NULL, 0));
        if (!drain(link_size() - 1, PATIENCE)) {
            notice("a worker did not answer, so the launch is aborted, which loses nothing; if the "
                   "launcher goes on waiting for a lost node, end it");
            link_abort(status);
        }
        link_close(status, PATIENCE);
    } else {
        /* Outwaits the master, so that the launcher reports the master's status. */
        drain(0, 3 * PATIENCE);
        link_close(status, 3 * PATIENCE);
    }
    return status;
}
