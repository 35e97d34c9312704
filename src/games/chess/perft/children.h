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
    PerftBoard turned;
    PerftBoard *next;
    int quiet; /* moves that were counted, and not made */
} ChildWriter;

static void survey_boards(const PerftBoard boards[], bool skip_quiet, Survey *survey)
{
    Men men = men_of(boards);
    survey->limits = limits_of(&men);
    survey->pawns = pawn_targets_of(&men, &survey->limits);
    survey->loud = skip_quiet ? loud_of(&men) : loud_on(~(Lanes){0});
}

INLINE Bitboard pop_bit(Bitboard *set)
{
    Bitboard lowest = *set & -*set;
    *set &= *set - 1;
    return lowest;
}

/* Counts the quiet moves, and returns the targets of the others, reflected. */
INLINE Bitboard count_quiet(ChildWriter *writer, Bitboard targets, Bitboard loud)
{
    writer->quiet += popcount(targets & ~loud);
    return mirror_set(targets & loud);
}

INLINE void add_moves(ChildWriter *writer, Piece piece, Square from, Bitboard targets,
                      Bitboard loud)
{
    PerftBoard lifted = board_without(writer->turned, bit(mirror_square(from)));
    for (targets = count_quiet(writer, targets, loud | -(loud >> from & 1)); targets;)
        *writer->next++ = board_with(lifted, piece, pop_bit(&targets));
}

/* Adds the moves of all pawns that go one way, `by` squares. */
INLINE void add_pawn_moves(ChildWriter *writer, int by, Bitboard targets, Bitboard loud)
{
    int back = by == 2 * NORTH ? by : 2 * NORTH - by; /* the way back, reflected */
    for (targets = count_quiet(writer, targets, loud | loud << by); targets;) {
        Bitboard to = pop_bit(&targets);
        PerftBoard lifted = board_without(writer->turned, to << back);
        if (by == 2 * NORTH) {
            *writer->next++ = board_with_en_passant(board_with(lifted, PAWN, to), to << 8);
        } else if (to & RANK(1)) {
            for (Piece piece = KNIGHT; piece <= QUEEN; piece++)
                *writer->next++ = board_with(lifted, piece, to);
        } else {
            *writer->next++ = board_with(lifted, PAWN, to);
        }
    }
}

INLINE void add_en_passant(ChildWriter *writer, const PerftBoard *board)
{
    Bitboard to = mirror_set(board_en_passant(board));
    for (Bitboard takers = to ? mirror_set(board_en_passant_takers(board)) : 0; takers;)
        *writer->next++ =
            board_with(board_without(writer->turned, pop_bit(&takers) | to << 8), PAWN, to);
}

/* Comes last, because it takes the castling rights out of `turned`. */
INLINE void add_king_moves(ChildWriter *writer, const PerftBoard *board, const Survey *survey,
                           int lane)
{
    Square king = first_square(board->own & board_kings(board));
    writer->turned.marked &= ~mirror_set(board->own & board_castling_rooks(board));
    add_moves(writer, KING, king, survey->limits.king_targets[lane], survey->loud.king[lane]);
    for (Bitboard rooks = mirror_set(survey->limits.castlings[lane]); rooks;) {
        Bitboard rook = pop_bit(&rooks), home = bit(mirror_square(king));
        PerftBoard lifted = board_without(writer->turned, home | rook);
        *writer->next++ = board_with(board_with(lifted, KING, bit(rook > home ? 62 : 58)), ROOK,
                                     bit(rook > home ? 61 : 59));
    }
}

INLINE void add_slider_moves(ChildWriter *writer, Piece piece, Bitboard sliders,
                             const PerftBoard *board, const Survey *survey, int lane)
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
        add_moves(writer, piece, from, targets & survey->limits.allowed[lane], loud);
    }
}

/* Writes the children of the board in a lane of the survey, from `children` on, and returns where
 * they end. Quiet moves are left out, and *quiet is their number. Castling comes last. */
static PerftBoard *write_children(const PerftBoard *parent, const Survey *survey, int lane,
                                  PerftBoard *restrict children, int *quiet)
{
    const PerftBoard board = *parent;
    ChildWriter writer = {board_turned(&board), children, 0};
    Bitboard loud = survey->loud.pawn[lane], pieces = board.own & ~board_kings(&board);
    add_pawn_moves(&writer, NORTH, survey->pawns.pushes[lane], loud);
    add_pawn_moves(&writer, 2 * NORTH, survey->pawns.double_pushes[lane], loud);
    add_pawn_moves(&writer, NORTH_EAST, survey->pawns.east_captures[lane], loud);
    add_pawn_moves(&writer, NORTH_WEST, survey->pawns.west_captures[lane], loud);
    add_en_passant(&writer, &board);
    for (Bitboard knights = pieces & board_knights(&board) & ~survey->limits.pinned[lane];
         knights;) {
        Square from = pop_square(&knights);
        add_moves(&writer, KNIGHT, from, knight_attacks(from) & survey->limits.allowed[lane],
                  survey->loud.knight[lane]);
    }
    Bitboard straight = pieces & board.straight, diagonal = pieces & board_diagonal_sliders(&board);
    add_slider_moves(&writer, BISHOP, diagonal & ~straight, &board, survey, lane);
    add_slider_moves(&writer, ROOK, straight & ~diagonal, &board, survey, lane);
    add_slider_moves(&writer, QUEEN, straight & diagonal, &board, survey, lane);
    add_king_moves(&writer, &board, survey, lane);
    *quiet = writer.quiet;
    return writer.next;
}

#endif
