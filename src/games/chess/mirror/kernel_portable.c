/* The kernel in plain C, which counts the last move one position at a time. */
#include "games/chess/mirror/scalar.h"

#include "games/chess/mirror/merge/levels.h"

bool mirror_search_portable(const MirrorSearch *search, Error *error)
{
    return search_levels(search, error);
}
