/* The part of the circuit that depends on where the kings stand: pins, checks and the king's own
 * moves. It is written for any square, and compiled for each, so that every loop here unrolls. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_KING_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_KING_H

#include "games/chess/mirror/sliced/reach.h"

/* From Black's king. Direction 0 leads to White's, and the odd ones are diagonal. */
enum { DIRECTIONS = 8, TOWARDS_WHITE = 0, CASTLING_DIRECTION = 3 };

static const int file_steps[DIRECTIONS] = {0, 1, 1, 1, 0, -1, -1, -1};
static const int rank_steps[DIRECTIONS] = {-1, -1, 0, 1, 1, 1, 0, -1};

ALWAYS_INLINE int direction_step(int direction)
{
    return 8 * rank_steps[direction] + file_steps[direction];
}

ALWAYS_INLINE int ray_length(Square from, int direction)
{
    int files = file_steps[direction] > 0 ? 7 - file_of(from) : file_of(from);
    int ranks = rank_steps[direction] > 0 ? 7 - rank_of(from) : rank_of(from);
    if (!file_steps[direction] || !rank_steps[direction])
        return (file_steps[direction] ? files : ranks) & 7;
    return (files < ranks ? files : ranks) & 7;
}

ALWAYS_INLINE Square knight_leap(Square from, int leap)
{
    static const int offsets[8] = {1, 2, 2, 1, -1, -2, -2, -1};
    int file = file_of(from) + offsets[leap], rank = rank_of(from) + offsets[(leap + 2) % 8];
    return file >= 0 && file < 8 && rank >= 0 && rank < 8 ? 8 * rank + file : NO_SQUARE;
}

/* A ray from Black's king, and by reflection one from White's. */
typedef struct {
    Lanes open[7];   /* for each square: no man before it */
    Lanes behind[7]; /* exactly one */
    /* Where White has a man pinned on its ray who can move along it. */
    Lanes pinned_queen, pinned_slider, pinned_pawn;
} Ray;

/* White's hold on a square next to Black's king, or on his way in castling. */
typedef struct {
    Lanes sure; /* attacked by a knight or a pawn, or across the middle */
    /* The rest count men who attack it, or might once another has moved. */
    Lanes queen, bishop;
    Lanes other; /* any but the queen */
    Lanes twice; /* two or more */
} Hold;

typedef struct {
    Ray rays[DIRECTIONS];
    Hold holds[DIRECTIONS + 2]; /* then c8 and g8 */
    Lanes crossing[64];         /* a rook or the queen reaches the square across the middle */
    Lanes lifted_queen, lifted_bishop;
    /* A slider is aimed at Black's king through two men; and one of them is a white piece. */
    Lanes may_pin, piece_may_pin;
    Lanes discovered; /* lanes with a discoverer, whose moves the circuit leaves out */
    Lanes irregular;  /* lanes that the circuit cannot count */
} KingLines;

/* A slider that has the file clear up to the middle has it clear on to its own reflection. */
ALWAYS_INLINE void find_crossings(const SlicedBoard *restrict board, Lanes *restrict crossing)
{
    for (Square file = 0; file < 8; file++) {
        Lanes clear[4] = {[3] = ALL_LANES}, up = NO_LANES, down = NO_LANES;
        FOR_UNROLLED (int rank = 3; rank > 0; rank--)
            clear[rank - 1] = clear[rank] & board->empty[8 * rank + file];
        FOR_UNROLLED (int rank = 0; rank < 4; rank++) {
            Square near = 8 * rank + file, far = 56 - 8 * rank + file;
            crossing[far] = up |= (board->rook[near] | board->queen[near]) & clear[rank];
            crossing[near] = down |= board->queen[far] & clear[rank];
        }
    }
}

ALWAYS_INLINE void add_man(Lanes *once, Lanes *twice, Lanes lanes)
{
    *twice |= *once & lanes;
    *once |= lanes;
}

/* The lanes in which one of some men is in a direction from a square, with no black man between.
 * No move of White's takes a black man out of the way: he who captures him stands there instead. */
ALWAYS_INLINE Lanes aimed_from(const SlicedBoard *board, const Lanes men[64], Square square,
                               int direction)
{
    Lanes aimed = NO_LANES;
    FOR_UNROLLED (int i = ray_length(square, direction); i > 0; i--) {
        Square from = square + i * direction_step(direction);
        aimed = (aimed & ~board->own[mirror_square(from)]) | men[from];
    }
    return aimed;
}

/* For a square in the far half. */
ALWAYS_INLINE Hold find_hold(const SlicedBoard *board, const KingLines *lines, Square square)
{
    Hold hold = {0};
    FOR_UNROLLED (int leap = 0; leap < 8; leap++)
        if (knight_leap(square, leap) != NO_SQUARE)
            add_man(&hold.other, &hold.twice, board->knight[knight_leap(square, leap)]);
    add_man(&hold.other, &hold.twice, pawn_attacking(board, square, -1));
    add_man(&hold.other, &hold.twice, pawn_attacking(board, square, 1));
    hold.sure = hold.other | lines->crossing[square];

    FOR_UNROLLED (int direction = 0; direction < DIRECTIONS; direction++) {
        hold.queen |= aimed_from(board, board->queen, square, direction);
        if (direction % 2)
            hold.bishop |= aimed_from(board, board->bishop, square, direction);
    }
    add_man(&hold.other, &hold.twice, hold.bishop);

    Lanes unbarred = ALL_LANES;
    FOR_UNROLLED (Square from = square - 8; from >= 0; from -= 8) {
        if (from < 32)
            add_man(&hold.other, &hold.twice, unbarred & board->rook[from]);
        unbarred &= ~board->own[mirror_square(from)];
    }
    hold.twice |= hold.other & hold.queen;
    return hold;
}

ALWAYS_INLINE Square held_square(Square black_king, int index)
{
    if (index < DIRECTIONS)
        return ray_length(black_king, index) ? black_king + direction_step(index) : NO_SQUARE;
    if (black_king != mirror_square(E1))
        return NO_SQUARE;
    return mirror_square(index == DIRECTIONS ? C1 : G1);
}

ALWAYS_INLINE void find_holds(const SlicedBoard *board, KingLines *lines, Square black_king)
{
    FOR_UNROLLED (int index = 0; index < DIRECTIONS + 2; index++)
        if (held_square(black_king, index) != NO_SQUARE)
            lines->holds[index] = find_hold(board, lines, held_square(black_king, index));
}

/* Bishops on a diagonal ray, and rooks on a straight one. */
ALWAYS_INLINE Lanes slider_at(const SlicedBoard *board, int direction, Square square)
{
    if (direction % 2)
        return board->bishop[square];
    return square < 32 ? board->rook[square] : NO_LANES;
}

/* Fills in how far a ray is open; returns the lanes with a white slider behind its first man. */
ALWAYS_INLINE Lanes trace_ray(const SlicedBoard *board, KingLines *lines, Square black_king,
                              int direction)
{
    Ray *ray = &lines->rays[direction];
    Lanes open = ALL_LANES, behind_one = NO_LANES, behind_two = NO_LANES;
    Lanes pinner = NO_LANES, deep_pinner = NO_LANES, white_piece = NO_LANES;
    FOR_UNROLLED (int i = 0; i < ray_length(black_king, direction); i++) {
        Square square = black_king + (i + 1) * direction_step(direction);
        Lanes slider = board->queen[square] | slider_at(board, direction, square);
        Lanes empty = empty_at(board, square);
        ray->open[i] = open;
        ray->behind[i] = behind_one;
        pinner |= behind_one & slider;
        deep_pinner |= behind_two & slider;
        white_piece |= (open | behind_one) & board->own[square] & ~board->pawn[square];
        behind_two = (behind_two & empty) | (behind_one & ~empty);
        behind_one = (behind_one & empty) | (open & ~empty);
        open &= empty;
    }
    lines->may_pin |= deep_pinner;
    lines->piece_may_pin |= deep_pinner & white_piece;
    return pinner;
}

/* Takes the discoverers off the board, as if they were pinned and had no move. None can slide along
 * his ray, or he would be checking. The king stays: as plays.h shows, it matters only if he can
 * step to rank 4. */
ALWAYS_INLINE void lift_discoverers(SlicedBoard *board, KingLines *lines, Square black_king,
                                    int direction, Lanes pinner)
{
    FOR_UNROLLED (int i = 0; i < ray_length(black_king, direction) - 1; i++) {
        Square square = black_king + (i + 1) * direction_step(direction);
        Lanes lifted = pinner & lines->rays[direction].open[i] & board->own[square];
        if (direction == TOWARDS_WHITE && square < 32) {
            /* White's king is the first man there. */
            lines->irregular |= rank_of(black_king) == 5 ? lifted : NO_LANES;
            continue;
        }
        lines->discovered |= lifted;
        board->knight[square] &= ~lifted;
        board->pawn[square] &= ~lifted;
        if (direction % 2 == 0) {
            lines->lifted_bishop |= lifted & board->bishop[square];
            board->bishop[square] &= ~lifted;
        } else if (square < 32) {
            board->rook[square] &= ~lifted;
        }
    }
}

/* Takes the pinned men off the board. Two men who are each other's reflection leave a line
 * together, but they can be alone on one only between the kings, where no slider is behind just
 * them. */
ALWAYS_INLINE void lift_pinned(SlicedBoard *board, KingLines *lines, Square black_king,
                               int direction, Lanes pinner)
{
    Ray *ray = &lines->rays[direction];
    ray->pinned_queen = ray->pinned_slider = ray->pinned_pawn = NO_LANES;
    FOR_UNROLLED (int i = 0; i < ray_length(black_king, direction) - 1; i++) {
        Square square = black_king + (i + 1) * direction_step(direction);
        Square image = mirror_square(square);
        Lanes pinned = pinner & ray->open[i];
        if (direction == TOWARDS_WHITE && square < 32)
            continue; /* White's king is the first man there */
        ray->pinned_queen |= pinned & board->queen[image];
        ray->pinned_slider |= pinned & slider_at(board, direction, image);
        ray->pinned_pawn |= pinned & board->pawn[image];
        lines->lifted_bishop |= pinned & board->bishop[image];
        board->queen[image] &= ~pinned;
        board->bishop[image] &= ~pinned;
        board->knight[image] &= ~pinned;
        board->pawn[image] &= ~pinned;
        if (image < 32)
            board->rook[image] &= ~pinned;
    }
    lines->lifted_queen |= ray->pinned_queen;
}

/* Looks at the board while all the men are on it, and then lifts those who screen a king. */
ALWAYS_INLINE void survey_kings(SlicedBoard *restrict board, KingLines *restrict lines, Square king)
{
    Square black_king = mirror_square(king);
    lines->lifted_queen = lines->lifted_bishop = NO_LANES;
    lines->may_pin = lines->piece_may_pin = lines->discovered = lines->irregular = NO_LANES;
    find_crossings(board, lines->crossing);
    find_holds(board, lines, black_king);
    Lanes pinners[DIRECTIONS];
    FOR_UNROLLED (int direction = 0; direction < DIRECTIONS; direction++)
        pinners[direction] = trace_ray(board, lines, black_king, direction);
    FOR_UNROLLED (int direction = 0; direction < DIRECTIONS; direction++)
        lift_discoverers(board, lines, black_king, direction, pinners[direction]);
    FOR_UNROLLED (int direction = 0; direction < DIRECTIONS; direction++)
        lift_pinned(board, lines, black_king, direction, pinners[direction]);
}

/* Gives the pinned men their moves along the pin, as far as the pinner. */
ALWAYS_INLINE void restore_pinned(const SlicedBoard *board, const Ray *ray, Reach *reach,
                                  Square black_king, int direction)
{
    FOR_UNROLLED (int i = 0; i < ray_length(black_king, direction); i++) {
        Square to = mirror_square(black_king + (i + 1) * direction_step(direction));
        if (direction == TOWARDS_WHITE && to >= 32)
            break;
        Lanes within = (ray->open[i] | ray->behind[i]) & ~board->own[to];
        reach->queen[to] |= within & ray->pinned_queen;
        if (direction % 2)
            reach->bishop[to] |= within & ray->pinned_slider;
        else
            add_man(&reach->rook_once[to], &reach->rook_twice[to], within & ray->pinned_slider);

        /* A pawn moves one square away from its king, or two from rank 2. */
        if (rank_steps[direction] >= 0 || i == 0)
            continue;
        Lanes next = ray->pinned_pawn & ray->behind[i] & ray->open[i - 1];
        if (direction == TOWARDS_WHITE && rank_of(to) == 3)
            next = ray->pinned_pawn & ray->behind[i];
        Lanes empty = empty_at(board, to);
        add_man(&reach->pawn_once[to], &reach->pawn_twice[to],
                next & (direction % 2 ? ~empty : empty));
    }
}

/* The lanes in which White attacks one of the held squares. Where a lifted slider might, and that
 * would make a difference to the lanes that `matter`, the lane is irregular. */
ALWAYS_INLINE Lanes attacks_held(KingLines *lines, const Reach *reach, Square black_king, int index,
                                 Lanes matter)
{
    const Hold *hold = &lines->holds[index];
    Square square = held_square(black_king, index);
    Lanes attacked = hold->sure | reach->queen[square] | reach->bishop[square];
    lines->irregular |=
        matter & ~attacked &
        ((hold->queen & lines->lifted_queen) | (hold->bishop & lines->lifted_bishop));
    return attacked;
}

/* As in plays.h: castling is mirrored unless the rook's new file is empty. */
ALWAYS_INLINE Lanes castling_lanes(const SlicedBoard *board, KingLines *lines, const Reach *reach,
                                   int side)
{
    const Lanes *empty = board->empty;
    Square crossed = side ? F1 : D1, black_king = mirror_square(E1);
    Lanes lanes = board->may_castle[side] & empty[crossed] &
                  (side ? empty[G1] : empty[C1] & empty[B1]) &
                  ~(empty[crossed + 8] & empty[crossed + 16] & empty[crossed + 24]);
    lanes &= ~attacks_held(lines, reach, black_king, side ? 2 : 6, lanes);
    return lanes & ~attacks_held(lines, reach, black_king, DIRECTIONS + side, lanes);
}

/* A set for each direction; castling takes the place of two that lead off the board. */
ALWAYS_INLINE void find_king_moves(const SlicedBoard *board, KingLines *lines, const Reach *reach,
                                   Square king, Lanes moves[DIRECTIONS])
{
    Square black_king = mirror_square(king);
    FOR_UNROLLED (int direction = 0; direction < DIRECTIONS; direction++) {
        Square square = held_square(black_king, direction);
        moves[direction] = NO_LANES;
        if (square == NO_SQUARE || rank_of(square) == 4)
            continue;
        Lanes vacant = ~board->own[mirror_square(square)];
        moves[direction] = vacant & ~attacks_held(lines, reach, black_king, direction, vacant);
    }
    if (king == E1)
        FOR_UNROLLED (int side = 0; side < 2; side++)
            moves[CASTLING_DIRECTION + side] = castling_lanes(board, lines, reach, side);
}

#endif
