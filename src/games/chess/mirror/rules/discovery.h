/* Moves that no mask settles, which are played out one by one: above all those of a discoverer, a
 * white man who stands alone between Black's king and a white slider. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_RULES_DISCOVERY_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_RULES_DISCOVERY_H

#include "games/chess/mirror/rules/mate.h"

typedef struct {
    Bitboard targets;
    Square from;
    Piece piece; /* the man that lands there */
} ManPlays;

/* Plays out each move, counts the mates, and returns the targets of those that are mirrored. */
static Bitboard play_out(const Symmetric *position, ManPlays man, unsigned *mates)
{
    Bitboard mirrored = 0;
    while (man.targets) {
        Square to = pop_square(&man.targets);
        Outcome outcome = step_outcome(position, (Step){man.from, to, man.piece, 0});
        mirrored |= only_if(outcome == MIRRORED, bit(to));
        *mates += outcome == MATES;
    }
    return mirrored;
}

/* Keeps those of a discoverer's targets from which he might spoil all of Black's answers on the
 * line of the check. `board` is without him. Unless he is aimed at the king, he can spoil an answer
 * only by taking its man or standing in his way: he closes every line that his victim did. */
ALWAYS_INLINE Bitboard spoiling_targets(const Board *board, Square checker, Bitboard targets)
{
    Bitboard line = squares_between[board->black.king][checker] | bit(checker);
    while (line && targets) {
        Square to = pop_square(&line);
        for (Bitboard men = black_movers(board, to); men && targets;) {
            Square from = pop_square(&men);
            if (any_saves(board, bit(from), to, 0))
                targets &= bit(from) | squares_between[from][to];
        }
    }
    return targets;
}

/* As play_out, for a discoverer who is a knight, a bishop or a rook. He cannot move along the line,
 * or he would be checking already. So each of his moves checks, and it is mirrored only if its
 * reflection lands on the line. */
static Bitboard play_out_discoverer(const Symmetric *position, ManPlays man, unsigned *mates)
{
    Board board = board_without(position, man.from, 0);
    Square king = board.black.king;
    Square checker = first_square(piece_attackers(&board.white, king, board.occupied));
    const SquareLines *view = &square_lines[king];
    Bitboard aimed = man.piece == KNIGHT ? view->knight : view->bishop | view->rook;
    Bitboard in_doubt = aimed | mirror_set(squares_between[king][checker] | bit(checker));
    man.targets =
        (man.targets & in_doubt) | spoiling_targets(&board, checker, man.targets & ~in_doubt);
    return play_out(position, man, mates);
}

#endif
