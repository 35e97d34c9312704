#include "games/chess/mirror/rules/short_key.h"

MirrorKey short_key_men[QUEEN + 1][256];
Bitboard short_key_squares[256];
EntryBytes short_key_targets[65];

/* Runs after key.c has filled its own. */
__attribute__((constructor(102))) static void fill_tables(void)
{
    for (Piece piece = KNIGHT; piece <= QUEEN; piece++)
        for (Square square = 0; square < 64; square++)
            short_key_men[piece][2 * square + 1] = key_tables.of_man[piece][square];
    for (Square square = 0; square < 64; square++)
        short_key_targets[square] += (uint8_t)(2 * square + 1);
    for (int byte = 0; byte < 128; byte++)
        short_key_squares[byte] = bit(byte / 2);
    for (Square corner = A1; corner <= H1; corner += H1)
        short_key_men[ROOK][2 * corner] = (MirrorKey){1, 1, 1, 0} << corner;
}
