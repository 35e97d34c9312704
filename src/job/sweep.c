#include "job/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

struct SweepBlock {
    int64_t end; /* one past its last configuration */
    int64_t lengths[SWEEP_MAX_AXES];
    size_t axis_count;
};

/* Which of 64 combinations in a row are configurations. */
struct SweepKept {
    uint64_t bits;
    int64_t before; /* the configurations that precede them */
};

/* Enough units to balance many ranks, unless they would be so short that handing them out is the
 * work. A kill loses little of a unit, and a unit's rows are few enough to send at once. */
enum { FEWEST_UNITS = 16, AMPLE_UNITS = 1024, UNIT_ROW_BYTES = 16 << 20 };
static const double SHORTEST_SECONDS = 0.01, LONGEST_SECONDS = 30;

bool sweep_add_block(Sweep *sweep, const int64_t *lengths, size_t axis_count, Error *error)
{
    double product = 1; /* exact while it is within the limit */
    for (size_t axis = 0; axis < axis_count; axis++)
        product *= (double)lengths[axis];
    if (product + (double)sweep->config_count > SWEEP_MAX_CONFIGS)
        return error_set(error, STATUS_USAGE,
                         "the sweep has more than %d configurations, the limit for one job; "
                         "narrow its ranges, or split it into several jobs",
                         SWEEP_MAX_CONFIGS);
    sweep->config_count += (int64_t)product;
    sweep->blocks = alloc_resize(sweep->blocks, sweep->block_count + 1, sizeof *sweep->blocks);
    SweepBlock *block = &sweep->blocks[sweep->block_count++];
    *block = (SweepBlock){.end = sweep->config_count, .axis_count = axis_count};
    memcpy(block->lengths, lengths, axis_count * sizeof *lengths);
    return true;
}

void sweep_free(Sweep *sweep)
{
    free(sweep->blocks);
    free(sweep->kept);
    *sweep = (Sweep){0};
}

static size_t kept_length(const Sweep *sweep)
{
    return (size_t)(sweep->blocks[sweep->block_count - 1].end + 63) / 64;
}

/* Returns how many combinations the rule keeps, or -1 on failure. */
static int64_t mark_kept(const Sweep *sweep, const Expression *rule, SweepParameters *parameters,
                         const void *context, SweepKept *kept, Error *error)
{
    int64_t count = 0;
    for (int64_t combination = 0; combination < sweep->config_count; combination++) {
        Integer values[SWEEP_MAX_AXES], holds;
        parameters(context, combination, values);
        if (!expression_evaluate(rule, values, &holds, error))
            return -1;
        if (combination % 64 == 0)
            kept[combination / 64].before = count;
        kept[combination / 64].bits |= (uint64_t)(holds != 0) << combination % 64;
        count += holds != 0;
    }
    return count;
}

bool sweep_keep_only(Sweep *sweep, const Job *job, SweepParameters *parameters, const void *context,
                     Error *error)
{
    const char *text = job_text(job, "only");
    if (!text)
        return true;
    Expression *rule =
        expression_parse(text, kind_find_key(job_kind(job), "only", error)->names, error);
    SweepKept *kept = alloc_zeroed(kept_length(sweep), sizeof *kept);
    int64_t count = rule ? mark_kept(sweep, rule, parameters, context, kept, error) : -1;
    expression_free(rule);
    sweep->kept = kept;
    if (count == 0)
        error_format(error, STATUS_USAGE, "'%.80s' is false for every configuration", text);
    if (count <= 0)
        return job_blame(job, "only", error);
    sweep->config_count = count;
    return true;
}

static int64_t combination_of(const Sweep *sweep, int64_t config)
{
    size_t low = 0, high = kept_length(sweep) - 1;
    while (low < high) {
        size_t middle = (low + high + 1) / 2;
        if (sweep->kept[middle].before <= config)
            low = middle;
        else
            high = middle - 1;
    }
    uint64_t bits = sweep->kept[low].bits;
    for (int64_t passed = sweep->kept[low].before; passed < config; passed++)
        bits &= bits - 1;
    return (int64_t)low * 64 + __builtin_ctzll(bits);
}

size_t sweep_locate(const Sweep *sweep, int64_t config, int64_t places[SWEEP_MAX_AXES])
{
    int64_t combination = sweep->kept ? combination_of(sweep, config) : config;
    size_t index = 0;
    while (combination >= sweep->blocks[index].end)
        index++;
    const SweepBlock *block = &sweep->blocks[index];
    int64_t rest = combination - (index ? sweep->blocks[index - 1].end : 0);
    for (size_t axis = block->axis_count; axis-- > 0;) {
        places[axis] = 0;
        if (block->lengths[axis] == 1) /* as most are, and dividing is slow */
            continue;
        places[axis] = rest % block->lengths[axis];
        rest /= block->lengths[axis];
    }
    return index;
}

static double target_seconds(double total, int64_t units)
{
    double seconds = fmin(fmax(total / AMPLE_UNITS, SHORTEST_SECONDS), LONGEST_SECONDS);
    /* Any two neighbours together pass the target, so this keeps a vast sweep within a plan. */
    seconds = fmax(seconds, 4 * total / PLAN_MAX_UNITS);
    return fmin(seconds, total / (double)units);
}

static void unit_extend(Unit *unit, const Unit *config)
{
    unit->words[SWEEP_COUNT]++;
    unit->cost += config->cost;
    unit->row_bytes += config->row_bytes;
    if (config->memory > unit->memory)
        unit->memory = config->memory;
}

/* Planning makes two passes over the configurations. */
static bool keep_in_touch(const Sweep *sweep, const Planning *planning, int pass, int64_t config,
                          Error *error)
{
    fraction_set(planning->done, (pass + (double)config / (double)sweep->config_count) / 2);
    return stop_poll(planning->stop, error);
}

bool sweep_plan(const Sweep *sweep, SweepEstimate *estimate, const void *context,
                const Planning *planning, Plan *plan, Error *error)
{
    int64_t fewest = planning->wanted > FEWEST_UNITS ? planning->wanted : FEWEST_UNITS;
    double total = 0;
    for (int64_t config = 0; config < sweep->config_count; config++) {
        if (!keep_in_touch(sweep, planning, 0, config, error))
            return false;
        total += estimate(context, config).cost;
    }
    double target = target_seconds(total, fewest);

    Unit unit = {0};
    for (int64_t config = 0; config < sweep->config_count; config++) {
        if (!keep_in_touch(sweep, planning, 1, config, error))
            return false;
        Unit next = estimate(context, config);
        bool full = unit.cost + next.cost > target * (1 + 1e-9) ||
                    unit.row_bytes + next.row_bytes > UNIT_ROW_BYTES;
        bool scarce = (int64_t)plan->unit_count + sweep->config_count - config < fewest;
        if (unit.words[SWEEP_COUNT] && (full || scarce)) {
            if (!plan_add(plan, &unit, error))
                return false;
            unit = (Unit){.words[SWEEP_FIRST] = config};
        }
        unit_extend(&unit, &next);
    }
    return plan_add(plan, &unit, error);
}

bool sweep_unit_range(const Sweep *sweep, const Unit *unit, int64_t *first, int64_t *end,
                      Error *error)
{
    int64_t count = unit->words[SWEEP_COUNT];
    *first = unit->words[SWEEP_FIRST];
    if (*first < 0 || count < 1 || count > sweep->config_count - *first)
        return error_set(error, STATUS_FAILED,
                         "a unit names configurations that the job's sweep does not have");
    *end = *first + count;
    return true;
}
