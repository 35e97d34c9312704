/* A sweep: the combinations of a job's listed keys, numbered from 0 and cut into units.
 *
 * An axis is one key's list of values, and a block is every combination of its axes, with the last
 * changing fastest. A sweep is its blocks end to end. Where every key applies to every combination,
 * one block does. Otherwise the kind adds a block for each value of its first key, in which an axis
 * that does not apply has length 1. The key `only` may then drop some of the combinations, and the
 * configurations are those that are left. */
#ifndef GAMECENSUS_JOB_SWEEP_H
#define GAMECENSUS_JOB_SWEEP_H

#include "base/expression/expression.h"
#include "job/job.h"

enum { SWEEP_MAX_AXES = 16, SWEEP_MAX_CONFIGS = 100000000 };

/* A sweep's first table has a row for each configuration, and its other tables are joined to that
 * row by their first column. */
#define SWEEP_SUMMARY "summary"
#define SWEEP_CONFIG "config"

typedef struct SweepBlock SweepBlock;
typedef struct SweepKept SweepKept;

/* Starts zeroed; release with sweep_free. */
typedef struct {
    SweepBlock *blocks;
    size_t block_count;
    int64_t config_count;
    SweepKept *kept; /* NULL while every combination is */
} Sweep;

/* Appends a block; each length is 1 or more. Fails with STATUS_USAGE past SWEEP_MAX_CONFIGS. */
bool sweep_add_block(Sweep *sweep, const int64_t *lengths, size_t axis_count, Error *error);
void sweep_free(Sweep *sweep);

/* The key `only`, over a kind's numeric parameter columns: SWEEP_MAX_AXES or fewer. */
/* clang-format off */
#define SWEEP_ONLY_KEY(parameters) {"only", KEY_EXPRESSION, ROLE_IDENTITY, .names = (parameters), .help = "keep the configurations of a sweep for which this is true"}
/* clang-format on */

/* Gives the values of those columns for one configuration. */
typedef void SweepParameters(const void *context, int64_t config, Integer *values);

/* Applies the job's `only`, if it has one, after the last block has been added. Fails with
 * STATUS_USAGE if nothing is left, and with STATUS_FAILED if the expression has no value. */
bool sweep_keep_only(Sweep *sweep, const Job *job, SweepParameters *parameters, const void *context,
                     Error *error);

/* Returns the block that holds a configuration, and gives its place along each axis there. */
size_t sweep_locate(const Sweep *sweep, int64_t config, int64_t places[SWEEP_MAX_AXES]);

/* A unit is `count` configurations from `first`. */
enum { SWEEP_FIRST, SWEEP_COUNT };
/* clang-format off */
#define SWEEP_UNIT_FORMAT {"configs-1", {"first", "count"}, 2}
/* clang-format on */

/* One configuration's cost, memory and row_bytes, as a Unit whose words are ignored. */
typedef Unit SweepEstimate(const void *context, int64_t config);

/* Fills an empty plan with units of about equal cost: at least `wanted`, or one a configuration. */
bool sweep_plan(const Sweep *sweep, SweepEstimate *estimate, const void *context,
                const Planning *planning, Plan *plan, Error *error);

/* A stored unit's configurations are [*first, *end). Fails if the sweep does not hold them. */
bool sweep_unit_range(const Sweep *sweep, const Unit *unit, int64_t *first, int64_t *end,
                      Error *error);

#endif
