/* Planning the ownership scheme. Each unit rebuilds the ancestors of its class, and finer classes
 * share more of them. So a class is halved only while it is too dear, on the home square that a
 * sample of the positions shows to be best, and goes into hash buckets only when none serves. */
#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "games/chess/mirror/sample.h"
#include "kinds/chess/mirror_classes.h"

/* Seconds with the fastest kernel: to merge and visit a position, and to count the last move. */
static const double POSITION_SECONDS = 1.1e-7, LAST_MOVE_SECONDS = 6.5e-9, UNIT_SECONDS = 2e-4;
static const double LEAST_PROGRESS = 0.9;

enum {
    BYTES_A_POSITION = 36,
    SMALLEST_SAMPLE = 256,
    MOST_SPECIMENS = 1 << 21, /* of all moves together */
    THINNEST = 16,
    SPECIMENS_A_UNIT = 128,
    SPECIMENS_A_SECOND = 24, /* a long job can afford a closer look */
};

/* The specimens, up to the split depth, that a class has to visit. */
typedef struct {
    PositionClass class;
    MirrorSample sample;
} Part;

typedef struct {
    double ancestors, owned; /* seconds before the split depth, and from it on */
    double positions;        /* at the split depth */
} Cost;

typedef struct {
    int split;
    double onward;    /* seconds after the split depth, for each mirrored play from it */
    double target;    /* seconds for a unit */
    double all, left; /* owned seconds: of the job, and not yet in the plan */
    bool forced;      /* to reach the target even where that multiplies the work */
    Plan *plan;
} Cutter;

static double seconds_of(Cost cost)
{
    return UNIT_SECONDS + cost.ancestors + cost.owned;
}

static bool must_visit(const Cutter *cutter, const PositionClass *class, const Specimen *specimen)
{
    return class_distance(class, specimen->home, specimen->castling) <=
           cutter->split - specimen->moves;
}

static Cost cost_of(const Cutter *cutter, const PositionClass *class, const MirrorSample *sample)
{
    Cost cost = {0};
    for (const Specimen *one = sample->specimens; one < sample->specimens + sample->count; one++) {
        if (!must_visit(cutter, class, one))
            continue;
        if (one->moves < cutter->split) {
            cost.ancestors += one->positions * POSITION_SECONDS;
        } else {
            cost.owned +=
                one->positions * (POSITION_SECONDS + one->mirrored_plays * cutter->onward);
            cost.positions += one->positions;
        }
    }
    return cost;
}

/* The square that adds the least work for the evenness of its halves, if any makes both cheaper. */
static Square best_square(const Cutter *cutter, const Part *part, double seconds)
{
    Square best = NO_SQUARE;
    double least = INFINITY;
    for (Bitboard squares = (uint16_t)~part->class.watched; squares;) {
        Square square = pop_square(&squares);
        PositionClass away = class_half(part->class, square, false),
                      home = class_half(part->class, square, true);
        Cost a = cost_of(cutter, &away, &part->sample), b = cost_of(cutter, &home, &part->sample);
        double added = (seconds_of(a) + seconds_of(b) - seconds) / sqrt(a.owned * b.owned);
        if (fmax(seconds_of(a), seconds_of(b)) < LEAST_PROGRESS * seconds && added < least) {
            least = added;
            best = square;
        }
    }
    return best;
}

/* The last third of a job is cut ever finer, for small units with which workers can end together.
 */
static double target_now(const Cutter *cutter)
{
    return cutter->target * fmin(1, fmax(3 * cutter->left / cutter->all, 0.15));
}

static bool add_buckets(Cutter *cutter, PositionClass class, Cost cost, Error *error)
{
    double target = target_now(cutter);
    cutter->left -= cost.owned;
    double shared = UNIT_SECONDS + cost.ancestors;
    double room = cutter->forced ? target : fmax(target - shared, shared);
    double buckets = fmax(1, fmin(ceil(cost.owned / room), ceil(cost.positions)));
    cost.owned /= buckets;
    double bytes =
        BYTES_A_POSITION * (cost.positions / buckets + cost.ancestors / POSITION_SECONDS * 2 / 3);
    Unit unit = {{class.watched, class.home, 0, (int64_t)buckets},
                 seconds_of(cost),
                 (uint64_t)fmin(mirror_least_memory(cutter->split) + bytes, 0x1p62),
                 0};
    for (; unit.words[CLASS_BUCKET] < unit.words[CLASS_BUCKETS]; unit.words[CLASS_BUCKET]++)
        if (!plan_add(cutter->plan, &unit, error))
            return false;
    return true;
}

static bool cut_part(Cutter *cutter, const Part *part, Error *error)
{
    Cost cost = cost_of(cutter, &part->class, &part->sample);
    bool too_dear = (cutter->forced ? cost.owned : seconds_of(cost)) > target_now(cutter);
    Square square = too_dear ? best_square(cutter, part, seconds_of(cost)) : NO_SQUARE;
    if (square == NO_SQUARE)
        return add_buckets(cutter, part->class, cost, error);
    Part half = {.sample.specimens = alloc_resize(NULL, part->sample.count, sizeof(Specimen))};
    bool ok = true;
    for (int at_home = 0; ok && at_home < 2; at_home++) {
        half.class = class_half(part->class, square, at_home);
        half.sample.count = 0;
        for (size_t i = 0; i < part->sample.count; i++)
            if (must_visit(cutter, &half.class, &part->sample.specimens[i]))
                half.sample.specimens[half.sample.count++] = part->sample.specimens[i];
        ok = cut_part(cutter, &half, error);
    }
    free(half.sample.specimens);
    return ok;
}

/* Spare units cost ancestors, so the target falls only until there are as many as are wanted. An
 * even share of the owned work is forced as a last resort. */
static bool cut_enough(Cutter *cutter, const Part *whole, double wanted, Error *error)
{
    for (;;) {
        cutter->plan->unit_count = 0;
        cutter->left = cutter->all;
        if (!cut_part(cutter, whole, error))
            return false;
        double count = (double)cutter->plan->unit_count;
        if (count >= wanted || cutter->forced || cutter->all == 0)
            return true;
        double share = cutter->all / wanted;
        if (cutter->target <= share)
            cutter->forced = true;
        else
            cutter->target = fmax(share, cutter->target * fmin(count / wanted, LEAST_PROGRESS));
    }
}

/* Sets the cutter's `onward` from the moves after the split depth, and drops those. The earlier
 * moves weigh less and less, so they are thinned out. */
static MirrorSample take_sample(const ChessSetup *setup, size_t size, Cutter *cutter)
{
    int split = cutter->split, deepest = split > setup->depth - 2 ? split : setup->depth - 2;
    MirrorSample sample = mirror_sample(&setup->start, split, deepest, size);
    size_t counts[MIRROR_MAX_DEPTH + 1] = {0};
    for (size_t i = 0; i < sample.count; i++)
        counts[sample.specimens[i].moves]++;
    double onward = 0, plays = 0;
    size_t kept = 0;
    for (size_t i = 0; i < sample.count; i++) {
        Specimen one = sample.specimens[i];
        double children = one.positions * one.mirrored_plays;
        onward +=
            (one.moves > split ? one.positions * POSITION_SECONDS : 0) +
            (one.moves == setup->depth - 2 && split <= one.moves ? children * LAST_MOVE_SECONDS
                                                                 : 0);
        plays += one.moves == split ? children : 0;
        if (one.moves > split)
            continue;
        double enough = fmax(ldexp((double)size, 2 * (one.moves - split)), THINNEST);
        size_t stride = (size_t)ceil((double)counts[one.moves] / enough);
        one.positions *= (double)stride;
        if (i % stride == 0)
            sample.specimens[kept++] = one;
    }
    cutter->onward = plays > 0 ? onward / plays : 0;
    sample.count = kept;
    return sample;
}

/* Longer jobs are run on more cores, and get more units: the longest takes 3 seconds of a job of
 * 20, and 39 seconds of a job of an hour. */
static double target_for(double seconds)
{
    return fmax(sqrt(seconds), seconds / 48);
}

bool mirror_classes_plan(const Setup *chess, const Planning *planning, Plan *plan, Error *error)
{
    const ChessSetup *setup = chess;
    int64_t wanted = planning->wanted;
    Cutter cutter = {.split = setup->split_depth, .plan = plan};
    Part whole = {EVERY_POSITION, take_sample(setup, SMALLEST_SAMPLE, &cutter)};
    double seconds = seconds_of(cost_of(&cutter, &whole.class, &whole.sample));
    double size = SPECIMENS_A_UNIT * fmax(seconds / target_for(seconds), (double)wanted);
    size = fmax(size, SPECIMENS_A_SECOND * seconds);
    if (size > SMALLEST_SAMPLE) {
        free(whole.sample.specimens);
        whole.sample =
            take_sample(setup, (size_t)fmin(size, MOST_SPECIMENS / (cutter.split + 4.0)), &cutter);
    }
    Cost cost = cost_of(&cutter, &whole.class, &whole.sample);
    cutter.target = target_for(seconds_of(cost));
    cutter.all = cost.owned;
    bool ok = cut_enough(&cutter, &whole, (double)wanted, error);
    free(whole.sample.specimens);
    return ok;
}
