/* Making the legal moves of one board, from what the lanes have found out about it. */
#ifndef GAMECENSUS_GAMES_CHESS_PERFT_CHILDREN_H
#define GAMECENSUS_GAMES_CHESS_PERFT_CHILDREN_H

#include "games/chess/perft/quiet.h"
#include "games/chess/perft/rules.h"

/* Of LANE_COUNT boards. */
typedef struct {
    Limits limits;
    PawnTargets pawns;
    Loud loud;
} Survey;

/* The children of one board as they are written. Moves are found on the parent, and made with their
 * squares reflected, on the board as the other side sees it. */
typedef struct {
    Board turned;
    Board *next;
    int quiet; /* moves that were counted, and not made */
} Brood;

static void survey_boards(const Board boards[], bool skip_quiet, Survey *survey)
{
    Men men = men_of(boards);
    survey->limits = limits_of(&men);
    survey->pawns = pawn_targets_of(&men, &survey->limits);
    survey->loud = skip_quiet ? loud_of(&men) : loud_everywhere();
}

INLINE Bitboard pop_bit(Bitboard *set)
{
    Bitboard lowest = *set & -*set;
    *set &= *set - 1;
    return lowest;
}

/* Counts the quiet moves, and returns the targets of the others, reflected. */
INLINE Bitboard sift(Brood *brood, Bitboard targets, Bitboard loud)
{
    brood->quiet += popcount(targets & ~loud);
    return mirror_set(targets & loud);
}

INLINE void add_moves(Brood *brood, Piece piece, Square from, Bitboard targets, Bitboard loud)
{
    Board lifted = board_without(brood->turned, bit(mirror_square(from)));
    for (targets = sift(brood, targets, loud | -(loud >> from & 1)); targets;)
        *brood->next++ = board_with(lifted, piece, pop_bit(&targets));
}

/* Adds the moves of all pawns that go one way, `by` squares. */
INLINE void add_pawn_moves(Brood *brood, int by, Bitboard targets, Bitboard loud)
{
    int back = by == 2 * NORTH ? by : 2 * NORTH - by; /* the way back, reflected */
    for (targets = sift(brood, targets, loud | loud << by); targets;) {
        Bitboard to = pop_bit(&targets);
        Board lifted = board_without(brood->turned, to << back);
        if (by == 2 * NORTH) {
            *brood->next++ = board_with_en_passant(board_with(lifted, PAWN, to), to << 8);
        } else if (to & RANK(1)) {
            for (Piece piece = KNIGHT; piece <= QUEEN; piece++)
                *brood->next++ = board_with(lifted, piece, to);
        } else {
            *brood->next++ = board_with(lifted, PAWN, to);
        }
    }
}

INLINE void add_en_passant(Brood *brood, const Board *board)
{
    Bitboard to = mirror_set(board_en_passant(board));
    for (Bitboard takers = to ? mirror_set(board_en_passant_takers(board)) : 0; takers;)
        *brood->next++ =
            board_with(board_without(brood->turned, pop_bit(&takers) | to << 8), PAWN, to);
}

/* Comes last, because it takes the castling rights out of `turned`. */
INLINE void add_king_moves(Brood *brood, const Board *board, Square king, Bitboard targets,
                           Bitboard loud)
{
    brood->turned.marked &= ~mirror_set(board->own & board_castling_rooks(board));
    add_moves(brood, KING, king, targets & king_attacks(king), loud);
    for (Bitboard castlings = mirror_set(targets & ~king_attacks(king)); castlings;) {
        Bitboard to = pop_bit(&castlings), home = bit(mirror_square(king));
        Board lifted = board_without(brood->turned, home | (to > home ? to << 1 : to >> 2));
        *brood->next++ =
            board_with(board_with(lifted, KING, to), ROOK, to > home ? to >> 1 : to << 1);
    }
}

INLINE void add_slider_moves(Brood *brood, Piece piece, Bitboard sliders, const Board *board,
                             const Survey *survey, int lane)
{
    Square king = first_square(board->own & board_kings(board));
    Bitboard loud = (piece == ROOK ? 0 : survey->loud.bishop[lane]) |
                    (piece == BISHOP ? 0 : survey->loud.rook[lane]);
    while (sliders) {
        Square from = pop_square(&sliders);
        Bitboard targets = (piece == ROOK ? 0 : bishop_attacks(from, board_occupied(board))) |
                           (piece == BISHOP ? 0 : rook_attacks(from, board_occupied(board)));
        if (survey->limits.pinned[lane] & bit(from))
            targets &= line_through[king][from];
        add_moves(brood, piece, from, targets & survey->limits.allowed[lane], loud);
    }
}

/* Writes the children of the board in a lane of the survey, from `children` on, and returns where
 * they end. Quiet moves are left out, and *quiet is their number. */
static Board *write_children(const Board *parent, const Survey *survey, int lane,
                             Board *restrict children, int *quiet)
{
    const Board board = *parent;
    Brood brood = {board_turned(&board), children, 0};
    Bitboard loud = survey->loud.pawn[lane], pieces = board.own & ~board_kings(&board);
    add_pawn_moves(&brood, NORTH, survey->pawns.pushes[lane], loud);
    add_pawn_moves(&brood, 2 * NORTH, survey->pawns.double_pushes[lane], loud);
    add_pawn_moves(&brood, NORTH_EAST, survey->pawns.east_captures[lane], loud);
    add_pawn_moves(&brood, NORTH_WEST, survey->pawns.west_captures[lane], loud);
    add_en_passant(&brood, &board);
    for (Bitboard knights = pieces & board_knights(&board) & ~survey->limits.pinned[lane];
         knights;) {
        Square from = pop_square(&knights);
        add_moves(&brood, KNIGHT, from, knight_attacks(from) & survey->limits.allowed[lane],
                  survey->loud.knight[lane]);
    }
    Bitboard straight = pieces & board.straight, diagonal = pieces & board_diagonal_sliders(&board);
    add_slider_moves(&brood, BISHOP, diagonal & ~straight, &board, survey, lane);
    add_slider_moves(&brood, ROOK, straight & ~diagonal, &board, survey, lane);
    add_slider_moves(&brood, QUEEN, straight & diagonal, &board, survey, lane);
    add_king_moves(&brood, &board, first_square(board.own & board_kings(&board)),
                   survey->limits.king_targets[lane], survey->loud.king[lane]);
    *quiet = brood.quiet;
    return brood.next;
}

#endif
