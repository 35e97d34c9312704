#include "run/rank/transport.h"

#include <math.h>
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "run/rank/launcher.h"
#include "run/rank/lost_ranks.h"

enum {
    SENT_FROM = offsetof(Message, type),
    HEADER_BYTES = offsetof(Message, body) - SENT_FROM,
    POLL_BYTES = 8 << 20, /* the most that one poll starts to receive */
};

typedef struct {
    MPI_Request request;
    Message *message;
    int peer;
} Transfer;

/* In the order they began. */
typedef struct {
    Transfer *items;
    size_t count, capacity;
} Transfers;

static struct {
    bool open;
    int rank, size;
    NodeShare node;
    Transfers sends, receives;
    size_t polls, *stalled; /* for each rank, the last poll that found its message incomplete */
    double last_traffic;
} world = {.size = 1};

static NodeShare measure_node_share(void)
{
    int count, *mine = launcher_affinity(&count), *users = alloc_zeroed(count, sizeof *users);
    NodeShare share = {.ranks = 1};
    memcpy(users, mine, (size_t)count * sizeof *users);
    if (world.open) {
        MPI_Comm node;
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
        MPI_Comm_size(node, &share.ranks);
        MPI_Allreduce(MPI_IN_PLACE, users, count, MPI_INT, MPI_SUM, node);
        MPI_Comm_free(&node);
    }
    for (int cpu = 0; cpu < count; cpu++)
        if (mine[cpu])
            share.cores += 1.0 / users[cpu];
    free(users);
    free(mine);
    return share;
}

/* Collective. The lowest rank whose command is not rank 0's, or the number of ranks. */
static int first_rank_to_differ(const char *command, size_t size)
{
    uint64_t first_size = size;
    MPI_Bcast(&first_size, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    char *first = alloc_zeroed(first_size, 1);
    if (world.rank == 0)
        memcpy(first, command, size);
    MPI_Bcast(first, (int)first_size, MPI_CHAR, 0, MPI_COMM_WORLD);
    int rank = size == first_size && !memcmp(first, command, size) ? world.size : world.rank;
    MPI_Allreduce(MPI_IN_PLACE, &rank, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    free(first);
    return rank;
}

bool transport_open(const char *command, size_t size, Error *error)
{
    if (!launcher_needs_mpi())
        return launcher_check(1, error);
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &world.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world.size);
    world.open = true;
    world.stalled = alloc_zeroed(world.size, sizeof *world.stalled);
    world.node = measure_node_share();
    int other = first_rank_to_differ(command, size);
    lost_ranks_watch(world.size); /* from here on, a failed call of MPI returns */
    if (world.rank == 0 && other < world.size)
        return error_set(
            error, STATUS_USAGE,
            "the ranks' commands differ, first those of ranks 0 and %d; the ranks of a "
            "launch share one job, so give them all the same command, or start "
            "separate jobs without a launcher",
            other);
    return launcher_check(world.size, error);
}

int transport_rank(void)
{
    return world.rank;
}

int transport_size(void)
{
    return world.size;
}

NodeShare transport_node_share(void)
{
    return world.open ? world.node : measure_node_share();
}

static MPI_Request *transfers_add(Transfers *transfers, Message *message, int peer)
{
    if (transfers->count == transfers->capacity) {
        transfers->capacity = 2 * transfers->capacity + 16;
        transfers->items = alloc_resize(transfers->items, transfers->capacity, sizeof(Transfer));
    }
    world.last_traffic = clock_seconds();
    transfers->items[transfers->count] = (Transfer){MPI_REQUEST_NULL, message, peer};
    return &transfers->items[transfers->count++].request;
}

/* After any failure the peer is given up, since its next message would not make sense alone. */
static bool transfer_complete(Transfer *transfer)
{
    int complete = 0;
    if (MPI_Test(&transfer->request, &complete, MPI_STATUS_IGNORE) != MPI_SUCCESS)
        lost_ranks_add(transfer->peer);
    return complete;
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): requests end in MPI_Test, which it ignores */
void transport_send(int rank, Message *message)
{
    if (lost_ranks_has(rank))
        free(message);
    else if (MPI_Isend((char *)message + SENT_FROM, (int)(HEADER_BYTES + message->size), MPI_BYTE,
                       rank, 0, MPI_COMM_WORLD,
                       transfers_add(&world.sends, message, rank)) != MPI_SUCCESS)
        lost_ranks_add(rank);
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

size_t transport_unsent(void)
{
    size_t unsent = 0;
    for (size_t i = 0; i < world.sends.count; i++)
        unsent += !lost_ranks_has(world.sends.items[i].peer);
    return unsent;
}

static void finish_sends(void)
{
    size_t kept = 0;
    for (size_t i = 0; i < world.sends.count; i++) {
        if (transfer_complete(&world.sends.items[i]))
            free(world.sends.items[i].message);
        else
            world.sends.items[kept++] = world.sends.items[i];
    }
    world.sends.count = kept;
}

static bool probe(MPI_Message *handle, MPI_Status *status)
{
    /* Open MPI looks before it reads the network, so only a second miss means there is nothing. */
    int found = 0;
    for (int tries = 0; tries < 2 && !found; tries++)
        if (MPI_Improbe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, handle, status) != MPI_SUCCESS)
            return false;
    return found;
}

static void start_receives(void)
{
    MPI_Message handle;
    MPI_Status status;
    for (int total = 0, bytes; total < POLL_BYTES && probe(&handle, &status); total += bytes) {
        MPI_Get_count(&status, MPI_BYTE, &bytes);
        Message *message = message_new(0, 0, NULL, bytes - HEADER_BYTES);
        message->rank = status.MPI_SOURCE;
        if (MPI_Imrecv((char *)message + SENT_FROM, bytes, MPI_BYTE, &handle,
                       transfers_add(&world.receives, message, message->rank)) != MPI_SUCCESS)
            lost_ranks_add(message->rank);
    }
}

/* A small message may complete before a large one from the same rank, and must wait for it. */
static void finish_receives(MessageQueue *arrived)
{
    size_t kept = 0;
    world.polls++;
    for (size_t i = 0; i < world.receives.count; i++) {
        Transfer *transfer = &world.receives.items[i];
        size_t *stalled = &world.stalled[transfer->peer];
        if (*stalled == world.polls || !transfer_complete(transfer)) {
            *stalled = world.polls;
            world.receives.items[kept++] = *transfer;
        } else if (lost_ranks_has(transfer->peer)) {
            free(transfer->message);
        } else {
            STAILQ_INSERT_TAIL(arrived, transfer->message, next);
        }
    }
    world.receives.count = kept;
}

void transport_poll(MessageQueue *arrived)
{
    if (world.size == 1)
        return;
    start_receives();
    finish_receives(arrived);
    finish_sends();
    lost_ranks_poll(arrived);
}

/* A rank that waits for its next unit loses about 1% of the time that the last one took. A large
 * message takes several polls at both ends, so those come sooner. */
double transport_pause(void)
{
    if (world.size == 1)
        return 0.05;
    double least = world.sends.count || world.receives.count ? 0.0002 : 0.002;
    return fmin(fmax((clock_seconds() - world.last_traffic) / 100, least), 0.01);
}

typedef struct {
    int status;
    unsigned patience;
} Watch;

static void *watch_finalize(void *argument)
{
    const Watch *watch = argument;
    for (unsigned left = watch->patience; left;)
        left = sleep(left);
    _exit(watch->status);
}

/* MPI_Finalize waits for every rank, for ever, and no other MPI call may interrupt it. It often
 * waits for a dead one too, and a launcher that outlives ranks does not insist on it. */
void transport_close(int status, unsigned patience)
{
    if (!world.open || lost_ranks_any())
        return;
    static Watch watch;
    watch = (Watch){status, patience};
    pthread_t watcher;
    if (pthread_create(&watcher, NULL, watch_finalize, &watch) == 0)
        pthread_detach(watcher);
    MPI_Finalize();
}

void transport_abort(int status)
{
    MPI_Abort(MPI_COMM_WORLD, status);
    _exit(status);
}
