/* Single moves as text: UCI (g1f3, e1g1, d7c8q) and standard algebraic notation (Nf3, O-O). */
#ifndef GAMECENSUS_GAMES_CHESS_NOTATION_H
#define GAMECENSUS_GAMES_CHESS_NOTATION_H

#include "base/error.h"
#include "games/chess/position.h"
#include "games/chess/token.h"

enum { MOVE_TEXT_SIZE = 8 }; /* "Qa1xb2#" and a NUL */

/* These pad `text` with NULs and return it. The move must be legal. The second writes all castling
 * as the king taking his rook, and the first only that which the usual game lacks. */
char *notation_uci(Move move, char text[MOVE_TEXT_SIZE]);
char *notation_uci_chess960(const Position *position, Move move, char text[MOVE_TEXT_SIZE]);
char *notation_san(const Position *position, Move move, char text[MOVE_TEXT_SIZE]);

/* Finds the legal move that a word names, in either notation or the long form (Ng1-f3). Castling
 * may be the king's move to its rook (e1h1). Marks of capture, check and merit are ignored. Fails
 * with STATUS_USAGE, quoting the word. */
bool notation_parse(const Position *position, Token word, Move *move, Error *error);

/* Whether the word has the form of a move, whatever the position. */
bool notation_is_move(Token word);

#endif
