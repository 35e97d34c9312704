/* A plan: a job cut into units, as plain data that is stored with the job. It never depends on
 * ranks, threads, memory or timing. */
#ifndef GAMECENSUS_BASE_PLAN_H
#define GAMECENSUS_BASE_PLAN_H

#include <stddef.h>
#include <stdint.h>

#include "base/fraction.h"
#include "base/stop.h"

enum { PLAN_MAX_UNITS = 1 << 22, UNIT_MAX_WORDS = 8 };

/* What a file says of its units: the name of the scheme that gives them their meaning
 * (job/scheme.h), and the names of a definition's words, which become columns of /units. */
typedef struct {
    const char *scheme;
    const char *words[UNIT_MAX_WORDS];
    size_t word_count;
} UnitFormat;

typedef struct {
    int64_t words[UNIT_MAX_WORDS]; /* the definition; unused words are 0 */
    /* Estimates, which are no part of the plan's digest. */
    double cost;        /* seconds on one core with the fastest kernel; above 0 */
    uint64_t memory;    /* bytes that it would like */
    uint64_t row_bytes; /* of the rows that it writes, uncompressed */
} Unit;

typedef struct {
    const UnitFormat *format;
    Unit *units; /* owned; a unit's number is its index */
    size_t unit_count, capacity;
} Plan;

/* What a planner is asked, and how it keeps in touch while it works. */
typedef struct {
    int64_t wanted;       /* the `units` key, or 0 */
    const StopFlag *stop; /* either of these may be NULL */
    Fraction *done;
} Planning;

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

/* For assertions: whether the plan has a format and units, each with a cost above 0 and with 0 in
 * its unused words. */
bool plan_is_valid(const Plan *plan);

/* The number of counters of one unit. */
size_t counter_layout_length(const CounterLayout *layout);
bool counter_layout_same(const CounterLayout *a, const CounterLayout *b);

#endif
