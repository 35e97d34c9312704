/* The kernel that counts the last move of 512 positions at once. */
#define LANE_BYTES 64
#include "games/chess/mirror/sliced/queues.h"
#include "games/chess/mirror/sliced/sketches.h"

#include "games/chess/mirror/merge/levels.h"

bool mirror_search_avx512(const MirrorSearch *search, Error *error)
{
    return search_levels(search, error);
}
