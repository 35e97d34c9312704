#include "games/chess/mirror/rules/key.h"

#include <assert.h>

KeyTables key_tables;

__attribute__((constructor(101))) static void fill_tables(void)
{
    for (Square square = 0; square < 64; square++) {
        uint32_t far = square >= 32, pair = (uint32_t)(far ? mirror_square(square) : square);
        key_tables.without[square] = ~((MirrorKey){1, 1, 1, 1} << pair);
        for (Piece piece = PAWN; piece <= KING; piece++)
            key_tables.of_man[piece][square] = (key_code(piece) | (MirrorKey){0, 0, 0, far})
                                               << pair;
    }
}

MirrorKey key_from_position(const Position *position)
{
    MirrorKey key = {0};
    for (Piece piece = PAWN; piece <= KING; piece++)
        for (Bitboard men = position->pieces[piece] & position->colours[WHITE]; men;)
            key |= key_tables.of_man[piece][pop_square(&men)];
    key[DIAGONAL] |= position->castling & RANK(1);
    key[LEAPER] |= position->castling & RANK(1);
    if (position->en_passant != NO_SQUARE) {
        uint32_t stepped = (uint32_t)bit(mirror_square(position->en_passant - 8));
        key ^= (MirrorKey){0, 0, stepped, stepped};
    }
    assert(key_is_valid(key));
    return key;
}

bool key_is_valid(MirrorKey key)
{
    uint32_t kings = key[LEAPER] & key[STRAIGHT] & ~key[DIAGONAL];
    if (popcount(kings) != 1 || kings & RANK(4))
        return false;
    Symmetric men = key_decode(key);
    Square target = mirror_square(men.king);
    Bitboard checkers = (pawn_attacks_down(bit(target)) & men.pawns) |
                        (knight_attacks(target) & men.knights) |
                        (bishop_attacks(target, men.occupied) & men.diagonal) |
                        (rook_attacks(target, men.occupied) & men.straight);
    return !checkers && popcount(men.white) <= 16 && !(men.pawns & (RANK(1) | RANK(8))) &&
           !(men.castling & ~(men.king == E1 ? bit(A1) | bit(H1) : 0)) && !several(men.passed) &&
           !(men.passed & ~RANK(5)) && !((men.passed << 8 | men.passed << 16) & men.occupied);
}
