/* Classes of symmetric positions, by which units own them.
 *
 * A position's home set says which of White's 16 starting squares hold the kind of man that starts
 * there. A class fixes some of those bits, and may be one of several hash buckets besides. The
 * home set changes slowly, so a unit can drop most lines long before the split depth.
 *
 * Stored plans depend on what these functions return, so none of them may ever change. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_CLASS_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_CLASS_H

#include "games/chess/position.h"

enum { A1, B1, C1, D1, E1, F1, G1, H1 };

typedef struct {
    uint16_t watched; /* the home squares that the class fixes */
    uint16_t home;    /* those of them that hold their man */
    uint32_t bucket, buckets;
    bool by_slow_men; /* what the bucket depends on: see class_bucket_holds */
} PositionClass;

#define EVERY_POSITION ((PositionClass){.buckets = 1})

enum { UNREACHABLE = 1000 };

/* For a square that the class does not yet watch. */
static inline PositionClass class_half(PositionClass class, Square square, bool at_home)
{
    class.watched |= bit(square);
    class.home |= at_home ? bit(square) : 0;
    return class;
}

static inline unsigned home_set(const Position *position)
{
    const Bitboard *men = position->pieces;
    return (unsigned)(position->colours[WHITE] &
                      ((men[ROOK] & (bit(A1) | bit(H1))) | (men[KNIGHT] & (bit(B1) | bit(G1))) |
                       (men[BISHOP] & (bit(C1) | bit(F1))) | (men[QUEEN] & bit(D1)) |
                       (men[KING] & bit(E1)) | (men[PAWN] & RANK(2))));
}

/* At least how many moves lead from a position into the class's home set; 0 only if it is there.
 *
 * Each wrong bit needs a move that puts it right, and no pawn returns to rank 2. A mirrored move
 * changes the bits of the square that it leaves, of the square that it enters, and of that square's
 * reflection, where Black captures. It cannot change the last with either of the others: that takes
 * a capture on rank 7 or 8, which is no home square, and which a man on his own home square reaches
 * only along the file, by a move that is never mirrored. Of the men with two home squares, only a
 * rook can go from one to the other. So a move puts two bits right only when a rook changes corners
 * or the king castles, and each of these can be the last to change its bits only once. */
static inline int class_distance(const PositionClass *class, unsigned home, unsigned castling)
{
    unsigned to_leave = home & class->watched & ~class->home;
    unsigned to_enter = ~home & class->home;
    const unsigned corners = 1 << A1 | 1 << H1, pawns = RANK(2);
    int changes_corner = ((to_leave & corners) != 0) & ((to_enter & corners) != 0);
    int castles = (int)(to_leave >> E1) & ((to_leave & castling) != 0);
    int moves = __builtin_popcount(to_leave | to_enter) - changes_corner - castles;
    return to_enter & pawns ? UNREACHABLE : moves;
}

/* The bucket depends on which squares of ranks 1 to 4 are occupied, by either side. With
 * `by_slow_men` only pawns, rooks and kings count, so that most moves stay within a bucket. */
static inline bool class_bucket_holds(const PositionClass *class, uint32_t occupied)
{
    uint64_t hash = occupied * (uint64_t)0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 32) * 0xbf58476d1ce4e5b9;
    return (hash >> 32) * class->buckets >> 32 == class->bucket;
}

static inline bool class_holds(const PositionClass *class, const Position *position)
{
    const Bitboard *men = position->pieces;
    Bitboard occupied = class->by_slow_men ? men[PAWN] | men[ROOK] | men[KING]
                                           : position->colours[WHITE] | position->colours[BLACK];
    return (home_set(position) & class->watched) == class->home &&
           class_bucket_holds(class, (uint32_t)occupied);
}

#endif
