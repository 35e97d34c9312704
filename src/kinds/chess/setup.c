#include "kinds/chess/setup.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "games/chess/move_list.h"
#include "kinds/chess/suite.h"

/* A FEN, moves and a suite depend on other keys, so chess_setup_read checks and respells them. */
const Key chess_keys[PERFT_KEY_COUNT] = {
    {.name = "depth",
     .type = KEY_INTEGER,
     .help = "how far to count: moves for mirror, half-moves for perft (required, but for a suite)",
     .max = CHESS_MAX_DEPTH},
    CHESS_FEN_KEY,
    CHESS_MOVES_KEY,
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
    {.name = "suite",
     .type = KEY_TEXT,
     .help = "an EPD file: count each of its positions, and compare with its ;Dn operations",
     .names_file = true},
    {.name = "stats",
     .type = KEY_BOOLEAN,
     .fallback = "false",
     .help = "also count the captures, castlings, promotions, checks and mates"},
    CHESS_960_KEY,
};

bool chess_read_start(Job *job, ChessSetup *setup, Error *error)
{
    Position *start = &setup->start;
    char fen[FEN_TEXT_SIZE];
    setup->chess960 = setup->game == GAME_PERFT && job_boolean(job, "chess960");
    if (!fen_parse_as(job_text(job, "fen"), setup->chess960, start, error) ||
        (setup->game == GAME_MIRROR && !mirror_check_start(start, error)))
        return job_blame(job, "fen", error);
    job_respell(job, "fen", fen_format(start, fen));
    setup->chess960 |= !position_castles_as_usual(start);

    const char *typed = job_text(job, "moves");
    char *moves = setup->game == GAME_MIRROR ? move_list_play_mirror(typed, start, error)
                                             : move_list_play(typed, start, error);
    if (!moves)
        return job_blame(job, "moves", error);
    job_respell(job, "moves", moves);
    free(moves);
    return true;
}

enum { MOST_SUITE_BYTES = 16 << 20 }; /* that a stored key can have */

static bool read_suite(Job *job, ChessSetup *setup, Error *error)
{
    const char *clash = strcmp(job_text(job, "fen"), FEN_START) != 0 ? "fen"
                        : *job_text(job, "moves")                    ? "moves"
                        : setup->divide                              ? "divide"
                        : setup->stats                               ? "stats"
                        : setup->split_depth >= 0                    ? "split-depth"
                                                                     : NULL;
    if (clash) {
        error_format(error, STATUS_USAGE, "it is for one position, and cannot go with 'suite'");
        return job_blame(job, clash, error);
    }
    SuiteReading reading = {setup->game == GAME_MIRROR, setup->chess960, setup->depth};
    setup->suite = suite_read(job_text(job, "suite"), reading, error);
    if (!setup->suite)
        return job_blame(job, "suite", error);
    char *text = suite_spell(setup->suite);
    bool fits = strlen(text) < MOST_SUITE_BYTES;
    if (fits)
        job_respell(job, "suite", text);
    free(text);
    setup->depth = setup->suite->deepest;
    if (fits)
        return true;
    suite_free(setup->suite);
    error_format(error, STATUS_USAGE,
                 "with each FEN in full it passes the limit of 16 MiB; split it");
    return job_blame(job, "suite", error);
}

bool chess_setup_read(Job *job, ChessGame game, ChessSetup *setup, Error *error)
{
    *setup = (ChessSetup){
        .game = game,
        .depth = job_text(job, "depth") ? (int)job_integer(job, "depth") : -1,
        .split_depth = job_text(job, "split-depth") ? (int)job_integer(job, "split-depth") : -1,
        .divide = job_boolean(job, "divide"),
        .transpositions = job_boolean(job, "transpositions"),
        .stats = game == GAME_PERFT && job_boolean(job, "stats"),
    };
    if (!chess_read_start(job, setup, error))
        return false;
    if (job_text(job, "suite"))
        return read_suite(job, setup, error);
    if (setup->depth < 0)
        return error_set(error, STATUS_USAGE,
                         "%s needs the key 'depth' (--depth): how far to count",
                         job_kind(job)->name);
    if (setup->split_depth > setup->depth) {
        error_format(error, STATUS_USAGE, "%d is beyond the depth; use 0 to %d", setup->split_depth,
                     setup->depth);
        return job_blame(job, "split-depth", error);
    }
    return true;
}

void chess_free_setup(Setup *setup)
{
    if (setup)
        suite_free(((ChessSetup *)setup)->suite);
    free(setup);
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

char *chess_move_text(const ChessSetup *setup, Move move, char text[MOVE_TEXT_SIZE])
{
    return setup->chess960 ? notation_uci_chess960(&setup->start, move, text)
                           : notation_uci(move, text);
}

const char *chess_default_table(const Setup *setup)
{
    const ChessSetup *chess = setup;
    return chess->suite ? "suite" : chess->divide ? "divide" : chess->stats ? "stats" : "counts";
}

bool chess_keeps_table(const Setup *setup, const char *table, Error *error)
{
    const ChessSetup *chess = setup;
    if ((!strcmp(table, "divide") && !chess->divide) ||
        (!strcmp(table, "stats") && !chess->stats) || (!strcmp(table, "suite") && !chess->suite))
        return error_set(error, STATUS_USAGE, "only a job with '%s' fills the table '%s'", table,
                         table);
    return true;
}

bool chess_reach(const Job *job, const char *table, const char *index, int64_t last,
                 const char **key, char **value, Error *error)
{
    bool by_depth = table ? strcmp(table, "divide") != 0 : !job_boolean(job, "divide");
    if (!by_depth || job_text(job, "suite") || (index && strcmp(index, "n") != 0))
        return error_set(error, STATUS_USAGE,
                         "only the index 'n' of the table 'counts' can be reached; set 'depth'");
    return chess_reach_depth(last, key, value, error);
}

bool chess_reach_depth(int64_t last, const char **key, char **value, Error *error)
{
    if (last < 0 || last > CHESS_MAX_DEPTH)
        return error_set(error, STATUS_USAGE, "n = %" PRId64 " is outside the depths 0 to %d", last,
                         CHESS_MAX_DEPTH);
    *key = "depth";
    *value = alloc_printf("%" PRId64, last);
    return true;
}
