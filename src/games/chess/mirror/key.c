#include "games/chess/mirror/key.h"

MirrorKey key_without[65];
MirrorKey key_of_man[KING + 1][65];

__attribute__((constructor(101))) static void fill_tables(void)
{
    const MirrorKey codes[] = {
        [PAWN] = {0, 0, 1}, [KNIGHT] = {0, 1, 1}, [BISHOP] = {0, 1, 0},
        [ROOK] = {1, 0, 0}, [QUEEN] = {1, 1, 0},  [KING] = {1, 0, 1},
    };
    for (Square square = 0; square < 64; square++) {
        uint32_t far = square >= 32, pair = (uint32_t)(far ? mirror_square(square) : square);
        key_without[square] = ~((MirrorKey){1, 1, 1, 1} << pair);
        for (Piece piece = PAWN; piece <= KING; piece++)
            key_of_man[piece][square] = (codes[piece] | (MirrorKey){0, 0, 0, far}) << pair;
    }
}

MirrorKey key_from_position(const Position *position)
{
    MirrorKey key = {0};
    for (Piece piece = PAWN; piece <= KING; piece++)
        for (Bitboard men = position->pieces[piece] & position->colours[WHITE]; men;)
            key |= key_of_man[piece][pop_square(&men)];
    key[DIAGONAL] |= position->castling & RANK(1);
    key[LEAPER] |= position->castling & RANK(1);
    if (position->en_passant != NO_SQUARE) {
        uint32_t stepped = (uint32_t)bit(mirror_square(position->en_passant - 8));
        key ^= (MirrorKey){0, 0, stepped, stepped};
    }
    return key;
}
