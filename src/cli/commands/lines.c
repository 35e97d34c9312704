/* gamecensus lines: the games of mirror chess of one length, as PGN. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "cli/command.h"
#include "cli/output/printer.h"
#include "games/chess/fen.h"
#include "games/chess/move_list.h"
#include "kinds/chess/mate_guide.h"
#include "kinds/chess/setup.h"
#include "run/rank/resources.h"

enum { PGN_WIDTH = 79 };

typedef struct {
    Position from;
    Play play;
    /* Both are empty until a game needs them, and `black` stays so after a mate. */
    char white[MOVE_TEXT_SIZE], black[MOVE_TEXT_SIZE];
} WrittenPlay;

typedef struct {
    char fen[FEN_TEXT_SIZE];
    bool only_mates;
    MateQuery query;    /* its root is after --moves */
    MateGuide *guide;   /* owned; NULL while every line is played out */
    double patience;    /* the positions that may yet be played through without it */
    WrittenPlay *plays; /* owned; those of --moves come first */
    size_t opening;     /* the number of those */
    uint64_t printed, limit;
} Games;

static void write_play(WrittenPlay *written)
{
    Move move = written->play.move;
    notation_san(&written->from, move, written->white);
    Position half = position_after(&written->from, move);
    if (!written->play.mates)
        notation_san(&half, mirror_move(move), written->black);
}

/* Returns the new length of the line. */
static int print_wrapped(int column, const char *text)
{
    if (column && column + 1 + (int)strlen(text) > PGN_WIDTH) {
        putchar('\n');
        column = 0;
    }
    return column + printf("%s%s", column ? " " : "", text);
}

static void print_game(Games *games, bool mates)
{
    const char *result = mates ? "1-0" : "*";
    printf("[Event \"Mirror chess\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n"
           "[Round \"%" PRIu64 "\"]\n[White \"?\"]\n[Black \"?\"]\n[Result \"%s\"]\n",
           ++games->printed, result);
    if (strcmp(games->fen, FEN_START) != 0)
        printf("[FEN \"%s\"]\n[SetUp \"1\"]\n", games->fen);
    putchar('\n');
    int column = 0;
    for (size_t i = 0; i < games->opening + games->query.depth; i++) {
        WrittenPlay *play = &games->plays[i];
        if (!*play->white)
            write_play(play);
        char text[48];
        snprintf(text, sizeof text, "%zu. %s%s%s", i + 1, play->white, *play->black ? " " : "",
                 play->black);
        column = print_wrapped(column, text);
    }
    print_wrapped(column, result);
    fputs("\n\n", stdout);
}

static bool is_wanted_mate(const Games *games, const Position *position, Move move)
{
    const MateQuery *query = &games->query;
    return (query->man == NO_MATE || mating_man(position, move) == query->man) &&
           (!query->proof_games || mate_guide_proves(games->guide, position, move));
}

/* The guide only prunes, so it may join at any point. A game that is near is found without it. */
static bool call_guide(Games *games, Error *error)
{
    if (games->only_mates && !games->guide && games->patience-- <= 0)
        return (games->guide = mate_guide_new(&games->query, error));
    return true;
}

/* Prints the games that go on from a position after n moves of the depth. */
static bool print_games(Games *games, const Position *position, int n, Error *error)
{
    if (n == games->query.depth) {
        if (!games->only_mates)
            print_game(games, false);
        return true;
    }
    if (!call_guide(games, error))
        return false;
    if (games->guide && !mate_guide_admits(games->guide, n, position))
        return true;
    bool last = n + 1 == games->query.depth;
    Move moves[MAX_MOVES];
    size_t count = position_moves(position, moves);
    for (size_t i = 0; i < count && games->printed < games->limit && printer_is_open(); i++) {
        Position half = position_after(position, moves[i]);
        if (last && games->only_mates && !position_in_check(&half))
            continue;
        Play play;
        if (!mirror_play(position, moves[i], &play))
            continue;
        games->plays[games->opening + n] = (WrittenPlay){.from = *position, .play = play};
        if (!play.mates && !print_games(games, &play.after, n + 1, error))
            return false;
        if (play.mates && last && is_wanted_mate(games, position, play.move))
            print_game(games, true);
    }
    return true;
}

/* Notes the moves that move_list_play_mirror has checked and spelled. */
static bool note_opening(Games *games, const char *moves, Position position, Error *error)
{
    for (Token word; (word = token_next(&moves, "")).length;) {
        Move move;
        WrittenPlay *written = &games->plays[games->opening++];
        if (!notation_parse(&position, word, &move, error))
            return false;
        written->from = position;
        mirror_play(&position, move, &written->play);
        position = written->play.after;
    }
    return true;
}

static bool read_query(const Arguments *arguments, Games *games, Error *error)
{
    const double positions_a_second = 1e5, share_unguided = 0.05;
    const char *man = option_text(arguments, "by"), *memory = option_text(arguments, "memory");
    MateQuery *query = &games->query;
    query->depth = (int)option_integer(arguments, "depth");
    query->proof_games = option_boolean(arguments, "proof-games");
    for (query->man = 0; query->man < NO_MATE; query->man++)
        if (man && !strcmp(man, mating_man_names[query->man]))
            break;
    games->only_mates = option_boolean(arguments, "mates");
    games->limit =
        option_text(arguments, "limit") ? (uint64_t)option_integer(arguments, "limit") : UINT64_MAX;
    if (!games->only_mates && (man || query->proof_games))
        return error_set(error, STATUS_USAGE, "--%s chooses among the mates; add --mates",
                         man ? "by" : "proof-games");
    if (!games->only_mates || query->depth == 0)
        return true;
    query->threads = option_text(arguments, "threads") ? (int)option_integer(arguments, "threads")
                                                       : resources_cores();
    query->memory = resources_memory();
    if (memory && !parse_size(memory, &query->memory, error))
        return false;
    if (!query->proof_games)
        games->patience = share_unguided * mate_guide_seconds(query) * positions_a_second;
    return mate_query_fits(query, error);
}

static bool lines_run(const Arguments *arguments, Error *error)
{
    if (!option_text(arguments, "depth"))
        return error_set(error, STATUS_USAGE, "lines needs --depth: the length of the games");
    Position position;
    if (!fen_parse(option_text(arguments, "fen"), &position, error) ||
        !mirror_check_start(&position, error))
        return error_prefix(error, "--fen");
    Games games = {.query.root = position};
    char *moves = move_list_play_mirror(option_text(arguments, "moves"), &games.query.root, error);
    if (!moves)
        return error_prefix(error, "--moves");

    fen_format(&position, games.fen);
    games.plays = alloc_zeroed(strlen(moves) + CHESS_MAX_DEPTH, sizeof(WrittenPlay));
    bool done =
        read_query(arguments, &games, error) && note_opening(&games, moves, position, error);
    if (done) {
        printer_begin();
        done = print_games(&games, &games.query.root, 0, error) && printer_end(error);
    }
    mate_guide_free(games.guide);
    free(games.plays);
    free(moves);
    return done;
}

static const Key options[] = {
    {.name = "depth",
     .type = KEY_INTEGER,
     .help = "the number of moves in each game, not counting --moves",
     .required = true,
     .max = CHESS_MAX_DEPTH},
    {.name = "mates", .type = KEY_BOOLEAN, .help = "print only the games that end in mate"},
    {.name = "by",
     .type = KEY_WORD,
     .help = "with --mates: only those by this man's move; a promotion is no pawn's move",
     .choices = mating_man_names},
    {.name = "proof-games",
     .type = KEY_BOOLEAN,
     .help = "with --mates: only those whose last diagram no other game of that length has"},
    {.name = "limit",
     .type = KEY_INTEGER,
     .help = "stop after so many games (default: print all)",
     .min = 1,
     .max = INT64_MAX},
    {.name = "threads",
     .type = KEY_INTEGER,
     .help = "threads for the search of the mates (default: the cores)",
     .min = 1,
     .max = 4096},
    {.name = "memory",
     .type = KEY_SIZE,
     .help = "memory for that search, such as 4G (default: half of the machine's)"},
    {.name = "fen",
     .type = KEY_TEXT,
     .fallback = FEN_START,
     .help = "the symmetric position to start from"},
    {.name = "moves",
     .type = KEY_TEXT,
     .fallback = "",
     .help = "moves that every game begins with"},
};

const Command lines_command = {
    .name = "lines",
    .usage = "--depth N [--mates [--by MAN] [--proof-games]] [--limit N] [OPTIONS]",
    .help = "print games of mirror chess as PGN",
    .details =
        "The games are those that row N of 'gamecensus mirror' counts, as plays or as mates.",
    .options = options,
    .option_count = LENGTH_OF(options),
    .run = lines_run,
};
