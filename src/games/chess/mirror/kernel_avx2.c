/* The kernel that counts the last move of 256 positions at once. */
#define LANE_BYTES 32
#include "games/chess/mirror/sliced/queues.h"
#include "games/chess/mirror/sliced/sketches.h"

#include "games/chess/mirror/merge/levels.h"

bool mirror_search_avx2(const MirrorSearch *search, Error *error)
{
    return search_levels(search, error);
}
