/* Picking the words that name moves out of a list as people write it, or out of a game in PGN. */
#ifndef GAMECENSUS_GAMES_CHESS_MOVE_WORDS_H
#define GAMECENSUS_GAMES_CHESS_MOVE_WORDS_H

#include "base/error.h"
#include "games/chess/position.h"

/* Returns those words, to be freed, with spaces between them. Tags, move numbers, comments, marks
 * and a result are left out. It returns NULL with STATUS_USAGE if the text holds more than one
 * game, or a game that does not begin at `start`. */
char *move_words(const char *text, const Position *start, Error *error);

#endif
