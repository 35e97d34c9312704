/* For a caller who wants to know where the mates of a census are, and not only how many. */
#ifndef GAMECENSUS_GAMES_CHESS_MERGED_MIRROR_OBSERVER_H
#define GAMECENSUS_GAMES_CHESS_MERGED_MIRROR_OBSERVER_H

#include "base/error.h"
#include "games/chess/census.h"
#include "games/chess/mirror/rules/key.h"

/* The key without its rights to castle and to take en passant. */
ALWAYS_INLINE MirrorKey key_diagram(MirrorKey key)
{
    uint32_t castling = key[STRAIGHT] & key[DIAGONAL] & key[LEAPER];
    uint32_t stepped = key[FAR] & ~(key[STRAIGHT] | key[DIAGONAL] | key[LEAPER]);
    return key ^ (MirrorKey) { 0, castling, castling | stepped, stepped };
}

/* Either call may be NULL. Each position of the census comes to them at least once. */
typedef struct MirrorObserver {
    /* One mate from a position. False ends the search, and the observer must say why. */
    bool (*mate)(struct MirrorObserver *observer, MirrorKey position, Move move, MatingMan man,
                 bool proof_game, Error *error);
    /* The positions that its mirrored plays lead to. */
    void (*children)(struct MirrorObserver *observer, MirrorKey position,
                     const MirrorKey children[], size_t count);
} MirrorObserver;

#endif
