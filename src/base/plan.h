/* A plan: a job cut into units, as plain data that is stored with the job. It never depends on
 * ranks, threads, memory or timing. */
#ifndef GAMECENSUS_BASE_PLAN_H
#define GAMECENSUS_BASE_PLAN_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum { PLAN_MAX_UNITS = 1 << 22, UNIT_MAX_WORDS = 8 };

/* Gives a unit's definition its meaning. A released scheme never changes; a new planner that
 * needs other meanings takes a new name. */
typedef struct {
    const char *name;
    const char *words[UNIT_MAX_WORDS]; /* the names of the definition's words, as /units columns */
    size_t word_count;
} Scheme;

typedef struct {
    int64_t words[UNIT_MAX_WORDS]; /* the definition; unused words are 0 */
    /* Estimates, which are no part of the plan's digest. */
    double cost;        /* seconds on one core with the fastest kernel; above 0 */
    uint64_t memory;    /* bytes that it would like */
    uint64_t row_bytes; /* of the rows that it writes, uncompressed */
} Unit;

typedef struct {
    const Scheme *scheme;
    Unit *units; /* owned; a unit's number is its index */
    size_t unit_count, capacity;
} Plan;

/* Each unit yields 128-bit counters, in groups that lie end to end in one array. */
typedef struct {
    const char *name;
    size_t length;
} CounterGroup;

enum { MAX_COUNTER_GROUPS = 4 };

typedef struct {
    CounterGroup groups[MAX_COUNTER_GROUPS];
    size_t group_count;
} CounterLayout;

/* Appends a copy of the unit. Fails with STATUS_USAGE past PLAN_MAX_UNITS. */
bool plan_add(Plan *plan, const Unit *unit, Error *error);
void plan_free(Plan *plan);

/* The number of counters of one unit. */
size_t counter_layout_length(const CounterLayout *layout);

#endif
