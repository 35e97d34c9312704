#include "kinds/chess/setup.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "games/chess/fen.h"
#include "games/chess/move_list.h"

static char *normalise_fen(const char *text, Error *error)
{
    Position position;
    char fen[FEN_TEXT_SIZE];
    if (!fen_parse(text, &position, error))
        return NULL;
    return alloc_printf("%s", fen_format(&position, fen));
}

/* Moves mean nothing without their position, so chess_setup_read checks and respells them. */
static char *keep_moves(const char *text, Error *error)
{
    (void)error;
    return alloc_printf("%s", text);
}

const Key chess_keys[CHESS_KEY_COUNT] = {
    {.name = "depth",
     .type = KEY_INTEGER,
     .help = "how far to count: moves for mirror, half-moves for perft",
     .required = true,
     .max = CHESS_MAX_DEPTH},
    {.name = "fen",
     .type = KEY_TEXT,
     .fallback = FEN_START,
     .help = "the position to start from",
     .normalise = normalise_fen},
    {.name = "moves",
     .type = KEY_TEXT,
     .fallback = "",
     .help = "moves to play before counting, in SAN or UCI",
     .normalise = keep_moves},
    {.name = "split-depth",
     .type = KEY_INTEGER,
     .help = "where to cut the tree into units, from 0 to depth; chosen for you",
     .adopted = true,
     .max = CHESS_MAX_DEPTH},
    {.name = "divide",
     .type = KEY_BOOLEAN,
     .fallback = "false",
     .help = "count each first move apart"},
    {.name = "transpositions",
     .type = KEY_BOOLEAN,
     .fallback = "true",
     .help = "search a position once, however many lines reach it"},
};

static bool read_start(Job *job, ChessGame game, Position *start, Error *error)
{
    if (!fen_parse(job_text(job, "fen"), start, error) ||
        (game == GAME_MIRROR && !mirror_check_start(start, error)))
        return job_blame(job, "fen", error);
    const char *typed = job_text(job, "moves");
    char *moves = game == GAME_MIRROR ? move_list_play_mirror(typed, start, error)
                                      : move_list_play(typed, start, error);
    if (!moves)
        return job_blame(job, "moves", error);
    bool spelled = strcmp(moves, typed) == 0 || job_set(job, "moves", moves, NULL, error);
    free(moves);
    return spelled;
}

bool chess_setup_read(Job *job, ChessGame game, ChessSetup *setup, Error *error)
{
    *setup = (ChessSetup){
        .game = game,
        .depth = (int)job_integer(job, "depth"),
        .split_depth = job_text(job, "split-depth") ? (int)job_integer(job, "split-depth") : -1,
        .divide = job_boolean(job, "divide"),
        .transpositions = job_boolean(job, "transpositions"),
    };
    if (setup->split_depth > setup->depth) {
        error_format(error, STATUS_USAGE, "%d is beyond the depth; use 0 to %d", setup->split_depth,
                     setup->depth);
        return job_blame(job, "split-depth", error);
    }
    return read_start(job, game, &setup->start, error);
}

void chess_default_split(Job *job, ChessSetup *setup, int split_depth)
{
    if (setup->split_depth >= 0)
        return;
    char text[16];
    snprintf(text, sizeof text, "%d", split_depth);
    job_default(job, "split-depth", text);
    setup->split_depth = split_depth;
}

size_t chess_plays(ChessGame game, const Position *position, Play plays[MAX_MOVES])
{
    if (game == GAME_MIRROR)
        return mirror_plays(position, plays);
    Move moves[MAX_MOVES];
    size_t count = position_moves(position, moves);
    for (size_t i = 0; i < count; i++)
        plays[i] = (Play){moves[i], false, position_after(position, moves[i])};
    return count;
}

const char *chess_default_table(const Setup *setup)
{
    return ((const ChessSetup *)setup)->divide ? "divide" : "counts";
}

bool chess_keeps_table(const Setup *setup, const char *table, Error *error)
{
    if (!strcmp(table, "divide") && !((const ChessSetup *)setup)->divide)
        return error_set(error, STATUS_USAGE, "only a job with 'divide' fills the table 'divide'");
    return true;
}

bool chess_reach(const Job *job, const char *table, const char *index, int64_t last,
                 const char **key, char **value, Error *error)
{
    bool counts = table ? strcmp(table, "counts") == 0 : !job_boolean(job, "divide");
    if (!counts || (index && strcmp(index, "n") != 0))
        return error_set(error, STATUS_USAGE,
                         "only the index 'n' of the table 'counts' can be reached; set 'depth'");
    if (last < 0 || last > CHESS_MAX_DEPTH)
        return error_set(error, STATUS_USAGE, "n = %" PRId64 " is outside the depths 0 to %d", last,
                         CHESS_MAX_DEPTH);
    *key = "depth";
    *value = alloc_printf("%" PRId64, last);
    return true;
}
