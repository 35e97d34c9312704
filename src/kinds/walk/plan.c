/* Estimates for a walk's plan. Nothing short of walking says when a piece is trapped, and
 * neighbouring leapers differ tenfold, so these are averages fitted to sweeps. */
#include <math.h>

#include "games/walk/leaps.h"
#include "kinds/walk/setup.h"

static const double SECONDS_A_WALK = 3e-6, SECONDS_A_TERM = 24e-9, SECONDS_A_ROW = 150e-9;
static const double SECONDS_A_COMPOUND_TERM = 12e-9, SECONDS_A_TERM_WITH_RULES = 200e-9;

static bool is_quadrant_of_diagonals(WalkBoard board)
{
    return board == BOARD_DIAGONAL || board == BOARD_ZIGZAG;
}

/* The leapers that have never been seen trapped, by their longer side in lowest terms. Most
 * compound pieces outlast the default 'max-terms'. */
static bool seems_endless(const WalkRules *rules, int64_t spacing, int64_t side)
{
    if (rules->prefer || rules->allow)
        return false;
    if (rules->leaper.part_count > 1)
        return true;
    int64_t both = (rules->leaper.parts[0].m + rules->leaper.parts[0].n) / spacing;
    if (side == 1)
        return both == 1 || (rules->board != BOARD_SHELL && rules->board != BOARD_HALF);
    return side == 3 && both == 4 && is_quadrant_of_diagonals(rules->board);
}

static double typical_terms(const WalkRules *rules, double side)
{
    double terms;
    if (rules->board == BOARD_SPIRAL || rules->board == BOARD_DIAMOND)
        terms = side * fmin(650 * side, 6000 + 24 * side);
    else if (is_quadrant_of_diagonals(rules->board))
        terms = 500 + side * fmin(12 * side, 1500);
    else
        terms = 200 + 2 * side * side;
    double v = (double)rules->visits;
    return terms * v * v * v * fmin(v * v * v * v, 1000);
}

static Unit estimate(const void *context, int64_t config)
{
    const WalkSetup *setup = context;
    WalkRules rules;
    walk_rules_at(setup, config, &rules);
    int64_t spacing = leaper_spacing(&rules.leaper), side = leaper_reach(&rules.leaper);
    bool endless = seems_endless(&rules, spacing, side);

    /* From a far start, a piece first heads for the middle. */
    double approach = sqrt((double)rules.starts[0]) / (double)(2 * side * spacing);
    double terms = endless ? INFINITY : typical_terms(&rules, (double)side) + approach;
    terms = fmin(terms, (double)rules.max_terms);

    /* A walk fills about a third of the tiles that it enters, unless it runs along an edge. */
    double per_tile = endless && is_quadrant_of_diagonals(rules.board) ? TILE_SIDE : 1500;
    double tiles = 4 + terms / (double)rules.visits / per_tile;
    if (endless && !is_quadrant_of_diagonals(rules.board)) /* it frees those that it has filled */
        tiles = fmin(tiles, TILES_FIRST_SWEEP + sqrt(terms));
    double seconds_a_term = rules.prefer || rules.allow   ? SECONDS_A_TERM_WITH_RULES
                            : rules.leaper.part_count > 1 ? SECONDS_A_COMPOUND_TERM
                                                          : SECONDS_A_TERM;

    double rows = !setup->paths ? 0 : rules.piece_count > 1 ? 2 * terms : terms;
    double passes = setup->paths && rules.piece_count > 1 ? 1 + rules.piece_count : 1;
    double bytes = (double)walk_tables[WALK_SUMMARY].row_size +
                   (double)walk_tables[WALK_PIECES].row_size * rules.piece_count +
                   (double)walk_tables[WALK_PATH].row_size * rows;
    return (Unit){
        .cost = SECONDS_A_WALK + seconds_a_term * terms * passes + SECONDS_A_ROW * rows,
        .memory = (uint64_t)fmin(tiles * (double)tiles_bytes_each(rules.visits), 0x1p60),
        .row_bytes = (uint64_t)fmin(bytes, 0x1p60),
    };
}

bool walk_plan(const Setup *setup, const Planning *planning, Plan *plan, Error *error)
{
    const WalkSetup *walk = setup;
    return sweep_plan(&walk->sweep, estimate, walk, planning, plan, error);
}
