#include "run/thread_pool.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/clock.h"

enum {
    PIECE_BYTES = 64 << 10, /* of rows in one message */
    OUTBOX_BYTES = 2 << 20,
    STACK_BYTES = 16 << 20, /* the default follows `ulimit -s`, and is only 2M when that is off */
};

typedef struct {
    RowSink sink; /* first, so that the sink leads to its thread */
    Crew *crew;
    pthread_t handle;
    StopFlag stop;
    size_t unit;      /* the one it took last; written under the crew's mutex */
    Message **pieces; /* for each table, the rows not yet sent, or NULL */
    Scratch scratch;
} Thread;

struct Crew {
    const Workload *workload;
    uint64_t thread_memory;
    Thread *threads;
    int thread_count;

    pthread_mutex_t mutex; /* guards all below */
    pthread_cond_t posted, reported, collected;
    MessageQueue inbox, outbox;
    size_t outbox_bytes;
    bool ending;
};

static void report(Crew *crew, Message *message)
{
    pthread_mutex_lock(&crew->mutex);
    while (crew->outbox_bytes >= OUTBOX_BYTES && !crew->ending)
        pthread_cond_wait(&crew->collected, &crew->mutex);
    crew->outbox_bytes += message->size;
    STAILQ_INSERT_TAIL(&crew->outbox, message, next);
    pthread_mutex_unlock(&crew->mutex);
    pthread_cond_signal(&crew->reported);
}

static void send_piece(Thread *thread, size_t table)
{
    Message *piece = thread->pieces[table];
    if (piece)
        report(thread->crew, alloc_resize(piece, 1, sizeof *piece + piece->size));
    thread->pieces[table] = NULL;
}

static bool write_rows(RowSink *sink, size_t table, const void *rows, size_t count, Error *error)
{
    Thread *thread = (Thread *)sink;
    size_t row_size = thread->crew->workload->kind->tables[table].row_size;
    size_t capacity = (PIECE_BYTES / row_size + 1) * row_size;
    for (size_t done = 0, total = count * row_size; done < total;) {
        if (!stop_poll(&thread->stop, error))
            return false;
        Message *piece = thread->pieces[table];
        if (!piece) {
            piece = thread->pieces[table] = alloc_resize(NULL, 1, sizeof *piece + capacity);
            *piece = (Message){.type = MESSAGE_ROWS, .unit = thread->unit, .value = (int)table};
        }
        size_t room = capacity - piece->size, bytes = total - done < room ? total - done : room;
        memcpy(piece->body + piece->size, (const char *)rows + done, bytes);
        piece->size += bytes;
        done += bytes;
        if (piece->size == capacity)
            send_piece(thread, table);
    }
    return true;
}

static void compute(Thread *thread, const Message *order)
{
    Crew *crew = thread->crew;
    const Assignment *assignment = (const Assignment *)order->body;
    size_t counter_bytes = workload_counter_count(crew->workload) * sizeof(Count);
    Message *answer = message_new(MESSAGE_DONE, order->unit, NULL, counter_bytes);
    Task task = {
        .unit = &assignment->unit,
        .memory = crew->thread_memory,
        .stop = &thread->stop,
        .counters = (Count *)answer->body,
        .rows = &thread->sink,
    };
    Error error;
    double start = clock_seconds();
    if (stop_poll(task.stop, &error) &&
        workload_compute(crew->workload, assignment->avoid, &thread->scratch, &task, &error)) {
        answer->seconds = clock_seconds() - start;
        answer->value = (int)task.kernel;
    } else {
        free(answer);
        answer = message_from_error(MESSAGE_FAILED, order->unit, &error);
    }
    for (size_t table = 0; table < crew->workload->kind->table_count; table++)
        send_piece(thread, table);
    report(crew, answer);
}

/* NULL when the crew ends. */
static Message *take_order(Thread *thread)
{
    Crew *crew = thread->crew;
    pthread_mutex_lock(&crew->mutex);
    while (STAILQ_EMPTY(&crew->inbox) && !crew->ending)
        pthread_cond_wait(&crew->posted, &crew->mutex);
    Message *order = crew->ending ? NULL : message_pop(&crew->inbox);
    if (order) {
        thread->unit = order->unit;
        atomic_store(&thread->stop, order->type == MESSAGE_CANCEL);
    }
    pthread_mutex_unlock(&crew->mutex);
    return order;
}

static void *thread_main(void *argument)
{
    Thread *thread = argument;
    const Kind *kind = thread->crew->workload->kind;
    thread->pieces = alloc_zeroed(kind->table_count, sizeof(Message *));
    for (Message *order; (order = take_order(thread)); free(order))
        compute(thread, order);
    workload_free_scratch(thread->crew->workload, &thread->scratch);
    free(thread->pieces);
    return NULL;
}

static int start_threads(Crew *crew, int count)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int failure = 0;
    while (crew->thread_count < count && !failure) {
        Thread *thread = &crew->threads[crew->thread_count];
        thread->sink.write = write_rows;
        thread->crew = crew;
        failure = pthread_create(&thread->handle, &attributes, thread_main, thread);
        crew->thread_count += !failure;
    }
    pthread_attr_destroy(&attributes);
    return failure;
}

Crew *crew_start(const Workload *workload, const Resources *resources, Error *error)
{
    Crew *crew = alloc_zeroed(1, sizeof *crew);
    crew->workload = workload;
    crew->thread_memory = resources->memory / (uint64_t)resources->threads;
    crew->threads = alloc_zeroed(resources->threads, sizeof *crew->threads);
    pthread_mutex_init(&crew->mutex, NULL);
    pthread_cond_init(&crew->posted, NULL);
    pthread_cond_init(&crew->collected, NULL);
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&crew->reported, &monotonic);
    pthread_condattr_destroy(&monotonic);
    STAILQ_INIT(&crew->inbox);
    STAILQ_INIT(&crew->outbox);

    int failure = start_threads(crew, resources->threads);
    if (failure) {
        crew_end(crew);
        error_format(error, STATUS_FAILED, "cannot start %d threads: %s; lower 'threads'",
                     resources->threads, strerror(failure));
        return NULL;
    }
    Message *ready = message_new(MESSAGE_READY, 0, NULL, 0);
    ready->value = resources->threads;
    report(crew, ready);
    return crew;
}

/* An order that still waits stays in the inbox, since the master counts on an answer to it. */
static void cancel(Crew *crew, size_t unit)
{
    for (Message *order = STAILQ_FIRST(&crew->inbox); order; order = STAILQ_NEXT(order, next))
        if (order->unit == unit)
            order->type = MESSAGE_CANCEL;
    for (int i = 0; i < crew->thread_count; i++)
        if (crew->threads[i].unit == unit)
            atomic_store(&crew->threads[i].stop, true);
}

void crew_post(Crew *crew, Message *message)
{
    pthread_mutex_lock(&crew->mutex);
    if (message->type == MESSAGE_CANCEL) {
        cancel(crew, message->unit);
        free(message);
    } else {
        STAILQ_INSERT_TAIL(&crew->inbox, message, next);
    }
    pthread_mutex_unlock(&crew->mutex);
    pthread_cond_signal(&crew->posted);
}

void crew_collect(Crew *crew, double seconds, MessageQueue *reports)
{
    double end = clock_seconds() + seconds;
    struct timespec until = {.tv_sec = (time_t)end};
    until.tv_nsec = (long)(1e9 * (end - (double)until.tv_sec));
    pthread_mutex_lock(&crew->mutex);
    if (STAILQ_EMPTY(&crew->outbox) && seconds > 0)
        pthread_cond_timedwait(&crew->reported, &crew->mutex, &until);
    STAILQ_CONCAT(reports, &crew->outbox);
    crew->outbox_bytes = 0;
    pthread_mutex_unlock(&crew->mutex);
    pthread_cond_broadcast(&crew->collected);
}

void crew_end(Crew *crew)
{
    if (!crew)
        return;
    pthread_mutex_lock(&crew->mutex);
    crew->ending = true;
    for (int i = 0; i < crew->thread_count; i++)
        atomic_store(&crew->threads[i].stop, true);
    pthread_mutex_unlock(&crew->mutex);
    pthread_cond_broadcast(&crew->posted);
    pthread_cond_broadcast(&crew->collected);
    for (int i = 0; i < crew->thread_count; i++)
        pthread_join(crew->threads[i].handle, NULL);

    message_clear(&crew->inbox);
    message_clear(&crew->outbox);
    pthread_cond_destroy(&crew->posted);
    pthread_cond_destroy(&crew->reported);
    pthread_cond_destroy(&crew->collected);
    pthread_mutex_destroy(&crew->mutex);
    free(crew->threads);
    free(crew);
}
