/* What the chess kinds share of a job: the keys, the position that they describe, and the
 * shape of the tables. Functions named as members of Kind serve as those members, for a kind whose
 * Setup is a ChessSetup or begins with one. */
#ifndef GAMECENSUS_KINDS_CHESS_SETUP_H
#define GAMECENSUS_KINDS_CHESS_SETUP_H

#include "games/chess/fen.h"
#include "games/chess/mirror_rules.h"
#include "games/chess/notation.h"
#include "job/job.h"

/* Only the smallest endings get this deep before a count passes 128 bits, which is detected. */
enum { CHESS_MAX_DEPTH = 60 };

/* Mirror has the first of these keys: depth, fen, moves, split-depth, divide, transpositions and
 * suite. Perft has stats and chess960 too. */
enum { CHESS_KEY_COUNT = 7, PERFT_KEY_COUNT = 9 };
extern const Key chess_keys[PERFT_KEY_COUNT];

/* Those of the keys that say where a game starts, for a kind with a table of its own. */
/* clang-format off */
#define CHESS_FEN_KEY {"fen", KEY_TEXT, .fallback = FEN_START, .help = "the position to start from"}
#define CHESS_MOVES_KEY {"moves", KEY_TEXT, .fallback = "", .help = "moves to play before counting, in SAN or UCI"}
#define CHESS_960_KEY {"chess960", KEY_BOOLEAN, .fallback = "false", .help = "read KQkq as the outermost rooks, and write castling as the king taking his rook"}
/* clang-format on */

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
    bool divide, transpositions, stats;
    bool chess960; /* by the key, or by a castling right of the FEN */
    /* Owned, or NULL. With it `depth` is the deepest of its counts, and `start` is not used. */
    struct Suite *suite;
} ChessSetup;

/* Reads and checks the keys, and respells the job's `fen`, `moves` and `suite` in the one canonical
 * way. After a failure the setup owns nothing. */
bool chess_setup_read(Job *job, ChessGame game, ChessSetup *setup, Error *error);
void chess_free_setup(Setup *setup);

/* The part of that which sets `start` and `chess960`, given the setup's game. */
bool chess_read_start(Job *job, ChessSetup *setup, Error *error);

/* Gives the job and the setup this split depth, unless they have one. */
void chess_default_split(Job *job, ChessSetup *setup, int split_depth);

/* Writes the ways to go on from a position, in the order of position_moves, and returns their
 * number. In perft every legal move is one, and none has `mates` set. */
size_t chess_plays(ChessGame game, const Position *position, Play plays[MAX_MOVES]);

/* A first move as the table `divide` spells it. */
char *chess_move_text(const ChessSetup *setup, Move move, char text[MOVE_TEXT_SIZE]);

bool chess_remark(const Job *job, const StoredTables *stored, void (*say)(const char *line),
                  Error *error);
const char *chess_default_table(const Setup *setup);
bool chess_keeps_table(const Setup *setup, const char *table, Error *error);
bool chess_reach(const Job *job, const char *table, const char *index, int64_t last,
                 const char **key, char **value, Error *error);

/* The part of chess_reach that gives the depth for a last n. */
bool chess_reach_depth(int64_t last, const char **key, char **value, Error *error);

#endif
