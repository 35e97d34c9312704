/* Takes the direct checks out of a batch's moves, and finds the lanes in which one might mate.
 *
 * A check is ruled out only by an answer that is sure to be legal. The discoverers are lifted, and
 * the king gives no direct check. No other move uncovers one, so the mover is the only checker, and
 * these answers are sure:
 *
 * - A man who is not pinned takes him or steps between. What that man reached before the move he
 *   still reaches, unless he was the one captured. The mover may have uncovered a pin on him, but
 *   only if a slider was aimed through the two of them; in such lanes no defender counts.
 * - The king takes him, and no other white man holds the square.
 * - The king steps to a square that no white man holds and that the mover is not aimed at. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_CHECKS_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_CHECKS_H

#include "games/chess/mirror/sliced/king.h"

/* The lanes that may have a mate. Mostly only one square is in question, and a piece moves to it.
 */
typedef struct {
    Lanes once;      /* by a piece's move to `square` */
    Lanes square[6]; /* its number, lowest bit first */
    Lanes otherwise; /* on a second square, or by a pawn */
} Suspects;

ALWAYS_INLINE void suspect_square(Suspects *suspects, Square square, Lanes lanes)
{
    add_man(&suspects->once, &suspects->otherwise, lanes);
    FOR_UNROLLED (int i = 0; i < 6; i++)
        if (square >> i & 1)
            suspects->square[i] |= lanes;
}

typedef struct {
    const SlicedBoard *board;
    const KingLines *lines;
    Reach *reach;
    Lanes *promotions;         /* by the new piece from the knight on, then by file */
    Lanes flights[DIRECTIONS]; /* open, unless the queen holds them */
    Suspects suspects;
} Checks;

/* The lanes in which a black bishop, or else a rook, reaches a square. Moves that check have
 * already been taken out of some of the reach, which only loses defenders. */
ALWAYS_INLINE Lanes slider_defends(const Reach *reach, bool diagonal, Square square)
{
    Square image = mirror_square(square);
    if (diagonal)
        return reach->bishop[image];
    return image < 32 ? reach->rook_once[image] : NO_LANES;
}

ALWAYS_INLINE Lanes can_take(const Checks *checks, Square square)
{
    const Reach *reach = checks->reach;
    Square image = mirror_square(square);
    return reach->queen[image] | slider_defends(reach, true, square) |
           slider_defends(reach, false, square) | reach->knight_once[image] |
           pawn_attacking(checks->board, image, -1) | pawn_attacking(checks->board, image, 1);
}

/* Whether a man attacks one square from another on an empty board. */
ALWAYS_INLINE bool is_aimed(Piece piece, Square from, Square to)
{
    int files = __builtin_abs(file_of(from) - file_of(to));
    int ranks = __builtin_abs(rank_of(from) - rank_of(to));
    if (piece == KNIGHT)
        return files * ranks == 2;
    return files == ranks || (piece == QUEEN && files * ranks == 0);
}

/* The lanes in which the king can flee from a piece that has landed on a square. If that is known
 * to be the one queen, what she held before does not matter. */
ALWAYS_INLINE Lanes can_flee(const Checks *checks, Square black_king, Piece piece, Square square,
                             bool queen_moved)
{
    Lanes lanes = NO_LANES;
    FOR_UNROLLED (int direction = 0; direction < DIRECTIONS; direction++) {
        Square flight = held_square(black_king, direction);
        if (flight != NO_SQUARE && !is_aimed(piece, square, flight))
            lanes |= checks->flights[direction] &
                     ~(queen_moved ? NO_LANES : checks->lines->holds[direction].queen);
    }
    return lanes;
}

ALWAYS_INLINE Lanes *promotion_lanes(const Checks *checks, Piece piece, Square square)
{
    return &checks->promotions[8 * (piece - KNIGHT) + file_of(square)];
}

/* Takes the promotions to a piece out of the lanes that are `open` to the king; returns those. */
ALWAYS_INLINE Lanes remove_promotions(const Checks *checks, Piece piece, Square square, Lanes open)
{
    if (square < 56)
        return NO_LANES;
    Lanes checking = *promotion_lanes(checks, piece, square) & open;
    *promotion_lanes(checks, piece, square) ^= checking;
    return checking;
}

ALWAYS_INLINE void remove_ray_checks(Checks *checks, Square black_king, int direction)
{
    const SlicedBoard *board = checks->board;
    const KingLines *lines = checks->lines;
    const Ray *ray = &lines->rays[direction];
    Reach *reach = checks->reach;
    bool diagonal = direction % 2;
    /* Before the square: by a man who can slide along the ray, and by any other. */
    Lanes slider_blocks = NO_LANES, other_blocks = NO_LANES;
    FOR_UNROLLED (int i = 0; i < ray_length(black_king, direction); i++) {
        Square square = black_king + (i + 1) * direction_step(direction);
        Square image = mirror_square(square);
        Lanes open = ray->open[i];
        Lanes queens = reach->queen[square], bishops = NO_LANES;

        /* A check from the near half of the kings' file is blocked by its reflection. */
        if (direction == TOWARDS_WHITE && square < 32)
            break;
        reach->queen[square] &= ~open;
        if (diagonal) {
            bishops = reach->bishop[square];
            reach->bishop[square] &= ~open;
        }
        /* A pawn that steps forward does not hold its new square, so the king's capture of it is
         * not sure from the count of holders. */
        Lanes pawns = remove_promotions(checks, QUEEN, square, open);
        remove_promotions(checks, diagonal ? BISHOP : ROOK, square, open);

        Lanes unanswered =
            (queens & ~can_flee(checks, black_king, QUEEN, square, true)) |
            (lines->crossing[square] & ~can_flee(checks, black_king, QUEEN, square, false)) |
            (bishops & ~can_flee(checks, black_king, BISHOP, square, false));
        if (i == 0)
            unanswered &= lines->holds[direction].twice;
        /* A man who is captured here seems to reach the squares before him, if he slides that way.
         */
        Lanes no_slider = empty_at(board, square) | board->pawn[image] | board->knight[image] |
                          slider_at(board, direction + 1, image);
        Lanes defended = can_take(checks, square) | other_blocks | (slider_blocks & no_slider);
        suspect_square(&checks->suspects, square,
                       unanswered & open & ~board->own[square] &
                           (~defended | lines->piece_may_pin));
        checks->suspects.otherwise |= pawns & (~defended | lines->may_pin);
        slider_blocks |= reach->queen[image] | slider_defends(reach, diagonal, square);
        other_blocks |= slider_defends(reach, !diagonal, square) | reach->knight_once[image] |
                        pawn_advancing(board, image);
    }
}

/* The reflection of a queen, in leaving, may uncover Black's king to her new square. No other
 * slider can move from a ray of White's king to a farther square on its reflection and check from
 * there, except along the kings' file, where the reflection then blocks the check. */
ALWAYS_INLINE void remove_uncovered_checks(Checks *checks, Square black_king, int direction)
{
    const Ray *ray = &checks->lines->rays[direction];
    int length = ray_length(black_king, direction), step = direction_step(direction);
    FOR_UNROLLED (int first = 0; first < length; first++)
        FOR_UNROLLED (int i = first + 1; i < length; i++) {
            Square from = mirror_square(black_king + (first + 1) * step);
            Square to = black_king + (i + 1) * step;
            if (file_steps[direction] && is_aimed(QUEEN, from, to))
                checks->reach->queen[to] &=
                    ~(ray->open[first] & checks->board->queen[from] & ray->behind[i]);
        }
}

ALWAYS_INLINE void remove_knight_checks(Checks *checks, Square black_king)
{
    const KingLines *lines = checks->lines;
    Reach *reach = checks->reach;
    FOR_UNROLLED (int leap = 0; leap < 8; leap++) {
        Square square = knight_leap(black_king, leap);
        if (square == NO_SQUARE)
            continue;
        Lanes undefended = ~can_take(checks, square);
        Lanes knights = reach->knight_once[square] & ~checks->board->own[square];
        Lanes pawns = remove_promotions(checks, KNIGHT, square, ALL_LANES);
        Lanes trapped = ~can_flee(checks, black_king, KNIGHT, square, false);
        suspect_square(&checks->suspects, square,
                       trapped & knights & (undefended | lines->piece_may_pin));
        checks->suspects.otherwise |= trapped & pawns & (undefended | lines->may_pin);
        reach->knight_once[square] = reach->knight_twice[square] = NO_LANES;
    }
}

ALWAYS_INLINE void remove_pawn_checks(Checks *checks, Square black_king)
{
    Reach *reach = checks->reach;
    FOR_UNROLLED (int direction = 1; direction < DIRECTIONS; direction += 6) {
        Square square = held_square(black_king, direction);
        if (square == NO_SQUARE)
            continue;
        /* A pawn that captures is one of the square's holders; one that advances is not. */
        const Hold *hold = &checks->lines->holds[direction];
        Lanes protected =
            hold->twice | ((hold->other | hold->queen) & empty_at(checks->board, square));
        checks->suspects.otherwise |= reach->pawn_once[square] & protected &
                                      ~can_flee(checks, black_king, BISHOP, square, false) &
                                      (~can_take(checks, square) | checks->lines->may_pin);
        reach->pawn_once[square] = reach->pawn_twice[square] = NO_LANES;
    }
}

ALWAYS_INLINE Suspects remove_checks(const SlicedBoard *restrict board,
                                     const KingLines *restrict lines, Reach *restrict reach,
                                     Lanes *restrict promotions, Square king)
{
    Square black_king = mirror_square(king);
    Checks checks = {board, lines, reach, promotions, .suspects = {.once = NO_LANES}};
    FOR_UNROLLED (int direction = 0; direction < DIRECTIONS; direction++) {
        Square flight = held_square(black_king, direction);
        if (flight != NO_SQUARE)
            checks.flights[direction] =
                ~(board->own[mirror_square(flight)] | lines->holds[direction].other);
    }
    remove_knight_checks(&checks, black_king);
    remove_pawn_checks(&checks, black_king);
    FOR_UNROLLED (int direction = 0; direction < DIRECTIONS; direction++)
        remove_ray_checks(&checks, black_king, direction);
    FOR_UNROLLED (int direction = 0; direction < DIRECTIONS; direction++)
        remove_uncovered_checks(&checks, black_king, direction);
    return checks.suspects;
}

#endif
