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
    Suspects suspects;
} Circuit;

static inline void circuit_start(Circuit *circuit)
{
    /* No pawn moves to the first two ranks, and no pass writes them. */
    for (Square square = 0; square < 16; square++)
        circuit->reach.pawn_once[square] = circuit->reach.pawn_twice[square] = NO_LANES;
}

/* A promoting pawn may have stood between its new square and a king on rank 6, and two pawns may
 * promote on one square. The circuit leaves both to scalar code. */
ALWAYS_INLINE void split_promotions(Circuit *circuit, Square king)
{
    for (int file = 0; file < 8; file++) {
        Lanes lanes = circuit->reach.pawn_once[56 + file];
        circuit->lines.irregular |=
            rank_of(king) == 2 ? lanes : circuit->reach.pawn_twice[56 + file];
        FOR_UNROLLED (int piece = 0; piece < 4; piece++)
            circuit->promotions[8 * piece + file] = lanes;
        circuit->reach.pawn_once[56 + file] = NO_LANES;
    }
}

/* Settles what depends on the kings, after the reach is known. */
ALWAYS_INLINE void finish_moves(Circuit *circuit, Square king)
{
    FOR_UNROLLED (int direction = 0; direction < DIRECTIONS; direction++)
        restore_pinned(&circuit->board, &circuit->lines.rays[direction], &circuit->reach,
                       mirror_square(king), direction);
    find_king_moves(&circuit->board, &circuit->lines, &circuit->reach, king, circuit->king_moves);
    split_promotions(circuit, king);
    circuit->suspects =
        remove_checks(&circuit->board, &circuit->lines, &circuit->reach, circuit->promotions, king);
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
    finish_moves(circuit, king);
    return circuit->suspects.otherwise | circuit->lines.irregular |
           (circuit->suspects.once & circuit->lines.discovered);
}

/* A function apiece compiles much faster than one with twelve cases. */
#define FIND_MOVES_WITH_KING(name, square)                                                         \
    static Lanes name(Circuit *circuit)                                                            \
    {                                                                                              \
        return find_moves(circuit, square);                                                        \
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
 * code must take instead. In the others it finds all the plays but those of the discoverers,
 * or else all but the mates on one suspected square. */
static __attribute__((noinline)) Lanes circuit_run(Circuit *circuit, const MirrorKey *keys,
                                                   Square king)
{
    static Lanes (*const by_king[3][4])(Circuit *) = {
        {king_on_e1, king_on_f1, king_on_g1, king_on_h1},
        {king_on_e2, king_on_f2, king_on_g2, king_on_h2},
        {king_on_e3, king_on_f3, king_on_g3, king_on_h3},
    };
    board_load(&circuit->board, keys, king);
    return by_king[rank_of(king)][file_of(king ^ flip_for(king)) - 4](circuit);
}

ALWAYS_INLINE Square suspected_square(const Circuit *circuit, Square king, int word, int lane)
{
    Square square = 0;
    FOR_UNROLLED (int i = 0; i < 6; i++)
        square |= (Square)(circuit->suspects.square[i][word] >> lane & 1) << i;
    return square ^ flip_for(king);
}

/* A set for each man who may move to a square. */
ALWAYS_INLINE void moves_to(const Circuit *circuit, Square square, Lanes moves[6])
{
    const Reach *reach = &circuit->reach;
    Lanes own = circuit->board.own[square];
    moves[0] = but_not(reach->queen[square], own);
    moves[1] = but_not(reach->bishop[square], own);
    moves[2] = but_not(reach->knight_once[square], own);
    moves[3] = but_not(reach->knight_twice[square], own);
    moves[4] = reach->pawn_once[square];
    moves[5] = reach->pawn_twice[square];
}

/* The number of mirrored plays in each lane, after circuit_run. The halves of the board have
 * separate sums, which the CPU can add at the same time. */
static inline LaneNumbers circuit_count(const Circuit *circuit)
{
    LaneNumbers sum = {0}, far_sum = {0};
    add_carry(&sum, 3, add_eight_sets(&sum, circuit->king_moves));
    for (Square square = 0; square < 32; square++) {
        Lanes near[8], far[8];
        moves_to(circuit, square, near);
        near[6] = but_not(circuit->reach.rook_once[square], circuit->board.own[square]);
        near[7] = but_not(circuit->reach.rook_twice[square], circuit->board.own[square]);
        moves_to(circuit, square + 32, far);
        far[6] = circuit->promotions[square];
        far[7] = NO_LANES;
        add_carry(
            &sum, 4,
            add_bits(&sum.bits[3], add_eight_sets(&sum, near), add_eight_sets(&far_sum, far)));
    }
    FOR_UNROLLED (int place = 0; place < 3; place++)
        add_carry(&sum, place, far_sum.bits[place]);
    return sum;
}

#endif
