/* Looking one level ahead, by a sample: how large it will be, and how best to halve it. Only the
 * speed of a search depends on this. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_MERGE_FORECAST_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_MERGE_FORECAST_H

#include "games/chess/mirror/merge/level.h"
#include "games/chess/mirror/merge/region.h"

typedef struct {
    double children; /* that the region wants, before they are merged */
    /* The home square on which to halve the region's part, or NO_SQUARE if none helps; and the
     * share of the work that is expected where its man is away. */
    Square square;
    double away;
} Forecast;

Forecast forecast_children(const MirrorLevel *parents, const Region *region);

Region region_half(Region region, Square square, bool at_home);

#endif
