/* What the files of the fast walker share. */
#ifndef GAMECENSUS_GAMES_WALK_FAST_H
#define GAMECENSUS_GAMES_WALK_FAST_H

#include "games/walk/leaps.h"

#define SPECIALISED static inline __attribute__((always_inline))

typedef struct {
    Point point;
    Address address;
} PiecePlace;

typedef struct {
    const Leap *leap;
    int64_t label;
} OpenLeap;

/* What `prefer` and `allow` are evaluated on. */
typedef struct {
    bool reads_beyond_label, reads_neighbours; /* of the square to leap to */
    Integer values[RULE_NAME_COUNT];
    OpenLeap open[MAX_LEAPS];
} RuleInputs;

typedef struct WindowTables WindowTables;

typedef struct {
    PausedWalk paused; /* first, so that it leads to the walk */
    const WalkRules *rules;
    const WalkMeans *means;
    WalkResult *result;
    Tiles tiles;
    int turn; /* the piece that moves next */

    WindowTables *windows; /* made when first needed; release with free */
    PiecePlace places[WALK_MAX_PIECES];
    Point last_leaps[WALK_MAX_PIECES]; /* kept only for `prefer` and `allow` */
    int next[WALK_MAX_PIECES];         /* the turn order, a ring without the trapped pieces */
    /* These two are large and mostly unused, so they do not start zeroed. */
    Leaps leaps;
    RuleInputs inputs;
} FastWalk;

/* rules.c. Once prepared, gives the leap that `prefer`, `allow` and `choose` pick, or NULL, and its
 * label. */
void rules_prepare(FastWalk *walk);
bool rules_best_leap(FastWalk *walk, int piece, const Leap **best, int64_t *label, Error *error);

/* window.c. Whether windows can ever serve this walk. */
bool windows_suit(const FastWalk *walk);
/* Moves the piece on turn for as long as windows serve, but not past `last_term`. That may be no
 * move at all. Fails only for want of memory. */
bool windows_play(FastWalk *walk, int64_t last_term);

/* state.c. A walk to be loaded has its leaps and its empty tiles. */
bool state_save(PausedWalk *paused, WordChannel *to, Error *error);
bool state_load(FastWalk *walk, WordChannel *from, Error *error);

/* What decides between squares before their labels do. */
SPECIALISED unsigned __int128 choice_distance(WalkChoice choose, Rings rings, Point p)
{
    if (choose == CHOOSE_LABEL)
        return 0;
    int64_t norm = choose == CHOOSE_EUCLID ? 0 : rings_norm(rings, p);
    return (unsigned __int128)norm << 64 | (uint64_t)(p.x * p.x + p.y * p.y);
}

#endif
