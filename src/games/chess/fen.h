/* Positions in Forsyth-Edwards Notation. */
#ifndef GAMECENSUS_GAMES_CHESS_FEN_H
#define GAMECENSUS_GAMES_CHESS_FEN_H

#include "base/error.h"
#include "games/chess/position.h"

#define FEN_START "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"

enum { FEN_TEXT_SIZE = 96 };

/* Reads "startpos", or four fields that the two counters and EPD operations may follow; those are
 * ignored. The text may be typeset, quoted, or encoded as in a web address. Refuses with
 * STATUS_USAGE what the rules cannot be played from, but never asks whether a game could reach the
 * position. A castling right may name its rook's file, as in Shredder-FEN. */
bool fen_parse(const char *text, Position *position, Error *error);

/* The same, but with `x_fen` the rights KQkq name the outermost rooks, wherever they stand. */
bool fen_parse_as(const char *text, bool x_fen, Position *position, Error *error);

/* Writes all six fields, with the counters "0 1", and returns `text`. It is Shredder-FEN if any
 * castling right is not the usual game's. */
char *fen_format(const Position *position, char text[FEN_TEXT_SIZE]);

#endif
