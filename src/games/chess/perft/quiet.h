/* Many moves leave the enemy exactly as many replies as a pass would. These quiet moves need not be
 * made: the replies to a pass are counted once, for all of them.
 *
 * Take a move that only empties one square and fills an empty one: no capture, promotion or
 * castling, and no pawn offered en passant. Call the enemy king's square, the squares free of its
 * own men that it could step to, and those that castling needs empty or safe, its zone. The number
 * of replies depends on nothing but these, each of which stays as it was if neither square is in
 * the set named:
 *
 *   - the targets of the enemy's sliders:  the squares that they attack;
 *   - the targets of its pawns:  the squares that they attack or could advance to;
 *   - the targets of its knights:  none, as a knight may land on our man as on an empty square;
 *   - what stands in the zone:  the zone;
 *   - our pawns', knights' and king's attacks on the zone, which include their checks:  for such a
 *     man's own move, the squares from which it would attack the zone;
 *   - our sliders' attacks on the zone, and their pins. Follow the rays from the zone to the first
 *     man, and those from the king on through one man of its own. A slider that moves changes
 *     nothing unless it joins or leaves a ray of its kind. One that stays has its line opened or
 *     closed only on a square of a ray that it sees, looking back along that ray as far as our
 *     next man: through the enemy's men, since one of those may be pinned.
 *
 * Rays stop at the king, but an attack that would pass through it is a check, on its own ray. */
#ifndef GAMECENSUS_GAMES_CHESS_PERFT_QUIET_H
#define GAMECENSUS_GAMES_CHESS_PERFT_QUIET_H

#include "games/chess/perft/lanes.h"

/* By kind of man: a move is quiet if it neither starts nor ends on these squares, and is not
 * castling or en passant. */
typedef struct {
    Lanes pawn, knight, bishop, rook, king; /* a queen has a bishop's and a rook's */
} Loud;

/* Returns the rays from the zone in one direction, and adds to the squares that are loud for any
 * man. */
INLINE Lanes zone_rays(const Men *men, Lanes zone, int by, Lanes *any)
{
    Lanes sliders = sliders_along(men, by);
    Lanes shield = slide(men->enemy & men->kings, men->empty, by) & men->enemy;
    Lanes rays = slide(zone | shield, men->empty, by);
    *any |= slide(men->enemy & sliders, men->empty, by);
    *any |= rays & slide(men->own & sliders, ~men->own, -by);
    return rays;
}

INLINE Lanes zone_lines(const Men *men, Lanes zone, int by, Lanes *any)
{
    Lanes rays = zone_rays(men, zone, by, any);
    return rays | zone_rays(men, zone, -by, any);
}

/* Nothing if the enemy's own men are in the way, since a quiet move leaves them there. */
INLINE Lanes castling_zone(const Men *men, bool kingside)
{
    Castling castling = castling_of(men, men->enemy, 56, kingside);
    return (castling.crossed | castling.needed) & ~if_none(castling.rook) &
           if_none(castling.needed & men->enemy);
}

INLINE Loud loud_of(const Men *men)
{
    Lanes king = men->enemy & men->kings;
    Lanes zone = (king_spread(king) & ~men->enemy) | king | castling_zone(men, true) |
                 castling_zone(men, false);
    Lanes pawns = men->enemy & men->pawns, beside_pawns = sideways(pawns);
    Lanes pawn_reach = (pawns | beside_pawns | (pawns >> 8 & men->empty & RANK(6))) >> 8;
    Lanes any = men->enemy | pawn_reach | zone;
    Lanes files = zone_lines(men, zone, NORTH, &any);
    Lanes ranks = zone_lines(men, zone, EAST, &any);
    Lanes diagonals = zone_lines(men, zone, NORTH_EAST, &any);
    Lanes antidiagonals = zone_lines(men, zone, NORTH_WEST, &any);
    return (Loud){
        .pawn = any | sideways(zone) >> 8 | RANK(8) | (beside_pawns & RANK(4)),
        .knight = any | knight_spread(zone),
        .bishop = any | diagonals | antidiagonals,
        .rook = any | files | ranks,
        .king = any | king_spread(zone),
    };
}

/* The same squares for every man. */
INLINE Loud loud_on(Lanes squares)
{
    return (Loud){squares, squares, squares, squares, squares};
}

#endif
