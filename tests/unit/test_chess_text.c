/* Reading and writing positions, moves and lists of moves. */
#include "testing.h"

#include "base/alloc.h"
#include "games/chess/fen.h"
#include "games/chess/mirror_rules.h"
#include "games/chess/move_list.h"
#include "games/chess/notation.h"
#include "random_position.h"

#define EN_PASSANT "4k3/8/8/3pP3/8/8/8/4K3 w - d6"

static Error error;

static void expect_refusal(bool accepted, const char *input, const char *cause)
{
    if (accepted || error.status != STATUS_USAGE || !strstr(error.message, cause))
        fail_msg("%s: %s, not '%s'", input, accepted ? "accepted" : error.message, cause);
}

static Position parsed(const char *fen)
{
    Position position;
    if (!fen_parse(fen, &position, &error))
        fail_msg("%s: %s", fen, error.message);
    return position;
}

static void untidy_fens_read_as_clean_ones(void **state)
{
    (void)state;
    static const char *const fens[] = {
        "startpos",
        " StartPos\r\n",
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -",
        "  rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR \t W  kqQK  -  7 ",
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR\u00a0w KQkq \u2013 0 0",
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -;D1 20 ;D2 400",
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1 ;D1 20",
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - bm e4; id \"a/b\";",
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - c0 \"start\";",
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - bm e4",
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR_w_KQkq_-_0_1",
        "rnbqkbnr%2Fpppppppp%2F8%2F8%2F8%2F8%2fPPPPPPPP%2FRNBQKBNR+w+KQkq%20-%200%201",
        "\ufeffrnbqkbnr/pppppppp/8/8/8/8/\u200bPPPPPPPP/RNBQKBNR\u202fw KQkq \u2014",
        "\u201crnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1\u201d",
        "[FEN \"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1\"]",
        "position fen rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
        "Fen: rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
        "position startpos",
    };
    for (size_t i = 0; i < LENGTH_OF(fens); i++) {
        char text[FEN_TEXT_SIZE];
        Position position = parsed(fens[i]);
        assert_string_equal(fen_format(&position, text), FEN_START);
    }
}

static void each_fault_of_a_fen_has_its_message(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {" ", "empty"},
        {"4k3/8/8/8/8/8/4K3 w - -", "needs 8 ranks"},
        {"4k3/8/8/7/8/8/8/4K3 w - -", "rank 5 ('7') is short"},
        {"4k3/8/8/8/8/8/8/4K3R w - -", "rank 1 ('4K3R') is long"},
        {"4k3/8/8/8/8/8/8/4K2X w - -", "may hold only"},
        {"8/8/8/8/8/8/8/4K3 w - -", "Black has no king"},
        {"4k3/8/8/8/8/8/8/K3K3 w - -", "White has 2 kings"},
        {"4k3/8/8/8/8/8/8/P3K3 w - -", "pawn on a1"},
        {"4k2p/8/8/8/8/8/8/4K3 w - -", "pawn on h8"},
        {"4k3/8/8/8/8/PPPPPPPP/PPPPPPPP/4K3 w - -", "White has 17 men"},
        {"4k3/8/8/8/8/8/8/4K3", "side to move is missing"},
        {"4k3/8/8/8/8/8/8/4K3 x - -", "must be 'w' or 'b'"},
        {"4k3/8/8/8/8/8/4R3/4K3 w - -", "side not to move (Black) is in check"},
        {"8/8/8/8/8/8/4k3/4K3 b - -", "side not to move (White) is in check"},
        {"4k3/8/8/8/8/8/8/4K3 w", "castling rights are missing"},
        {"4k3/8/8/8/8/8/8/4KR2 w K -", "right 'K' needs White's rook on h1"},
        {"r2k4/8/8/8/8/8/8/4K3 w q -", "right 'q' needs Black's king on e8"},
        {"4k3/8/8/8/8/8/8/4K2R w KK -", "given twice"},
        {"4k3/8/8/8/8/8/8/4K2R w X -", "files of the rooks"},
        {"4k3/8/8/8/8/8/8/4K2R w G -", "rook on g1"},
        {"4k3/8/8/8/8/8/4K3/7R w H -", "king on rank 1"},
        {"4k3/8/8/8/8/8/8/4K1RR w HG -", "second on that side"},
        {"4k3/8/8/8/8/8/8/4K2R w KH -", "twice"},
        {"4k3/8/8/8/8/8/8/5KR1 w K -", "the key 'chess960'"},
        {"4k3/8/8/8/8/8/8/4K3 w -", "en-passant square is missing"},
        {"4k3/8/8/8/8/8/8/4K3 w - 0 1", "must be '-' or a square"},
        {"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq e3", "e3 must be on rank 6"},
        {"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq e3", "e3 needs White's pawn on e4"},
        {"4k3/8/8/8/4P3/8/4N3/4K3 b - e3", "e3 must be empty, and so must e2"},
        {"startpos moves e2e4", "the 'moves' key"},
        {"position startpos moves e2e4", "the 'moves' key"},
        {"https://example.org/editor/4k3/8/8/8/8/8/8/4K3_w_-_-", "is a web address"},
        {"startpos e4 e5", "'e4' after the position"},
        {"4k3/8/8/8/8/8/8/4K3 w - - 0 1 2", "'2' after the position"},
    };
    Position position;
    for (size_t i = 0; i < LENGTH_OF(faults); i++)
        expect_refusal(fen_parse(faults[i][0], &position, &error), faults[i][0], faults[i][1]);
}

static void mirror_needs_symmetry(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"4k3/8/8/8/8/8/8/4K3 b - -", "Black is to move"},
        {"4k3/7p/8/8/8/8/1P6/4K3 w - -", "White's pawn on b2 has no match on b7"},
        {"n3k3/8/8/8/8/8/8/B3K3 w - -", "White's bishop on a1 has no match on a8"},
        {"4k2r/8/8/8/8/8/8/4K2R w k -", "rook on h8 may castle"},
    };
    for (size_t i = 0; i < LENGTH_OF(faults); i++) {
        Position position = parsed(faults[i][0]);
        expect_refusal(mirror_check_start(&position, &error), faults[i][0], faults[i][1]);
    }
}

static void expect_reads_back(const Position *position, const char *text, Move wanted)
{
    Move move;
    if (!notation_parse(position, (Token){text, (int)strlen(text)}, &move, &error))
        fail_msg("%s", error.message);
    assert_true(move_equal(move, wanted));
}

static void random_positions_and_their_moves_read_back(void **state)
{
    (void)state;
    Random random = {1};
    for (long i = 0; i < 500 * testing_effort(); i++) {
        Position position = i % 2 ? random_position(&random) : random_symmetric_position(&random);
        assert_true(i % 2 || mirror_check_start(&position, &error));
        char fen[FEN_TEXT_SIZE], text[MOVE_TEXT_SIZE];
        Position read = parsed(fen_format(&position, fen));
        assert_memory_equal(&read, &position, sizeof position);
        Move moves[MAX_MOVES];
        for (size_t count = position_moves(&position, moves); count--;) {
            expect_reads_back(&position, notation_uci(moves[count], text), moves[count]);
            expect_reads_back(&position, notation_san(&position, moves[count], text), moves[count]);
        }
    }
}

static void san_says_no_more_than_it_must(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"4k3/8/8/8/8/8/8/RN2KN2 w Q -", "b1d2", "Nbd2"},
        {"4k3/8/8/R7/8/8/8/R3K3 w - -", "a1a3", "R1a3"},
        {"8/8/8/7k/8/Q7/1p6/Q1Q1K3 w - -", "a1b2", "Qa1xb2"},
        {"4k3/8/8/8/8/8/8/r1N1K1N1 w - -", "g1e2", "Ne2"}, /* the other is pinned */
        {"3k4/8/8/8/8/8/8/R3K3 w Q -", "e1c1", "O-O-O+"},
        {"k1r5/3P4/1K6/8/8/8/8/8 w - -", "d7c8q", "dxc8=Q#"},
        {"4k3/8/8/3pP3/8/8/8/4K3 w - d6", "e5d6", "exd6"},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        Position position = parsed(cases[i][0]);
        Move move;
        char text[MOVE_TEXT_SIZE];
        Token word = {cases[i][1], (int)strlen(cases[i][1])};
        assert_true(notation_parse(&position, word, &move, &error));
        assert_string_equal(notation_san(&position, move, text), cases[i][2]);
    }
}

typedef struct {
    bool mirror;
    const char *fen, *moves, *outcome;
} ListCase;

static char *play_list(const ListCase *list)
{
    Position position = parsed(list->fen);
    return (list->mirror ? move_list_play_mirror : move_list_play)(list->moves, &position, &error);
}

static void lists_have_one_spelling(void **state)
{
    (void)state;
    static const ListCase lists[] = {
        {false, FEN_START, " ", ""},
        {false, FEN_START, "1.e4 1...e5 2. Nf3!? {the usual} $1 *", "e2e4 e7e5 g1f3"},
        {false, FEN_START, "E2E4,e7-e5, Ng1-f3\nnc6 B1C3", "e2e4 e7e5 g1f3 b8c6 b1c3"},
        {false, FEN_START, "1 e4 a6 2 e5 d5 3 exd6 e.p. 1-0", "e2e4 a7a6 e4e5 d7d5 e5d6"},
        {false, "r3k3/8/8/8/8/8/8/4K2R w Kq -", "0-0 o-o-o", "e1g1 e8c8"},
        {false, "4k3/8/8/8/8/2p5/1P1B4/4K3 w - -", "bxc3", "b2c3"},
        {false, "4k3/8/8/8/8/2p5/1P1B4/4K3 w - -", "Bxc3", "d2c3"},
        {false, "7k/1P6/8/8/8/8/1p6/7K w - -", "b8=B b1n", "b7b8b b2b1n"},
        {false, FEN_START, "1. e4$1$14 e5$2{ ; } 2.Nf3", "e2e4 e7e5 g1f3"},
        {false, FEN_START, "1. e4;d4 { is slower\r1... e5 ; not c5\n2. Nf3 ; or f4",
         "e2e4 e7e5 g1f3"},
        {false, FEN_START, "1. e4 1… e5∓ 2.♘f3 ⩲ 2…♞c6‼ ½–½ {agreed}", "e2e4 e7e5 g1f3 b8c6"},
        {false, FEN_START, "e4+/- e5 = d4 =/∞ e5×d4 -+ Q:d4(=) a6+−.",
         "e2e4 e7e5 d2d4 e5d4 d1d4 a7a6"},
        {false, FEN_START, "1. e4 1. e5 2.\u202fNf3\u200b 0.5-0.5", "e2e4 e7e5 g1f3"},
        {false, FEN_START, "['e4', \"e5\"]", "e2e4 e7e5"},
        {false, FEN_START, "[\"e4\", \"e5\"]", "e2e4 e7e5"},
        {false, FEN_START, "[Event \"a \\\"]; b\"]\n[Result \"1-0\"]\n\n1. e4 {[%clk 0:01]} 1-0",
         "e2e4"},
        {false, EN_PASSANT, "[FEN \"" EN_PASSANT " 0 9\"] 9. exd6e.p.", "e5d6"},
        {false, EN_PASSANT, "exd6ep+ Kd7", "e5d6 e8d7"},
        {false, EN_PASSANT, "exd6+E.P Kd7", "e5d6 e8d7"},
        {false, EN_PASSANT, "exd6 (e.p.) Kd7", "e5d6 e8d7"},
        {false, "r3k3/8/8/8/8/8/8/4K2R w Kq -", "e1h1 Ke8xa8", "e1g1 e8c8"},
        {false, "r3k3/8/8/8/8/8/8/4K2R w Kq -", "O–O 0‑0‑0", "e1g1 e8c8"},
        {false, "4k2r/8/8/8/8/8/8/R3K3 w Qk -", "e1a1 e8h8", "e1c1 e8g8"},
        {false, "3k4/8/8/8/8/8/8/K3R3 w - -", "e1h1", "e1h1"},
        {false, "7k/1P6/8/8/8/8/1p6/7K w - -", "b8(B) b1/N", "b7b8b b2b1n"},
        {true, "4k2r/8/8/8/8/8/8/4K2R w Kk -", "1. Rh2$1 ; waits\n1… Rh7", "h1h2"},
        {true, FEN_START, "e4 Nf3", "e2e4 g1f3"},
        {true, FEN_START, "1. e4 e5 2. Nf3 Nf6", "e2e4 g1f3"},
        {true, FEN_START, "1. e4 e5 2. Nf3", "e2e4 g1f3"},
        {true, FEN_START, "e2e4 g1f3", "e2e4 g1f3"},
        {true, FEN_START, "e2e4 e7e5", "e2e4"},
        {true, FEN_START, "Nf3 Ne5 Nc6", "g1f3 f3e5 e5c6"},
    };
    for (size_t i = 0; i < LENGTH_OF(lists); i++) {
        char *spelling = play_list(&lists[i]);
        assert_string_equal(spelling ? spelling : error.message, lists[i].outcome);
        free(spelling);
    }
}

static void a_bad_move_is_named_with_its_reason(void **state)
{
    (void)state;
    static const ListCase lists[] = {
        {false, FEN_START, "e4 Nf3", "half-move 2: 'Nf3' is not a legal move for Black"},
        {false, FEN_START, "e4 d5 d5", "'d5' is not a legal move for White"},
        {false, FEN_START, "e9", "'e9' is not a move"},
        {false, FEN_START, "e4 {never closed", "'{' is not a move"},
        {false, FEN_START, "e4 (d4) e5", "'(d4)' is not a move"},
        {false, FEN_START, "1. e4 e5 1-0 1. d4 d5",
         "moves follow a result: 'd4' comes after '1-0'"},
        {false, FEN_START, "e4 ½-½ e5", "moves follow a result"},
        {true, FEN_START, "1. e4 e5 2. * Nf3", "moves follow a result"},
        {false, FEN_START, "1. e4 e5 1. d4 d5", "begin again at 1"},
        {false, FEN_START, "1. e4 e5 [Event \"2\"] d4", "the tag 'Event' follows moves"},
        {false, FEN_START, "[Event \"open", "never closed"},
        {false, FEN_START, "[FEN \"" EN_PASSANT "\"] Ke2", "give that position with the 'fen' key"},
        {false, FEN_START, "e4; e5; 2. Nf3", "would hide ' e5; 2. Nf3'"},
        {false, FEN_START, "1. e4 -- 2. d5", "'--' is not a move"},
        {false, "4k3/8/8/8/8/8/8/4K2R w - -", "e1h1", "not a legal move"},
        {false, "4kr2/8/8/8/8/8/8/4K2R w K -", "e1h1", "not a legal move"},
        {false, "4k3/8/8/8/8/8/8/4K2R w K -", "Kh1", "not a legal move"},
        {false, FEN_START, "d4 a6 Nf3 a5 Nd2", "'Nd2' fits 2 moves"},
        {false, "7k/1P6/8/8/8/8/8/7K w - -", "b8", "'b8' promotes a pawn"},
        {true, FEN_START, "1. e4 c5", "move 1: Black must answer with the reflection, e5"},
        {true, FEN_START, "e4 e5 Nf3 Nf6 Ke3", "move 3: 'Ke3' is not a legal move for White"},
        {true, FEN_START, "e4 Nf3 Ke3", "move 3: 'Ke3' is not a legal move for White"},
        {true, FEN_START, "e4 Bc4 Bxf7+", "'Bxf7+' cannot be mirrored: it gives a check"},
        {true, FEN_START, "d4 Qd3 Qf5 Qxc8#", "move 4: 'Qxc8#' cannot be mirrored: it mates"},
        {true, "r3k3/8/8/8/8/8/8/R3K3 w - -", "Rxa8", "takes the man that would answer"},
        {true, "r3k3/8/8/8/8/8/8/R3K3 w - -", "Ra5", "stands in the way"},
        {true, "r3k3/8/8/8/8/8/8/R3K3 w Qq -", "O-O-O", "Black's king would cross"},
        {true, "8/8/4k3/8/8/4K3/8/8 w - -", "Ke4", "would put Black's king in check"},
        {true, "4k3/8/8/2Pp4/2pP4/8/8/4K3 w - d6", "cxd6", "en passant"},
    };
    for (size_t i = 0; i < LENGTH_OF(lists); i++)
        expect_refusal(play_list(&lists[i]), lists[i].moves, lists[i].outcome);
}

static void each_broken_invariant_is_noticed(void **state)
{
    (void)state;
    const Position sound = parsed("r3k3/8/8/3pP3/8/8/8/4K2R w Kq d6");
    assert_true(position_is_valid(&sound));
    Position broken[12];
    for (size_t i = 0; i < LENGTH_OF(broken); i++)
        broken[i] = sound;
    broken[0].colours[BLACK] |= bit(7);
    broken[1].pieces[BISHOP] |= bit(7);
    broken[2].pieces[BISHOP] |= bit(8);
    position_place(&broken[3], 8, WHITE, KING);
    position_place(&broken[4], 1, WHITE, PAWN);
    position_place(&broken[5], 24, WHITE, BISHOP); /* checks Black */
    position_place(&broken[6], 51, BLACK, KNIGHT); /* where the pawn came from */
    broken[7].castling |= bit(0);
    broken[8].en_passant = 44;
    broken[9].turn = BLACK;
    broken[10].colours[WHITE] |= bit(8);
    for (Square square = 8; square < 24; square++)
        position_place(&broken[11], square, WHITE, PAWN);
    for (size_t i = 0; i < LENGTH_OF(broken); i++)
        if (position_is_valid(&broken[i]))
            fail_msg("case %zu", i);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(untidy_fens_read_as_clean_ones),
        cmocka_unit_test(each_fault_of_a_fen_has_its_message),
        cmocka_unit_test(each_broken_invariant_is_noticed),
        cmocka_unit_test(mirror_needs_symmetry),
        cmocka_unit_test(random_positions_and_their_moves_read_back),
        cmocka_unit_test(san_says_no_more_than_it_must),
        cmocka_unit_test(lists_have_one_spelling),
        cmocka_unit_test(a_bad_move_is_named_with_its_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
