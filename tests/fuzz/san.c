/* An accepted list of moves has one spelling, which is read back to the same position. */
#include "fuzz.h"

#include "games/chess/fen.h"
#include "games/chess/move_list.h"

typedef char *Player(const char *text, Position *position, Error *error);

static void check(Player *play, const char *fen, const char *text)
{
    Position position, again;
    Error error;
    assert(fen_parse(fen, &position, &error));
    again = position;
    char *spelling = play(text, &position, &error);
    if (!fuzz_accepted(spelling != NULL, &error))
        return;
    char *second = play(spelling, &again, &error);
    char reached[FEN_TEXT_SIZE], reached_again[FEN_TEXT_SIZE];
    assert(second && !strcmp(spelling, second));
    assert(!strcmp(fen_format(&position, reached), fen_format(&again, reached_again)));
    free(spelling);
    free(second);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    /* The second has castling, promotions and ambiguous moves at once. */
    static const char *const starts[] = {FEN_START,
                                         "r3k2r/1P2p3/2n3n1/3p4/3P4/2N3N1/1p2P3/R3K2R w KQkq -"};
    char *text = fuzz_text(bytes, size);
    for (size_t i = 0; i < LENGTH_OF(starts); i++) {
        check(move_list_play, starts[i], text);
        check(move_list_play_mirror, starts[i], text);
    }
    free(text);
    return 0;
}
