/* The search without transpositions: every line is played out, depth first and on one thread, and
 * the kernel counts its last two moves. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_UNMERGED_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_UNMERGED_H

#include "games/chess/mirror/merge/levels.h"

/* As levels_search, but the root may itself be on the deepest level. */
bool unmerged_search(const LevelSearch *search, MirrorKey root, const Region *region, Error *error);

#endif
