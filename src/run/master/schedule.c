#include "run/master/schedule.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

/* Short units are queued on a rank, this many seconds' worth, so that no thread waits for
 * the master between two of them. */
static const double LOOKAHEAD = 0.4;
enum { MOST_QUEUED = 256 }; /* for each unit that runs */

/* A unit is overdue after so many times its expected time, and never sooner than so many seconds.
 */
static const double OVERDUE_FACTOR = 3, OVERDUE_LEAST = 2;
static const double OVERDUE_SCAN = 0.1; /* seconds between searches for such units */

typedef struct {
    size_t slots, answered; /* the units that it computes at once, and has answered for */
    double unit_threads;
    Copy *copies; /* oldest first */
    size_t copy_count;
    double cost; /* of the copies */
} Rank;

typedef struct {
    double due, done;
    bool finished, copied;
} UnitState;

struct Schedule {
    const Unit *units;
    UnitState *states;
    size_t *queue, queue_length, handed, unfinished;
    Rank *ranks;
    int rank_count;
    double finished_cost, finished_seconds, under_way;
    size_t *overdue, overdue_count;
    double next_scan;
};

static int largest_first(const void *left, const void *right, void *units)
{
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    double cost_a = ((const Unit *)units)[a].cost, cost_b = ((const Unit *)units)[b].cost;
    if (cost_a != cost_b)
        return cost_a > cost_b ? -1 : 1;
    return (a > b) - (a < b);
}

Schedule *schedule_new(const Plan *plan, const size_t *todo, size_t todo_count, int ranks)
{
    Schedule *schedule = alloc_zeroed(1, sizeof *schedule);
    schedule->units = plan->units;
    schedule->states = alloc_zeroed(plan->unit_count, sizeof *schedule->states);
    schedule->queue = alloc_zeroed(todo_count, sizeof *todo);
    memcpy(schedule->queue, todo, todo_count * sizeof *todo);
    qsort_r(schedule->queue, todo_count, sizeof *todo, largest_first, plan->units);
    schedule->queue_length = schedule->unfinished = todo_count;
    schedule->ranks = alloc_zeroed(ranks, sizeof *schedule->ranks);
    schedule->rank_count = ranks;
    return schedule;
}

void schedule_free(Schedule *schedule)
{
    for (int rank = 0; rank < schedule->rank_count; rank++)
        free(schedule->ranks[rank].copies);
    free(schedule->ranks);
    free(schedule->overdue);
    free(schedule->queue);
    free(schedule->states);
    free(schedule);
}

void schedule_enlist(Schedule *schedule, int rank, int units, int unit_threads)
{
    schedule->ranks[rank].slots = units;
    schedule->ranks[rank].unit_threads = unit_threads;
}

/* The time on the clock that a rank should take. Scales an estimate by how the finished units
 * compared with theirs. */
static double expected_seconds(const Schedule *schedule, const Rank *rank, double cost)
{
    cost /= rank->unit_threads;
    if (schedule->finished_cost == 0)
        return cost;
    return cost * schedule->finished_seconds / schedule->finished_cost;
}

/* Estimates can be far off, so a rank's queue grows only as it delivers; and it shrinks towards the
 * end, so that no rank sits on units that another could start. */
static bool has_room(const Schedule *schedule, const Rank *rank)
{
    if (rank->copy_count < rank->slots)
        return true;
    size_t queued = rank->copy_count - rank->slots;
    size_t waiting = schedule->queue_length - schedule->handed;
    return queued < rank->answered && queued < MOST_QUEUED * rank->slots &&
           queued < waiting / (2 * (size_t)schedule->rank_count) &&
           expected_seconds(schedule, rank, rank->cost) < LOOKAHEAD * (double)rank->slots;
}

static bool is_overdue(const Schedule *schedule, size_t unit, double now)
{
    return !schedule->states[unit].finished && schedule->states[unit].due <= now;
}

static void scan_overdue(Schedule *schedule, double now)
{
    size_t copies = 0;
    for (int rank = 0; rank < schedule->rank_count; rank++)
        copies += schedule->ranks[rank].copy_count;
    schedule->overdue = alloc_resize(schedule->overdue, copies, sizeof *schedule->overdue);
    schedule->overdue_count = 0;
    for (const Rank *rank = schedule->ranks; rank < schedule->ranks + schedule->rank_count; rank++)
        for (size_t i = 0; i < rank->copy_count; i++)
            if (is_overdue(schedule, rank->copies[i].unit, now))
                schedule->overdue[schedule->overdue_count++] = rank->copies[i].unit;
    schedule->next_scan = now + OVERDUE_SCAN;
}

static bool take_overdue(Schedule *schedule, int rank, double now, size_t *unit)
{
    if (now >= schedule->next_scan)
        scan_overdue(schedule, now);
    for (size_t i = 0; i < schedule->overdue_count; i++) {
        *unit = schedule->overdue[i];
        if (is_overdue(schedule, *unit, now) && !schedule_find(schedule, rank, *unit)) {
            schedule->overdue[i] = schedule->overdue[--schedule->overdue_count];
            schedule->states[*unit].copied = true;
            return true;
        }
    }
    return false;
}

bool schedule_next(Schedule *schedule, int rank, double now, size_t *unit)
{
    Rank *taker = &schedule->ranks[rank];
    if (!has_room(schedule, taker))
        return false;
    if (schedule->handed < schedule->queue_length)
        *unit = schedule->queue[schedule->handed++];
    else if (!take_overdue(schedule, rank, now, unit))
        return false;
    double cost = schedule->units[*unit].cost;
    schedule->states[*unit].due =
        now + fmax(OVERDUE_LEAST, OVERDUE_FACTOR * expected_seconds(schedule, taker, cost));
    taker->copies = alloc_resize(taker->copies, taker->copy_count + 1, sizeof *taker->copies);
    taker->copies[taker->copy_count++] = (Copy){.unit = *unit};
    taker->cost += cost;
    return true;
}

Copy *schedule_copies(Schedule *schedule, int rank, size_t *count)
{
    *count = schedule->ranks[rank].copy_count;
    return schedule->ranks[rank].copies;
}

Copy *schedule_find(Schedule *schedule, int rank, size_t unit)
{
    Rank *holder = &schedule->ranks[rank];
    for (size_t i = 0; i < holder->copy_count; i++)
        if (holder->copies[i].unit == unit)
            return &holder->copies[i];
    return NULL;
}

void schedule_release(Schedule *schedule, int rank, size_t unit)
{
    Rank *holder = &schedule->ranks[rank];
    Copy *copy = schedule_find(schedule, rank, unit), *last = holder->copies + --holder->copy_count;
    memmove(copy, copy + 1, (size_t)(last - copy) * sizeof *copy);
    holder->cost -= schedule->units[unit].cost;
    holder->answered++;
}

static bool is_held(Schedule *schedule, size_t unit)
{
    for (int rank = 0; rank < schedule->rank_count; rank++)
        if (schedule_find(schedule, rank, unit))
            return true;
    return false;
}

int schedule_lose(Schedule *schedule, int rank)
{
    Rank *lost = &schedule->ranks[rank];
    int threads = (int)((double)lost->slots * lost->unit_threads);
    lost->slots = 0;
    while (lost->copy_count) {
        size_t unit = lost->copies[--lost->copy_count].unit;
        if (!schedule->states[unit].finished && !is_held(schedule, unit))
            schedule->queue[--schedule->handed] = unit;
    }
    return threads;
}

void schedule_advance(Schedule *schedule, size_t unit, double done)
{
    UnitState *state = &schedule->states[unit];
    if (state->finished || done <= state->done)
        return;
    done = fmin(done, 1);
    schedule->under_way += (done - state->done) * schedule->units[unit].cost;
    state->done = done;
}

double schedule_under_way(const Schedule *schedule)
{
    return fmax(0, schedule->under_way);
}

bool schedule_finish(Schedule *schedule, size_t unit, double seconds)
{
    schedule->under_way -= schedule->states[unit].done * schedule->units[unit].cost;
    schedule->states[unit].finished = true;
    schedule->unfinished--;
    schedule->finished_cost += schedule->units[unit].cost;
    schedule->finished_seconds += seconds;
    return schedule->states[unit].copied;
}

bool schedule_is_finished(const Schedule *schedule, size_t unit)
{
    return schedule->states[unit].finished;
}

size_t schedule_unfinished(const Schedule *schedule)
{
    return schedule->unfinished;
}
