#include "games/chess/bitboard.h"

_Alignas(64) SquareLines square_lines[64];
uint8_t rank_reach[64][8];
Bitboard squares_between[64][64];
Bitboard line_through[64][64];

/* The squares reached by repeating a step, up to and including the first of `blockers`. */
static Bitboard ray(Square from, int file_step, int rank_step, Bitboard blockers)
{
    Bitboard reached = 0;
    int file = file_of(from) + file_step, rank = rank_of(from) + rank_step;
    for (; file >= 0 && file < 8 && rank >= 0 && rank < 8 && !(reached & blockers);
         file += file_step, rank += rank_step)
        reached |= bit(8 * rank + file);
    return reached;
}

static Bitboard line(Square from, int file_step, int rank_step, Bitboard blockers)
{
    return ray(from, file_step, rank_step, blockers) | ray(from, -file_step, -rank_step, blockers);
}

static void fill_direction(Square from, int file_step, int rank_step)
{
    square_lines[from].king |= ray(from, file_step, rank_step, ~(Bitboard)0);
    for (Bitboard targets = ray(from, file_step, rank_step, 0); targets;) {
        Square to = pop_square(&targets);
        squares_between[from][to] = ray(from, file_step, rank_step, bit(to)) & ~bit(to);
        line_through[from][to] = line(from, file_step, rank_step, 0) | bit(from);
    }
}

__attribute__((constructor(101))) static void fill_tables(void)
{
    const Bitboard all = ~(Bitboard)0;
    for (Square square = 0; square < 64; square++) {
        SquareLines *lines = &square_lines[square];
        lines->file = line(square, 0, 1, 0);
        lines->diagonal = line(square, 1, 1, 0);
        lines->antidiagonal = line(square, -1, 1, 0);
        lines->rook = lines->file | line(square, 1, 0, 0);
        lines->bishop = lines->diagonal | lines->antidiagonal;
        lines->knight = line(square, 1, 2, all) | line(square, 2, 1, all) |
                        line(square, -1, 2, all) | line(square, -2, 1, all);
        for (int file_step = -1; file_step <= 1; file_step++)
            for (int rank_step = -1; rank_step <= 1; rank_step++)
                if (file_step || rank_step)
                    fill_direction(square, file_step, rank_step);
    }
    for (Bitboard inner = 0; inner < 64; inner++)
        for (int file = 0; file < 8; file++)
            rank_reach[inner][file] = (uint8_t)line(file, 1, 0, inner << 1);
}
