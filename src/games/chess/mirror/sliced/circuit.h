/* The whole circuit: from a batch of keys to the mirrored plays of them all.
 *
 * One position at a time, finding the plays takes hundreds of instructions and mispredicts several
 * branches. But transpose many positions that have their king on one square, until a vector holds
 * one bit of each, and the rules of board.h, king.h and checks.h serve them all in one pass. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_CIRCUIT_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_CIRCUIT_H

#include "games/chess/mirror/sliced/checks.h"

/* Fewer positions than this are not worth a pass. */
enum { SMALLEST_BATCH = 16 };

typedef struct {
    SlicedBoard board;
    Reach reach;
    KingLines lines;
    Lanes promotions[32], king_moves[DIRECTIONS];
} Circuit;

/* A promoting pawn may have stood between its new square and a king on rank 6, and two pawns may
 * promote on one square. The circuit leaves both to scalar code. */
ALWAYS_INLINE void split_promotions(Circuit *circuit, Square king)
{
    for (int file = 0; file < 8; file++) {
        Lanes lanes = circuit->reach.pawn_once[56 + file];
        circuit->lines.irregular |= rank_of(king) == 2 ? lanes : circuit->reach.pawn_twice[56 + file];
        UNROLLED for (int piece = 0; piece < 4; piece++) circuit->promotions[8 * piece + file] = lanes;
    }
}

/* Settles what depends on the kings, after the reach is known. Returns the suspects of mate. */
ALWAYS_INLINE Lanes finish_moves(Circuit *circuit, Square king)
{
    UNROLLED for (int direction = 0; direction < DIRECTIONS; direction++) restore_pinned(
        &circuit->board, &circuit->lines.rays[direction], &circuit->reach, mirror_square(king), direction);
    find_king_moves(&circuit->board, &circuit->lines, &circuit->reach, king, circuit->king_moves);
    split_promotions(circuit, king);
    return remove_checks(&circuit->board, &circuit->lines, &circuit->reach, circuit->promotions, king);
}

static __attribute__((noinline)) void find_reach(Circuit *circuit)
{
    reach_sliders(&circuit->board, &circuit->reach);
    reach_knights(&circuit->board, &circuit->reach);
    reach_pawns(&circuit->board, &circuit->reach);
}

ALWAYS_INLINE Lanes find_moves(Circuit *circuit, Square king)
{
    survey_kings(&circuit->board, &circuit->lines, king);
    find_reach(circuit);
    Lanes suspects = finish_moves(circuit, king);
    return suspects | circuit->lines.irregular;
}

/* A function apiece compiles much faster than one with twelve cases. */
#define FIND_MOVES_WITH_KING(name, square) \
    static Lanes name(Circuit *circuit) \
    { \
        return find_moves(circuit, square); \
    }

FIND_MOVES_WITH_KING(king_on_e1, E1)
FIND_MOVES_WITH_KING(king_on_f1, F1)
FIND_MOVES_WITH_KING(king_on_g1, G1)
FIND_MOVES_WITH_KING(king_on_h1, H1)
FIND_MOVES_WITH_KING(king_on_e2, E1 + 8)
FIND_MOVES_WITH_KING(king_on_f2, F1 + 8)
FIND_MOVES_WITH_KING(king_on_g2, G1 + 8)
FIND_MOVES_WITH_KING(king_on_h2, H1 + 8)
FIND_MOVES_WITH_KING(king_on_e3, E1 + 16)
FIND_MOVES_WITH_KING(king_on_f3, F1 + 16)
FIND_MOVES_WITH_KING(king_on_g3, G1 + 16)
FIND_MOVES_WITH_KING(king_on_h3, H1 + 16)

/* Takes LANE_COUNT ordinary positions with their king on this square. Returns the lanes that scalar
 * code must take instead: those that the circuit cannot count, and those that may have a mate. */
static __attribute__((noinline)) Lanes circuit_run(Circuit *circuit, const MirrorKey *keys, Square king)
{
    static Lanes (*const by_king[3][4])(Circuit *) = {
        {king_on_e1, king_on_f1, king_on_g1, king_on_h1},
        {king_on_e2, king_on_f2, king_on_g2, king_on_h2},
        {king_on_e3, king_on_f3, king_on_g3, king_on_h3},
    };
    board_load(&circuit->board, keys, king);
    return by_king[rank_of(king)][file_of(king ^ flip_for(king)) - 4](circuit);
}

/* The number of mirrored plays in each lane, after circuit_run. */
static inline LaneNumbers circuit_count(const Circuit *circuit)
{
    const Reach *reach = &circuit->reach;
    const Lanes *own = circuit->board.own;
    LaneNumbers numbers = {0};
    const Lanes *halves[][2] = {
        {reach->queen, own},       {reach->queen + 32, own + 32},
        {reach->bishop, own},      {reach->bishop + 32, own + 32},
        {reach->knight_once, own}, {reach->knight_once + 32, own + 32},
        {reach->rook_once, own},   {reach->rook_twice, own},
    };
#pragma GCC unroll 1
    for (int i = 0; i < 8; i++)
        add_32_sets(&numbers, halves[i][0], halves[i][1]);
    const Lanes *others[] = {reach->pawn_once + 16, reach->pawn_twice + 16, circuit->promotions};
#pragma GCC unroll 1
    for (int i = 0; i < 3; i++)
        add_32_sets(&numbers, others[i], NULL);

    /* Two knights share at most two squares. */
    Knights shared = {NO_LANES, NO_LANES};
    for (Square square = 0; square < 64; square++) {
        Lanes lanes = reach->knight_twice[square] & ~own[square];
        shared = knights_joined(shared, (Knights){lanes, lanes});
    }
    add_carry(&numbers, 0, shared.odd);
    add_carry(&numbers, 1, shared.any & ~shared.odd);
    add_carry(&numbers, 3, add_eight_sets(&numbers, reach->pawn_once + 48));
    add_carry(&numbers, 3, add_eight_sets(&numbers, reach->pawn_twice + 48));
    add_carry(&numbers, 3, add_eight_sets(&numbers, circuit->king_moves));
    return numbers;
}

#endif
