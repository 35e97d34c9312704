/* For levels.h: finding plays and counting the last move one position at a time. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SCALAR_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SCALAR_H

#include "games/chess/mirror/tally.h"

/* There is no circuit, and so nothing is sketched. */
typedef char Circuit, Sketcher, Sketch;

#define circuit_start(circuit) ((void)0)
#define sketcher_start(sketcher, circuit) ((void)0)
#define sketch_entries(sketcher, entries, count, sketches) ((void)(count))
#define sketch_pushes(sketch, position, pawns, pushes)                                             \
    ((void)(sketch), (void)(position), *(pushes) = 0)
#define sketch_complete(sketch, position, plays) ((void)(sketch), false)

typedef Tally LastMove;

#define last_move_start(last, circuit, tally) (*(last) = (tally))
#define last_move_add(last, key, weight) tally_position(*(last), key, weight)
#define last_move_add_children(last, ...) tally_children(*(last), __VA_ARGS__)
#define last_move_add_ordinary last_move_add_children
#define last_move_finish(last) ((void)0)

#endif
