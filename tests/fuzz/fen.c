/* An accepted FEN is written back to the same position, and each of its moves leads to another. */
#include "fuzz.h"

#include "games/chess/fen.h"
#include "games/chess/mirror_rules.h"

static void check_round_trip(const Position *position)
{
    char first[FEN_TEXT_SIZE], second[FEN_TEXT_SIZE];
    Position again;
    Error error;
    assert(fen_parse(fen_format(position, first), &again, &error));
    assert(!strcmp(first, fen_format(&again, second)));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = fuzz_text(bytes, size);
    Position position;
    Error error;
    if (fuzz_accepted(fen_parse(text, &position, &error), &error)) {
        check_round_trip(&position);
        Move moves[MAX_MOVES];
        for (size_t i = position_moves(&position, moves); i--;) {
            Position after = position_after(&position, moves[i]);
            check_round_trip(&after);
        }
        Play plays[MAX_MOVES];
        if (fuzz_accepted(mirror_check_start(&position, &error), &error))
            mirror_plays(&position, plays);
    }
    free(text);
    return 0;
}
