/* What a file and its parts hold about one job, as plain data. stored_job.h reads it. */
#ifndef GAMECENSUS_STORE_CONTENTS_H
#define GAMECENSUS_STORE_CONTENTS_H

#include "base/count.h"
#include "store/header.h"

typedef enum { STATE_PARTIAL, STATE_SHARD, STATE_COMPLETE } State;

/* One start of the job. Texts end in a NUL; `slurm_job` is empty outside Slurm. */
typedef struct {
    char time[24]; /* as 2026-01-31T23:59:59Z; set by the store */
    char version[32], commit[48], cpu[96];
    int64_t ranks, threads; /* threads in each rank */
    char slurm_job[32];
    int64_t id;           /* random; set by the store */
    int64_t unit_threads; /* that work on one unit together; 1 unless units are pooled */
} Attempt;

/* How a unit was computed. */
typedef struct {
    uint64_t checksum;      /* of its number, counters and rows */
    uint64_t rows_checksum; /* of its rows alone */
    double seconds;
    int64_t attempt; /* an index into the attempts; -1 while the unit is not done */
    int64_t rank;
    char kernel[16];
} Outcome;

/* How far an unfinished unit had got when its state was saved. */
typedef struct {
    uint64_t unit;
    double done;    /* from 0 to 1 */
    double seconds; /* that it had taken */
} Headway;

/* Read-only to callers. It owns all that it points to. */
typedef struct {
    char *path; /* NULL for a run without a file */
    State state;
    Header header;
    char plan_digest[DIGEST_TEXT_SIZE];
    char digest[DIGEST_TEXT_SIZE]; /* empty unless a complete file was read */
    size_t wanted_count;           /* units of this file's shard, or all */
    size_t done_count;
    Outcome *outcomes;     /* one for each unit of the plan */
    Count *counters;       /* unit after unit, as a kind's gather takes them; 0 until done */
    size_t counter_length; /* of one unit */
    Attempt *attempts;     /* oldest first, but shard after shard where merged */
    size_t attempt_count;
    Headway *headway; /* of the units that had a saved state when the parts were read */
    size_t headway_count;
    struct RowIndex *row_index; /* where the rows lie; the store's own */
} StoredJob;

/* Takes a warning for the user: one line with no newline. May be NULL wherever it is asked for. */
typedef void Notice(const char *message);

/* "partial", "shard" or "complete". */
static inline const char *state_name(State state)
{
    return state == STATE_PARTIAL ? "partial" : state == STATE_SHARD ? "shard" : "complete";
}

static inline bool stored_done(const StoredJob *stored, size_t unit)
{
    return stored->outcomes[unit].attempt >= 0;
}

#endif
