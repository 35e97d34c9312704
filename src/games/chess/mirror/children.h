/* The keys that a position's mirrored plays lead to.
 *
 * A move and its reflection empty one pair of squares and fill another, whatever they capture. The
 * writers here go several children at a time, since a loop that stops after a varying few is
 * mispredicted at more cost than the spare stores. So each may overrun its output by SPARE_KEYS. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_CHILDREN_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_CHILDREN_H

#include "games/chess/mirror/plays.h"

enum { SPARE_KEYS = 8, MOST_CHILDREN = MAX_MOVES + SPARE_KEYS };

/* Takes the first square out of a set; 64 if there is none. */
ALWAYS_INLINE size_t pop_square_or_64(Bitboard *set)
{
#ifdef __BMI__
    size_t square = __builtin_ia32_tzcnt_u64(*set);
#else
    size_t square = *set ? (size_t)first_square(*set) : 64;
#endif
    *set &= *set - 1;
    return square;
}

/* The key without the pawn that may be taken en passant, a right that every move ends. */
ALWAYS_INLINE MirrorKey key_settled(MirrorKey key, const Symmetric *position)
{
    uint32_t stepped = (uint32_t)mirror_set(position->passed);
    return key ^ (MirrorKey) { 0, 0, stepped, stepped };
}

ALWAYS_INLINE MirrorKey *write_man(MirrorKey key, ManPlays man, int stride, MirrorKey *out)
{
    MirrorKey left = key & key_without[man.from], *end = out + popcount(man.targets);
    do {
#pragma GCC unroll 8
        for (int i = 0; i < stride; i++) {
            size_t to = pop_square_or_64(&man.targets);
            out[i] = (left & key_without[to]) | key_of_man[man.piece][to];
        }
        out += stride;
    } while (man.targets);
    return end;
}

ALWAYS_INLINE MirrorKey pawn_child(MirrorKey key, PawnMove move, size_t to)
{
    return (key & key_without[to - pawn_advance[move]] & key_without[to]) | key_of_man[PAWN][to];
}

ALWAYS_INLINE MirrorKey *write_pawns(MirrorKey key, PawnMove move, Bitboard targets, int stride,
                                     MirrorKey *out)
{
    MirrorKey *end = out + popcount(targets);
    do {
#pragma GCC unroll 8
        for (int i = 0; i < stride; i++)
            out[i] = pawn_child(key, move, pop_square_or_64(&targets));
        out += stride;
    } while (targets);
    return end;
}

/* The double steps after which it matters that Black's pawn can be taken en passant. That capture
 * is never mirrored, so it must check: from its square, or by taking a pawn off a slider's line. */
ALWAYS_INLINE Bitboard passing_steps(const Symmetric *position, const Plays *plays)
{
    Bitboard takers = position->pawns & RANK(5), lines = 0;
    if (__builtin_expect(!(plays->pawns[DOUBLE_PUSH] & pawn_attacks_up(takers) >> 16), 1))
        return 0;
    Square king = mirror_square(position->king);
    for (Bitboard sliders = aimed_at(king, position->diagonal, position->straight); sliders;)
        lines |= squares_between[king][pop_square(&sliders)];
    Bitboard checks = pawn_attackers(WHITE, king) | lines << 8;
    Bitboard squares = (pawn_attacks_up(takers) & checks) | pawn_attacks_up(takers & lines);
    return plays->pawns[DOUBLE_PUSH] & squares >> 16;
}

/* The children that have the same king, no new piece and no capture en passant. `key` is settled.
 * Returns the end of what it wrote. */
ALWAYS_INLINE MirrorKey *write_plain_children(MirrorKey key, const Symmetric *position,
                                              const Plays *plays, MirrorKey *out)
{
    Bitboard double_steps = plays->pawns[DOUBLE_PUSH] & ~passing_steps(position, plays);
    out = write_pawns(key, PUSH, plays->pawns[PUSH], 8, out);
    out = write_pawns(key, DOUBLE_PUSH, double_steps, 6, out);
    out = write_pawns(key, TAKE_LEFT, plays->pawns[TAKE_LEFT], 2, out);
    out = write_pawns(key, TAKE_RIGHT, plays->pawns[TAKE_RIGHT], 2, out);
    for (int i = 0; i < plays->piece_count; i++)
        out = write_man(key, plays->pieces[i], 6, out);
    return out;
}

ALWAYS_INLINE MirrorKey king_child(MirrorKey key, const Symmetric *position, Square to)
{
    uint32_t castling = (uint32_t)position->castling;
    key = (key & key_without[position->king] & key_without[to] &
           ~(MirrorKey){0, castling, castling, 0}) |
          key_of_man[KING][to];
    if (position->king == E1 && to == G1)
        key ^= key_of_man[ROOK][H1] | key_of_man[ROOK][F1];
    if (position->king == E1 && to == C1)
        key ^= key_of_man[ROOK][A1] | key_of_man[ROOK][D1];
    return key;
}

/* Promotions, and the double steps that leave a capture en passant. */
ALWAYS_INLINE MirrorKey *write_rare_children(MirrorKey key, const Symmetric *position,
                                             const Plays *plays, MirrorKey *out)
{
    for (Bitboard steps = passing_steps(position, plays); steps;) {
        Square to = pop_square(&steps);
        *out++ = (key & key_without[to - 16]) | (MirrorKey){0, 0, 0, (uint32_t)bit(to)};
    }
    for (int i = 0; i < plays->promotion_count; i++)
        out = write_man(key, plays->promotions[i], 1, out);
    return out;
}

/* Writes all the children, and returns their number. */
ALWAYS_INLINE size_t write_children(MirrorKey key, const Symmetric *position, const Plays *plays,
                                    MirrorKey children[MOST_CHILDREN])
{
    key = key_settled(key, position);
    MirrorKey *out = write_plain_children(key, position, plays, children);
    for (Bitboard targets = plays->king; targets;)
        *out++ = king_child(key, position, pop_square(&targets));
    return (size_t)(write_rare_children(key, position, plays, out) - children);
}

/* Writes the children of the plays that leave or enter one of the squares, or have Black capture on
 * it, with some others. Returns their number. */
ALWAYS_INLINE size_t write_children_touching(MirrorKey key, const Symmetric *position, Plays *plays,
                                             Bitboard squares, MirrorKey children[MOST_CHILDREN])
{
    Bitboard targets = squares | mirror_set(squares);
    for (PawnMove move = 0; move < PAWN_MOVE_COUNT; move++)
        plays->pawns[move] &= targets | squares << pawn_advance[move];
    int kept = 0;
    for (int i = 0; i < plays->piece_count; i++) {
        ManPlays man = plays->pieces[i];
        man.targets &= targets | only_if(squares >> man.from & 1, ~0ULL);
        plays->pieces[kept] = man;
        kept += man.targets != 0;
    }
    plays->piece_count = kept;
    /* Castling moves a rook as well. */
    plays->king &= targets | bit(C1) | bit(G1) | only_if(squares >> position->king & 1, ~0ULL);
    return write_children(key, position, plays, children);
}

#endif
