/* One move from a symmetric position, played out on the whole board: whether it is legal, whether
 * its reflection is, and whether it mates. Each is decided by looking at a king afterwards. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_RULES_MATE_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_RULES_MATE_H

#include "games/chess/mirror/rules/key.h"

/* A move of White's other than castling. */
typedef struct {
    Square from, to;
    Piece piece;     /* the man that lands on `to` */
    Bitboard passed; /* the pawn taken en passant */
} Step;

typedef struct {
    Bitboard pawns, knights, diagonal, straight;
    Square king;
} Army;

typedef struct {
    Army white, black;
    Bitboard occupied;
} Board;

ALWAYS_INLINE bool moves_diagonally(Piece piece)
{
    return (1 << BISHOP | 1 << QUEEN) >> piece & 1;
}

ALWAYS_INLINE bool moves_straight(Piece piece)
{
    return (1 << ROOK | 1 << QUEEN) >> piece & 1;
}

/* The squares on a man's file in the other half of the board. A move to one is never mirrored: it
 * blocks or takes its own reflection. */
ALWAYS_INLINE Bitboard across_middle(Square from)
{
    return square_lines[from].file & (from < 32 ? ~NEAR_HALF : NEAR_HALF);
}

/* The sliders that would attack a square on an empty board. */
ALWAYS_INLINE Bitboard aimed_at(Square square, Bitboard diagonal, Bitboard straight)
{
    return (square_lines[square].bishop & diagonal) | (square_lines[square].rook & straight);
}

/* The squares from which a pawn of this colour attacks a square. */
ALWAYS_INLINE Bitboard pawn_attackers(Colour colour, Square square)
{
    return colour == WHITE ? pawn_attacks_down(bit(square)) : pawn_attacks_up(bit(square));
}

ALWAYS_INLINE Bitboard piece_attackers(const Army *army, Square square, Bitboard occupied)
{
    return (knight_attacks(square) & army->knights) |
           (bishop_attacks(square, occupied) & army->diagonal) |
           (rook_attacks(square, occupied) & army->straight);
}

ALWAYS_INLINE Bitboard attackers(const Army *army, Colour colour, Square square, Bitboard occupied)
{
    return piece_attackers(army, square, occupied) | (king_attacks(square) & bit(army->king)) |
           (pawn_attackers(colour, square) & army->pawns);
}

/* The board without one of White's men, and without some of Black's. */
ALWAYS_INLINE Board board_without(const Symmetric *position, Square from, Bitboard taken)
{
    Bitboard kept = ~bit(from);
    Army white = {position->pawns & kept, position->knights & kept, position->diagonal & kept,
                  position->straight & kept, position->king};
    Army black = {mirror_set(position->pawns) & ~taken, mirror_set(position->knights) & ~taken,
                  mirror_set(position->diagonal) & ~taken, mirror_set(position->straight) & ~taken,
                  mirror_square(position->king)};
    return (Board){white, black, position->occupied & kept & ~taken};
}

ALWAYS_INLINE Board board_after_white(const Symmetric *position, Step step)
{
    Bitboard to = bit(step.to);
    Board board = board_without(position, step.from, to | step.passed);
    board.white.pawns |= only_if(step.piece == PAWN, to);
    board.white.knights |= only_if(step.piece == KNIGHT, to);
    board.white.diagonal |= only_if(moves_diagonally(step.piece), to);
    board.white.straight |= only_if(moves_straight(step.piece), to);
    board.white.king = step.piece == KING ? step.to : position->king;
    board.occupied |= to;
    return board;
}

/* Black's men, other than the king, who could move to a square that is empty or White's. */
ALWAYS_INLINE Bitboard black_movers(const Board *board, Square to)
{
    Bitboard behind = bit(to) << 8;
    Bitboard pawns = board->occupied & bit(to)
                         ? pawn_attackers(BLACK, to)
                         : behind | (behind & RANK(6) & ~board->occupied) << 8;
    return piece_attackers(&board->black, to, board->occupied) | (pawns & board->black.pawns);
}

/* Whether moving any of these men to a square leaves Black out of check. */
static inline bool any_saves(const Board *board, Bitboard men, Square to, Bitboard passed)
{
    while (men) {
        Bitboard occupied = (board->occupied & ~(bit(pop_square(&men)) | passed)) | bit(to);
        if (!(attackers(&board->white, WHITE, board->black.king, occupied) & ~(bit(to) | passed)))
            return true;
    }
    return false;
}

static inline bool king_escapes(const Board *board)
{
    const Army *black = &board->black;
    Bitboard own = black->pawns | black->knights | black->diagonal | black->straight;
    Bitboard occupied = board->occupied & ~bit(black->king);
    for (Bitboard flights = king_attacks(black->king) & ~own; flights;)
        if (!attackers(&board->white, WHITE, pop_square(&flights), occupied))
            return true;
    return false;
}

/* Whether a step mates, given that it checks. Only the king can answer a double check, and trying
 * the other men against one of the checkers finds that out too. */
static bool check_mates(const Symmetric *position, Step step)
{
    Board board = board_after_white(position, step);
    if (king_escapes(&board))
        return false;
    const Army *black = &board.black;
    Square checker = first_square(attackers(&board.white, WHITE, black->king, board.occupied));
    for (Bitboard line = squares_between[black->king][checker] | bit(checker); line;) {
        Square to = pop_square(&line);
        if (any_saves(&board, black_movers(&board, to), to, 0))
            return false;
    }
    if (step.piece != PAWN || step.to != step.from + 16)
        return true;
    Bitboard takers = pawn_attackers(BLACK, step.to - 8) & black->pawns;
    return !any_saves(&board, takers, step.to - 8, bit(step.to));
}

ALWAYS_INLINE Piece piece_on(const Symmetric *position, Square square)
{
    bool diagonal = position->diagonal >> square & 1, straight = position->straight >> square & 1;
    return KNIGHT + diagonal * (BISHOP - KNIGHT) + straight * (ROOK - KNIGHT);
}

/* The number of mates by a direct check of a piece that moves to a square. */
ALWAYS_INLINE unsigned mates_on(const Symmetric *position, Square to)
{
    const SquareLines *view = &square_lines[mirror_square(position->king)];
    Bitboard checkers = only_if(view->knight >> to & 1, position->knights) |
                        only_if(view->bishop >> to & 1, position->diagonal) |
                        only_if(view->rook >> to & 1, position->straight);
    Army white = {0, position->knights, position->diagonal, position->straight, position->king};
    unsigned mates = 0;
    for (Bitboard men = checkers & piece_attackers(&white, to, position->occupied); men;) {
        Square from = pop_square(&men);
        Step step = {from, to, piece_on(position, from), 0};
        Board board = board_after_white(position, step);
        mates += !attackers(&board.black, BLACK, position->king, board.occupied) &&
                 !(squares_between[board.black.king][to] & board.occupied) &&
                 check_mates(position, step);
    }
    return mates;
}

typedef enum { NO_PLAY, MIRRORED, MATES } Outcome;

/* Whether a legal step's reflection is legal too. `board` is the one after the step. */
ALWAYS_INLINE bool reflection_is_legal(const Board *board, Step step)
{
    if (step.passed || across_middle(step.from) & bit(step.to))
        return false;
    Bitboard taken = bit(mirror_square(step.to));
    Bitboard occupied = (board->occupied & ~bit(mirror_square(step.from))) | taken;
    return !(attackers(&board->white, WHITE, mirror_square(board->white.king), occupied) & ~taken);
}

ALWAYS_INLINE bool step_is_mirrored(const Symmetric *position, Step step)
{
    Board board = board_after_white(position, step);
    return reflection_is_legal(&board, step) &&
           !attackers(&board.black, BLACK, board.white.king, board.occupied);
}

static Outcome step_outcome(const Symmetric *position, Step step)
{
    Board board = board_after_white(position, step);
    if (attackers(&board.black, BLACK, board.white.king, board.occupied))
        return NO_PLAY;
    if (reflection_is_legal(&board, step))
        return MIRRORED;
    bool checks = attackers(&board.white, WHITE, board.black.king, board.occupied);
    return checks && check_mates(position, step) ? MATES : NO_PLAY;
}

#endif
