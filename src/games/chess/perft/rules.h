/* The rules of chess on whole sets of men, with no branch: what threatens the king, and how many
 * moves are legal. En passant is left to board_en_passant_takers. */
#ifndef GAMECENSUS_GAMES_CHESS_PERFT_RULES_H
#define GAMECENSUS_GAMES_CHESS_PERFT_RULES_H

#include "games/chess/perft/lanes.h"

typedef struct {
    Lanes checkers;
    Lanes king_targets; /* its legal steps */
    Lanes castlings;    /* the rooks with which it may castle now */
    Lanes allowed; /* where another man may land: not on its own side's, and ending any check */
    /* By the line along which they are pinned, and may still move. */
    Lanes pinned_on_file, pinned_on_rank, pinned_on_diagonal, pinned_on_antidiagonal;
    Lanes pinned; /* all four */
} Limits;

typedef struct {
    Lanes attacked; /* by the enemy, as if the king were not there */
    Lanes checkers;
} Threats;

/* Adds the threats of the enemy's sliders that look in one direction. Returns what both they and
 * the king, looking back, can see. Such a square lies between the two with nothing else in the way:
 * if it is empty it would block a check, and if one of our men is there, that man is pinned. */
INLINE Lanes face_sliders(const Men *men, int by, Threats *threats)
{
    Lanes king = men->own & men->kings, sliders = men->enemy & sliders_along(men, by);
    Lanes attacked = slide(sliders, men->empty, by), seen = slide(king, men->empty, -by);
    threats->attacked |= attacked | step(attacked & king, by);
    threats->checkers |= seen & sliders;
    return attacked & seen;
}

INLINE Lanes face_line(const Men *men, int by, Threats *threats)
{
    Lanes between = face_sliders(men, by, threats);
    return between | face_sliders(men, -by, threats);
}

/* In Chess960 the rook may be pinned on the rank. The king would then land in check. */
INLINE Lanes legal_castling(const Men *men, bool kingside, Lanes attacked, Lanes pinned_on_rank)
{
    Castling castling = castling_of(men, men->own, 0, kingside);
    return castling.rook & ~pinned_on_rank &
           if_none((castling.needed & ~men->empty) | (castling.crossed & attacked));
}

INLINE Limits limits_of(const Men *men)
{
    Lanes king = men->own & men->kings;
    Lanes pawns = men->enemy & men->pawns, knights = men->enemy & men->knights;
    Threats threats = {
        sideways(pawns) >> 8 | knight_spread(knights) | king_spread(men->enemy & men->kings),
        (sideways(king) << 8 & pawns) | (knight_spread(king) & knights),
    };
    Lanes file = face_line(men, NORTH, &threats);
    Lanes rank = face_line(men, EAST, &threats);
    Lanes diagonal = face_line(men, NORTH_EAST, &threats);
    Lanes antidiagonal = face_line(men, NORTH_WEST, &threats);
    Lanes between = file | rank | diagonal | antidiagonal, checkers = threats.checkers;
    /* One check is taken or blocked. Against more, only the king can move. */
    Lanes remedies = (checkers | (between & men->empty)) & if_none(checkers & (checkers - 1));
    return (Limits){
        .checkers = checkers,
        .king_targets = king_spread(king) & ~men->own & ~threats.attacked,
        .castlings = legal_castling(men, true, threats.attacked, rank) |
                     legal_castling(men, false, threats.attacked, rank),
        .allowed = (if_none(checkers) | remedies) & ~men->own,
        .pinned_on_file = file & men->own,
        .pinned_on_rank = rank & men->own,
        .pinned_on_diagonal = diagonal & men->own,
        .pinned_on_antidiagonal = antidiagonal & men->own,
        .pinned = between & men->own,
    };
}

/* The targets of the pawns' legal moves, by the way that they go. */
typedef struct {
    Lanes pushes, double_pushes, east_captures, west_captures;
} PawnTargets;

INLINE PawnTargets pawn_targets_of(const Men *men, const Limits *limits)
{
    Lanes pawns = men->own & men->pawns, free = ~limits->pinned;
    Lanes pushed = (pawns & (free | limits->pinned_on_file)) << 8 & men->empty;
    Lanes prey = men->enemy & limits->allowed;
    return (PawnTargets){
        pushed & limits->allowed,
        (pushed & RANK(3)) << 8 & men->empty & limits->allowed,
        step(pawns & (free | limits->pinned_on_diagonal), NORTH_EAST) & prey,
        step(pawns & (free | limits->pinned_on_antidiagonal), NORTH_WEST) & prey,
    };
}

/* Counts by byte the sliders' moves along a line, and those of the pawns that go up it.
 *
 * In one direction a square is reached only by the nearest man behind it, so no two moves share a
 * target, and a set of targets has as many squares as there are moves. */
INLINE Lanes count_line(const Men *men, const Limits *limits, int by, Lanes pinned_on_line,
                        Lanes pawn_targets)
{
    Lanes sliders = men->own & sliders_along(men, by) & (~limits->pinned | pinned_on_line);
    return byte_counts((slide(sliders, men->empty, by) & limits->allowed) | pawn_targets) +
           byte_counts(slide(sliders, men->empty, -by) & limits->allowed);
}

/* Counts by byte the leaps from each of `shifted`, up and down by so many ranks. */
INLINE Lanes count_leaps(Lanes shifted, int ranks, Lanes allowed)
{
    return byte_counts(shifted << 8 * ranks & allowed) +
           byte_counts(shifted >> 8 * ranks & allowed);
}

/* A pinned knight never stays on its line. */
INLINE Lanes count_knight_moves(const Men *men, const Limits *limits)
{
    Lanes knights = men->own & men->knights & ~limits->pinned;
    return count_leaps(step(knights, EAST), 2, limits->allowed) +
           count_leaps(step(knights, -EAST), 2, limits->allowed) +
           count_leaps(step(knights, 2 * EAST), 1, limits->allowed) +
           count_leaps(step(knights, -2 * EAST), 1, limits->allowed);
}

/* No byte overflows: 17 sets add at most 8 each to it, and the promotions 24. */
INLINE Lanes count_moves(const Men *men)
{
    Limits limits = limits_of(men);
    PawnTargets pawns = pawn_targets_of(men, &limits);
    Lanes promotions = byte_counts(pawns.pushes >> 56 | (pawns.east_captures >> 56) << 8 |
                                   (pawns.west_captures >> 56) << 16);
    Lanes bytes = promotions + promotions + promotions; /* the other three pieces */
    bytes += byte_counts(limits.king_targets | limits.castlings) + count_knight_moves(men, &limits);
    bytes +=
        count_line(men, &limits, NORTH, limits.pinned_on_file, pawns.pushes | pawns.double_pushes);
    bytes += count_line(men, &limits, EAST, limits.pinned_on_rank, (Lanes){0});
    bytes += count_line(men, &limits, NORTH_EAST, limits.pinned_on_diagonal, pawns.east_captures);
    bytes +=
        count_line(men, &limits, NORTH_WEST, limits.pinned_on_antidiagonal, pawns.west_captures);
    return sum_bytes(bytes);
}

#endif
