#include "games/chess/mirror/rules/key.h"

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
    return key;
}
