/* gamecensus lines: the games of mirror chess of one length, as PGN. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "cli/command.h"
#include "cli/output/printer.h"
#include "games/chess/fen.h"
#include "games/chess/move_list.h"
#include "kinds/chess/setup.h"

enum { PGN_WIDTH = 79 };

typedef struct {
    char white[MOVE_TEXT_SIZE], black[MOVE_TEXT_SIZE]; /* `black` is empty after a mate */
} WrittenPlay;

typedef struct {
    char fen[FEN_TEXT_SIZE];
    bool only_mates;
    WrittenPlay *plays; /* owned; those of --moves come first */
    size_t length;      /* of a whole game */
    uint64_t printed;
} Games;

static void write_play(WrittenPlay *written, const Position *position, const Play *play)
{
    *written = (WrittenPlay){0};
    notation_san(position, play->move, written->white);
    Position half = position_after(position, play->move);
    if (!play->mates)
        notation_san(&half, mirror_move(play->move), written->black);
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
    for (size_t i = 0; i < games->length; i++) {
        const WrittenPlay *play = &games->plays[i];
        char text[48];
        snprintf(text, sizeof text, "%zu. %s%s%s", i + 1, play->white, *play->black ? " " : "",
                 play->black);
        column = print_wrapped(column, text);
    }
    print_wrapped(column, result);
    fputs("\n\n", stdout);
}

/* Prints the games that go on from a position reached after `played` plays. */
static void print_games(Games *games, const Position *position, size_t played)
{
    if (played == games->length) {
        if (!games->only_mates)
            print_game(games, false);
        return;
    }
    bool last = played + 1 == games->length;
    Move moves[MAX_MOVES];
    size_t count = position_moves(position, moves);
    for (size_t i = 0; i < count && printer_is_open(); i++) {
        Position half = position_after(position, moves[i]);
        if (last && games->only_mates && !position_in_check(&half))
            continue;
        Play play;
        if (!mirror_play(position, moves[i], &play))
            continue;
        write_play(&games->plays[played], position, &play);
        if (!play.mates)
            print_games(games, &play.after, played + 1);
        else if (last)
            print_game(games, true);
    }
}

/* Writes down and plays the moves that move_list_play_mirror has checked and spelled, and sets
 * *played to their number. */
static bool play_opening(Games *games, const char *moves, Position *position, size_t *played,
                         Error *error)
{
    for (Token word; (word = token_next(&moves, "")).length;) {
        Move move;
        Play play;
        if (!notation_parse(position, word, &move, error))
            return false;
        mirror_play(position, move, &play);
        write_play(&games->plays[(*played)++], position, &play);
        *position = play.after;
    }
    return true;
}

static bool lines_run(const Arguments *arguments, Error *error)
{
    if (!option_text(arguments, "depth"))
        return error_set(error, STATUS_USAGE, "lines needs --depth: the length of the games");
    Position position;
    if (!fen_parse(option_text(arguments, "fen"), &position, error) ||
        !mirror_check_start(&position, error))
        return error_prefix(error, "--fen");
    Position opened = position;
    char *moves = move_list_play_mirror(option_text(arguments, "moves"), &opened, error);
    if (!moves)
        return error_prefix(error, "--moves");

    size_t depth = option_integer(arguments, "depth"), played = 0;
    Games games = {.only_mates = option_boolean(arguments, "mates"),
                   .plays = alloc_zeroed(strlen(moves) + depth, sizeof(WrittenPlay))};
    fen_format(&position, games.fen);
    bool done = play_opening(&games, moves, &position, &played, error);
    if (done) {
        games.length = played + depth;
        printer_begin();
        print_games(&games, &position, played);
        done = printer_end(error);
    }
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
    .usage = "--depth N [--mates] [--fen FEN] [--moves MOVES]",
    .help = "print games of mirror chess as PGN",
    .details =
        "The games are those that row N of 'gamecensus mirror' counts, as plays or as mates.",
    .options = options,
    .option_count = LENGTH_OF(options),
    .run = lines_run,
};
