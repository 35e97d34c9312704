/* A quick test of short keys for the pieces' home squares, by which a kernel drops most of the
 * positions that a region does not want before they cost anything more. It drops none that it does.
 */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_MERGE_HOME_FILTER_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_MERGE_HOME_FILTER_H

#include "games/chess/mirror/merge/region.h"
#include "games/chess/mirror/rules/short_key.h"

/* Each byte of a key, with no castling right, is compared with that byte of both `homes`, and if
 * equal scores that byte of `scores`. A key is kept if its scores, as signed bytes, add up to at
 * most `most`. */
typedef struct {
    ShortKey homes[2], scores[2];
    int most;
    bool drops_any;
} HomeFilter;

/* For the positions with these pawns after `moves`; or with `earlier` 1, for their parents. */
HomeFilter home_filter(const Region *region, int moves, Bitboard pawns, int earlier);

#endif
