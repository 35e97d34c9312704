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
 * position. */
bool fen_parse(const char *text, Position *position, Error *error);

/* Writes all six fields, with the counters "0 1", and returns `text`. */
char *fen_format(const Position *position, char text[FEN_TEXT_SIZE]);

#endif
