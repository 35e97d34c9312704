#include "games/chess/mirror/merge/forecast.h"

#include <math.h>

#include "games/chess/mirror/rules/children.h"

enum { SAMPLED_PARENTS = 400, HOME_SQUARES = 16 };

typedef struct {
    const Region *region;
    int moves;
    size_t wanted, halves[HOME_SQUARES][2], at_home[HOME_SQUARES];
} ChildSample;

Region region_half(Region region, Square square, bool at_home)
{
    region.goals[PART_GOAL].class = class_half(region.goals[PART_GOAL].class, square, at_home);
    return region;
}

static void sample_child(ChildSample *sample, MirrorKey key)
{
    if (!region_wants(sample->region, sample->moves, key))
        return;
    const Goal *goal = &sample->region->goals[PART_GOAL];
    unsigned home = planes_home_set(planes_of(&key)), castling = planes_castling(planes_of(&key));
    sample->wanted++;
    for (Bitboard squares = (uint16_t)~goal->class.watched; squares;) {
        Square square = pop_square(&squares);
        sample->at_home[square] += home >> square & 1;
        for (int at_home = 0; at_home < 2; at_home++) {
            PositionClass half = class_half(goal->class, square, at_home);
            sample->halves[square][at_home] +=
                class_distance(&half, home, castling) <= goal->moves - sample->moves;
        }
    }
}

/* Takes every `stride`-th position of a block, from `*next` on. */
static void sample_block(ChildSample *sample, const Block *block, size_t stride, size_t *next)
{
    const Run *run = block->runs;
    for (size_t start = 0; *next < block->count; *next += stride) {
        for (; start + run->count <= *next; run = run->next)
            start += run->count;
        MirrorKey children[MOST_CHILDREN];
        unsigned mates;
        MirrorKey parent = run_entry(run, block->pawns, *next - start).key;
        for (size_t i = find_children(parent, children, &mates); i--;)
            sample_child(sample, children[i]);
    }
    *next -= block->count;
}

/* A pawn's square is the best, since whole groups can then be left out. While there are moves to
 * spare, the half without the pawn needs all the children, but halving it again soon helps. */
static Square best_square(const ChildSample *sample, Bitboard squares, bool are_pawns)
{
    Square best = NO_SQUARE;
    double least = INFINITY, all = (double)sample->wanted;
    for (squares &= ~(Bitboard)sample->region->goals[PART_GOAL].class.watched; squares;) {
        Square square = pop_square(&squares);
        double away = (double)sample->halves[square][0] / all;
        double home = (double)sample->halves[square][1] / all;
        bool helps = are_pawns ? home > 0.02 && fmin(away, home) < 0.95 : fmax(away, home) < 0.9;
        if (helps && away * away + home * home < least) {
            least = away * away + home * home;
            best = square;
        }
    }
    return best;
}

Forecast forecast_children(const MirrorLevel *parents, const Region *region)
{
    ChildSample sample = {.region = region, .moves = parents->moves + 1};
    size_t stride = level_total(parents).positions / SAMPLED_PARENTS + 1, next = stride / 2;
    for (int i = 0; i < parents->threads; i++)
        for (const WorkItem *item = parents->blocks[i].first; item; item = item->next)
            sample_block(&sample, (const Block *)item, stride, &next);
    Forecast forecast = {(double)(sample.wanted * stride), NO_SQUARE, 0};
    if (!sample.wanted)
        return forecast;
    forecast.square = best_square(&sample, RANK(2), true);
    if (forecast.square == NO_SQUARE)
        forecast.square = best_square(&sample, RANK(1), false);
    if (forecast.square != NO_SQUARE)
        forecast.away = fmax(
            0.1, fmin(0.9, 1 - (double)sample.at_home[forecast.square] / (double)sample.wanted));
    return forecast;
}
