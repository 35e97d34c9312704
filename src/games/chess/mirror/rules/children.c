#include "games/chess/mirror/rules/children.h"

size_t find_children(MirrorKey key, MirrorKey children[MOST_CHILDREN], unsigned *mates)
{
    Symmetric position = key_decode(key);
    Plays plays;
    find_plays(&position, &plays);
    *mates = plays.mates;
    return write_children(key_settled(key), &plays, children);
}
