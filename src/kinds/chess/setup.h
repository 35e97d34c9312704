/* What the two chess kinds share of a job: the keys, the position that they describe, and the
 * shape of the tables. Functions named as members of Kind serve as those members, for a kind whose
 * Setup is a ChessSetup or begins with one. */
#ifndef GAMECENSUS_KINDS_CHESS_SETUP_H
#define GAMECENSUS_KINDS_CHESS_SETUP_H

#include "games/chess/mirror_rules.h"
#include "games/chess/notation.h"
#include "job/job.h"

/* Only the smallest endings get this deep before a count passes 128 bits, which is detected. */
enum { CHESS_MAX_DEPTH = 60 };

/* depth, fen, moves, split-depth, divide and transpositions. */
enum { CHESS_KEY_COUNT = 6 };
extern const Key chess_keys[CHESS_KEY_COUNT];

/* The order of a chess kind's tables, and their rows. Those of perft end before `mates`. */
enum { CHESS_COUNTS, CHESS_DIVIDE };

typedef struct {
    int64_t n;
    char plays[COUNT_TEXT_SIZE], mates[COUNT_TEXT_SIZE];
} ChessCountsRow;

typedef struct {
    char move[MOVE_TEXT_SIZE];
    char plays[COUNT_TEXT_SIZE], mates[COUNT_TEXT_SIZE];
} ChessDivideRow;

typedef enum { GAME_PERFT, GAME_MIRROR } ChessGame;

typedef struct {
    ChessGame game;
    Position start; /* after `moves` */
    int depth;
    int split_depth; /* -1 until chess_default_split, where the job has none */
    bool divide, transpositions;
} ChessSetup;

/* Reads and checks the keys, and respells the job's `moves` in the one canonical way. */
bool chess_setup_read(Job *job, ChessGame game, ChessSetup *setup, Error *error);

/* Gives the job and the setup this split depth, unless they have one. */
void chess_default_split(Job *job, ChessSetup *setup, int split_depth);

/* Writes the ways to go on from a position, in the order of position_moves, and returns their
 * number. In perft every legal move is one, and none has `mates` set. */
size_t chess_plays(ChessGame game, const Position *position, Play plays[MAX_MOVES]);

const char *chess_default_table(const Setup *setup);
bool chess_keeps_table(const Setup *setup, const char *table, Error *error);
bool chess_reach(const Job *job, const char *table, const char *index, int64_t last,
                 const char **key, char **value, Error *error);

#endif
