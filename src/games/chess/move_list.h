/* Lists of moves as people write them: "e4 e5", "1. e4 e5 2. Nf3", "e2e4, e7e5". move_words.h
 * says what else they may hold.
 *
 * Each call plays the list on *position and returns its one spelling, to be freed: UCI moves with
 * a space between. It returns NULL with STATUS_USAGE, naming the move at fault. */
#ifndef GAMECENSUS_GAMES_CHESS_MOVE_LIST_H
#define GAMECENSUS_GAMES_CHESS_MOVE_LIST_H

#include "base/error.h"
#include "games/chess/position.h"

/* The sides alternate. */
char *move_list_play(const char *text, Position *position, Error *error);

/* From a position that mirror_check_start accepts, to another. The list is read as moves and their
 * reflections if that works, and otherwise as White's moves, which is how it is spelled. */
char *move_list_play_mirror(const char *text, Position *position, Error *error);

#endif
