/* Seeded random legal positions, rich in pins, checks, castling, en passant and promotions.
 * Men are scattered, often on a king's lines or beside it, so many positions are ones that no game
 * reaches: triple checks, nine queens, a check that the last move cannot have given. */
#ifndef GAMECENSUS_TESTS_RANDOM_POSITION_H
#define GAMECENSUS_TESTS_RANDOM_POSITION_H

#include "base/random.h"
#include "games/chess/position.h"

typedef struct {
    Random *random;
    bool symmetric;
    Position position;
    Bitboard closed; /* taken, or to be left empty */
} Scatter;

static inline bool scatter_chance(Scatter *scatter, int one_in)
{
    return random_below(scatter->random, one_in) == 0;
}

/* The set must not be empty. */
static inline Square scatter_pick(Scatter *scatter, Bitboard set)
{
    for (uint64_t skip = random_below(scatter->random, popcount(set)); skip; skip--)
        pop_square(&set);
    return first_square(set);
}

static inline void scatter_close(Scatter *scatter, Bitboard squares)
{
    scatter->closed |= squares | (scatter->symmetric ? mirror_set(squares) : 0);
}

/* Puts a man on one of the squares, unless none is open or a king would then stand in check.
 * The side to move of an ordinary position may. */
static inline bool scatter_put(Scatter *scatter, Bitboard squares, Colour colour, Piece piece)
{
    Position next = scatter->position;
    squares &= ~scatter->closed & (piece == PAWN ? ~(RANK(1) | RANK(8)) : ~(Bitboard)0);
    if (!squares || popcount(next.colours[colour]) == 16)
        return false;
    Square square = scatter_pick(scatter, squares);
    position_place(&next, square, colour, piece);
    if (scatter->symmetric)
        position_place(&next, mirror_square(square), opponent_of(colour), piece);
    if (several(next.pieces[KING]) && position_king_attacked(&next, opponent_of(next.turn)))
        return false;
    scatter->position = next;
    scatter_close(scatter, bit(square));
    return true;
}

/* A rank counted from a side's own end. */
static inline Bitboard scatter_rank(Colour colour, int rank)
{
    return RANK(colour == WHITE ? rank : 9 - rank);
}

static inline void scatter_king(Scatter *scatter, Colour colour)
{
    if (!scatter_chance(scatter, 3) ||
        !scatter_put(scatter, scatter_rank(colour, 1) & FILE_A << 4, colour, KING))
        while (!scatter_put(scatter, ~(Bitboard)0, colour, KING))
            continue;
}

static inline void scatter_castling(Scatter *scatter, Colour colour)
{
    Position *position = &scatter->position;
    Bitboard home = scatter_rank(colour, 1);
    if (!(position->pieces[KING] & position->colours[colour] & home & FILE_A << 4))
        return;
    for (Bitboard corners = home & (FILE_A | FILE_H); corners;) {
        Bitboard corner = bit(pop_square(&corners));
        if (!scatter_chance(scatter, 4) && scatter_put(scatter, corner, colour, ROOK))
            position->castling |= corner | (scatter->symmetric ? mirror_set(corner) : 0);
    }
    if (scatter_chance(scatter, 2))
        scatter_close(scatter, home);
}

static inline void scatter_en_passant(Scatter *scatter)
{
    Colour taker = scatter->position.turn;
    Bitboard file = FILE_A << random_below(scatter->random, 8);
    Bitboard passed = file & scatter_rank(taker, 6), home = file & scatter_rank(taker, 7);
    if (scatter->closed & (passed | home) ||
        !scatter_put(scatter, file & scatter_rank(taker, 5), opponent_of(taker), PAWN))
        return;
    scatter_close(scatter, passed | home);
    scatter->position.en_passant = first_square(passed);
    Bitboard beside = taker == WHITE ? pawn_attacks_down(passed) : pawn_attacks_up(passed);
    scatter_put(scatter, beside, taker, PAWN);
    if (scatter_chance(scatter, 3))
        scatter_put(scatter, beside, taker, PAWN);
}

static inline void scatter_man(Scatter *scatter)
{
    static const Piece pieces[] = {PAWN, PAWN, PAWN, KNIGHT, BISHOP, BISHOP, ROOK, ROOK, QUEEN};
    Piece piece = pieces[random_below(scatter->random, sizeof pieces / sizeof *pieces)];
    Colour colour = scatter_chance(scatter, 2) ? WHITE : BLACK;
    const Position *position = &scatter->position;
    Square king = scatter_pick(scatter, position->pieces[KING]);
    Bitboard lines = square_lines[king].rook | square_lines[king].bishop;
    Bitboard lined_up = lines & (position->colours[WHITE] | position->colours[BLACK]);
    /* Several men on one of a king's lines make pins, and moves that uncover them. */
    Bitboard crowded = lined_up ? line_through[king][scatter_pick(scatter, lined_up)] : lines;
    Bitboard zones[] = {
        ~(Bitboard)0, ~(Bitboard)0,       lines,
        crowded,      king_attacks(king), piece == PAWN ? RANK(2) | RANK(7) : crowded};
    scatter_put(scatter, zones[random_below(scatter->random, 6)], colour, piece);
}

/* A white slider on a line of Black's king, with one man between them: White's, or else Black's. */
static inline void scatter_screen(Scatter *scatter)
{
    Square king = first_square(scatter->position.pieces[KING] & scatter->position.colours[BLACK]);
    bool diagonal = scatter_chance(scatter, 2);
    Bitboard lines = diagonal ? square_lines[king].bishop : square_lines[king].rook;
    Square slider = scatter_pick(scatter, lines & ~king_attacks(king));
    Bitboard between = squares_between[king][slider];
    Piece screen = (Piece)random_below(scatter->random, KING);
    if (scatter_put(scatter, between, scatter_chance(scatter, 3) ? BLACK : WHITE, screen) &&
        scatter_put(scatter, bit(slider), WHITE,
                    scatter_chance(scatter, 2) ? QUEEN
                    : diagonal                 ? BISHOP
                                               : ROOK))
        scatter_close(scatter, between);
}

static inline Position scatter_position(Random *random, bool symmetric)
{
    Colour turn = symmetric || random_below(random, 2) ? WHITE : BLACK;
    Colour last = symmetric ? WHITE : BLACK;
    Scatter scatter = {random, symmetric, {.en_passant = NO_SQUARE, .turn = turn}, 0};
    for (Colour colour = WHITE; colour <= last; colour++)
        scatter_king(&scatter, colour);
    for (Colour colour = WHITE; colour <= last; colour++)
        scatter_castling(&scatter, colour);
    if (scatter_chance(&scatter, 3))
        scatter_en_passant(&scatter);
    for (uint64_t men = random_below(random, symmetric ? 20 : 36); men; men--)
        scatter_man(&scatter);
    return scatter.position;
}

/* One that fen_parse accepts, with either side to move. */
static inline Position random_position(Random *random)
{
    return scatter_position(random, false);
}

/* One with castling rights of Chess960, and often with sliders on the home ranks. */
static inline Position random_chess960_position(Random *random)
{
    Scatter scatter = {
        random, false, {.en_passant = NO_SQUARE, .turn = random_below(random, 2)}, 0};
    Position *position = &scatter.position;
    for (Colour colour = WHITE; colour <= BLACK; colour++)
        scatter_put(&scatter, home_rank(colour), colour, KING);
    for (Colour colour = WHITE; colour <= BLACK; colour++) {
        Bitboard below_king = (position->pieces[KING] & position->colours[colour]) - 1;
        Bitboard rooks = position->pieces[ROOK];
        scatter_put(&scatter, home_rank(colour) & below_king, colour, ROOK);
        scatter_put(&scatter, home_rank(colour) & ~below_king, colour, ROOK);
        position->castling |= position->pieces[ROOK] & ~rooks;
    }
    for (Colour colour = WHITE; colour <= BLACK; colour++)
        if (scatter_chance(&scatter, 2))
            scatter_put(&scatter, home_rank(colour), opponent_of(colour), ROOK);
    if (scatter_chance(&scatter, 2))
        scatter_close(&scatter, RANK(1) | RANK(8));
    for (uint64_t men = random_below(random, 16); men; men--)
        scatter_man(&scatter);
    return *position;
}

/* One that mirror_check_start accepts too. */
static inline Position random_symmetric_position(Random *random)
{
    return scatter_position(random, true);
}

/* A symmetric one with discoverers and pins, and a king who is hemmed in. */
static inline Position random_screened_position(Random *random)
{
    Scatter scatter = {random, true, {.en_passant = NO_SQUARE, .turn = WHITE}, 0};
    scatter_put(&scatter, RANK(1) | RANK(2) | RANK(3), WHITE, KING);
    Bitboard flights = king_attacks(first_square(scatter.position.colours[WHITE]));
    for (uint64_t screens = 1 + random_below(random, 4); screens; screens--)
        scatter_screen(&scatter);
    for (uint64_t men = random_below(random, 8); men; men--)
        scatter_put(&scatter, flights, WHITE,
                    scatter_chance(&scatter, 2) ? PAWN : (Piece)random_below(random, KING));
    for (uint64_t men = random_below(random, 4); men; men--)
        scatter_man(&scatter);
    return scatter.position;
}

#endif
