/* Many moves leave the enemy exactly as many replies as a pass would. These quiet moves need not be
 * made: the replies to a pass are counted once, for all of them.
 *
 * Take a move that only empties one square and fills an empty one: no capture, promotion or
 * castling, and no pawn offered en passant. Call the enemy king's square, and the squares free of
 * its own men that it could step to or castle through, its zone. The number of replies depends on
 * nothing but these, each of which stays as it was if neither square is in the set named:
 *
 *   - the targets of the enemy's sliders:  the squares that they attack;
 *   - the targets of its pawns:  the squares that they attack or could advance to;
 *   - the targets of its knights:  none, as a knight may land on our man as on an empty square;
 *   - what stands in the zone, and our sliders' attacks on it:  the zone, and all that a queen
 *     would attack from there. No such line is opened or closed, and no slider joins or leaves one;
 *   - pins:  the same lines from the king, carried on through one man of its own;
 *   - our other attacks on the zone, and so checks:  for a pawn, knight or king that moves, the
 *     squares from which it would attack the zone.
 *
 * The lines from the zone stop at the king, but an attack that would pass through it is a check,
 * on a line that is included. */
#ifndef GAMECENSUS_GAMES_CHESS_PERFT_QUIET_H
#define GAMECENSUS_GAMES_CHESS_PERFT_QUIET_H

#include "games/chess/perft/lanes.h"

/* By kind of man: a move is quiet if it neither starts nor ends on these squares, and is not
 * castling or en passant. */
typedef struct {
    Lanes pawn, knight, slider, king;
} Loud;

INLINE Lanes loud_ray(const Men *men, Lanes zone, int by)
{
    Lanes shield = slide(men->enemy & men->kings, men->empty, by);
    return slide(zone | (men->enemy & (sliders_along(men, by) | shield)), men->empty, by);
}

INLINE Lanes loud_line(const Men *men, Lanes zone, int by)
{
    return loud_ray(men, zone, by) | loud_ray(men, zone, -by);
}

INLINE Loud loud_of(const Men *men)
{
    Lanes king = men->enemy & men->kings, rooks = men->enemy & men->castling_rooks;
    Lanes castling_path = step(rooks, -EAST) | step(rooks, EAST) | step(rooks, 2 * EAST);
    Lanes zone = ((king_spread(king) | castling_path) & ~men->enemy) | king;
    Lanes pawns = men->enemy & men->pawns, beside_pawns = sideways(pawns);
    Lanes pawn_reach = (pawns | beside_pawns | (pawns >> 8 & men->empty & RANK(6))) >> 8;
    Lanes any = men->enemy | pawn_reach | zone | loud_line(men, zone, NORTH) |
                loud_line(men, zone, EAST) | loud_line(men, zone, NORTH_EAST) |
                loud_line(men, zone, NORTH_WEST);
    return (Loud){
        .pawn = any | sideways(zone) >> 8 | RANK(8) | (beside_pawns & RANK(4)),
        .knight = any | knight_spread(zone),
        .slider = any,
        .king = any | king_spread(zone),
    };
}

/* Treats no move as quiet. */
INLINE Loud loud_everywhere(void)
{
    Lanes all = ~(Lanes){0};
    return (Loud){all, all, all, all};
}

#endif
