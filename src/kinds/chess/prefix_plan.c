/* Planning the move-prefix scheme. Sizes come from Knuth's estimate: along a random line, the
 * product of the numbers of plays is on average the number of lines. The seeds are fixed, so the
 * plan is the same wherever it is made. */
#include "kinds/chess/prefix.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/random.h"

enum {
    PROBES = 64,
    UNIT_SECONDS = 30,
    FINE_UNITS = 512,        /* aimed at even by a small job, where the split depth allows */
    MOST_AUTO_UNITS = 65536, /* unless `units` asks for more */
};

typedef struct {
    double lines[CHESS_MAX_DEPTH + 1]; /* by length */
    double seconds;
} Estimate;

typedef struct {
    const ChessSetup *setup;
    const Planning *planning;
    Random random;
    double target; /* seconds for a unit */
    Plan *plan;
    double total, uncut; /* the job's seconds, and the share of them that is in no unit yet */
    bool coarse;         /* a smaller target would give more units */
} Cutter;

/* A prefix, named as in a unit; `scale` is the value of its next digit. */
typedef struct {
    int length;
    int64_t code, scale;
} Stem;

/* Adds one random line's estimates to lines[1..depth]. */
static void probe(ChessGame game, Play play, int depth, Random *random, double lines[])
{
    Play plays[MAX_MOVES];
    double product = 1;
    for (int n = 1; n <= depth && !play.mates; n++) {
        size_t count = chess_plays(game, &play.after, plays);
        if (!count)
            return;
        product *= (double)count;
        lines[n] += product;
        play = plays[random_below(random, count)];
    }
}

/* Positions to search at most, where so few men are left that this is fewer than the lines. */
static double most_positions(const ChessSetup *setup)
{
    const Position *start = &setup->start;
    Bitboard men = start->colours[WHITE] | (setup->game == GAME_PERFT ? start->colours[BLACK] : 0);
    double positions = setup->depth;
    while (men)
        positions *= start->pieces[PAWN] & bit(pop_square(&men)) ? 5 * 64 : 64;
    return positions;
}

static Estimate estimate_job(const ChessSetup *setup, ChessPace pace)
{
    Estimate estimate = {.lines = {PROBES}};
    Random random = {1};
    for (int i = 0; i < PROBES; i++)
        probe(setup->game, (Play){.after = setup->start}, setup->depth, &random, estimate.lines);
    for (int n = 0; n <= setup->depth; n++)
        estimate.lines[n] /= PROBES;
    double searched = 0;
    for (int n = 0; n < setup->depth; n++)
        searched += estimate.lines[n];
    if (setup->transpositions) {
        for (int n = 4; n < setup->depth; n++)
            searched *= pace.merged;
        searched = fmin(searched, 32 * most_positions(setup)); /* each with its children */
    }
    estimate.seconds = (searched + 1) * pace.seconds;
    return estimate;
}

double chess_units_for(double seconds)
{
    return fmin(fmax(sqrt(60 * seconds), seconds / UNIT_SECONDS), MOST_AUTO_UNITS);
}

void chess_prefix_default_split(Job *job, ChessSetup *setup, ChessPace pace)
{
    if (setup->split_depth >= 0)
        return;
    Estimate estimate = estimate_job(setup, pace);
    double wanted = job_text(job, "units") ? (double)job_integer(job, "units") : 0;
    /* A quarter more than was asked for, since the number of lines is an estimate. */
    double units = fmax(chess_units_for(estimate.seconds), wanted > 1 ? 1.25 * wanted : 0);
    int split_depth = 0;
    while (split_depth < setup->depth && estimate.lines[split_depth] < units)
        split_depth++;
    chess_default_split(job, setup, split_depth);
}

static bool add_unit(Cutter *cutter, Stem first, size_t count, double seconds, Error *error)
{
    Unit unit = {{first.length, first.code, (int64_t)count}, seconds, 1 << 20, 0};
    cutter->uncut -= seconds / cutter->total;
    fraction_set(cutter->planning->done, 1 - cutter->uncut);
    return stop_poll(cutter->planning->stop, error) && plan_add(cutter->plan, &unit, error);
}

/* Divides the seconds of a position among its plays, by a glance at the next two moves. In a plan
 * of very many units the last cuts go without, or the glances would take most of its time. */
static void share_seconds(Cutter *cutter, const Play plays[], size_t count, int left,
                          double seconds, double shares[])
{
    bool hurried = cutter->planning->wanted > MOST_AUTO_UNITS && seconds < 8 * cutter->target;
    int glance = hurried ? 0 : left < 2 ? left : 2;
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        double lines[3] = {0};
        probe(cutter->setup->game, plays[i], glance, &cutter->random, lines);
        shares[i] = 1 + lines[glance];
        total += shares[i];
    }
    for (size_t i = 0; i < count; i++)
        shares[i] *= seconds / total;
}

static bool cut_stem(Cutter *cutter, const Play *play, Stem stem, double seconds, Error *error);

/* Gathers cheap plays into runs of at most the target, and cuts the dear ones further. */
static bool cut_plays(Cutter *cutter, const Play plays[], size_t count, Stem stem, double seconds,
                      Error *error)
{
    double shares[MAX_MOVES];
    share_seconds(cutter, plays, count, cutter->setup->depth - stem.length - 1, seconds, shares);
    for (size_t first = 0, end; first < count; first = end) {
        double sum = shares[first];
        for (end = first + 1; end < count && sum + shares[end] <= cutter->target; end++)
            sum += shares[end];
        Stem child = {stem.length + 1, stem.code + (int64_t)first * stem.scale,
                      stem.scale * (int64_t)count};
        cutter->coarse |= end - first > 1;
        if (end - first > 1 ? !add_unit(cutter, child, end - first, sum, error)
                            : !cut_stem(cutter, &plays[first], child, sum, error))
            return false;
    }
    return true;
}

/* `play` is the stem's last move. */
static bool cut_stem(Cutter *cutter, const Play *play, Stem stem, double seconds, Error *error)
{
    bool divisible = stem.length < cutter->setup->split_depth && !play->mates &&
                     stem.scale <= INT64_MAX / MAX_MOVES;
    if (!divisible || seconds <= cutter->target) {
        cutter->coarse |= divisible;
        return add_unit(cutter, stem, 1, seconds, error);
    }
    Play *plays = alloc_resize(NULL, MAX_MOVES, sizeof *plays);
    size_t count = chess_plays(cutter->setup->game, &play->after, plays);
    bool cut = count ? cut_plays(cutter, plays, count, stem, seconds, error)
                     : add_unit(cutter, stem, 1, seconds, error);
    free(plays);
    return cut;
}

bool chess_prefix_plan(const ChessSetup *setup, ChessPace pace, const Planning *planning,
                       Plan *plan, Error *error)
{
    double seconds = estimate_job(setup, pace).seconds;
    double target =
        seconds / fmax(fmax(chess_units_for(seconds), FINE_UNITS), (double)planning->wanted);
    /* Prefixes that cannot be cut may leave fewer units than were wanted. Then cut the rest finer.
     */
    for (;; target /= 2) {
        Cutter cutter = {setup, planning, {1}, target, .plan = plan, .uncut = 1, .total = seconds};
        plan->unit_count = 0;
        if (!cut_stem(&cutter, &(Play){.after = setup->start}, (Stem){0, 0, 1}, seconds, error))
            return false;
        if ((int64_t)plan->unit_count >= planning->wanted || !cutter.coarse)
            return true;
    }
}
