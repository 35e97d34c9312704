/* The deepest count that perft takes on. Its kernels keep working space for each depth. */
#ifndef GAMECENSUS_GAMES_CHESS_PERFT_MAX_DEPTH_H
#define GAMECENSUS_GAMES_CHESS_PERFT_MAX_DEPTH_H

enum { PERFT_MAX_DEPTH = 60 };

#endif
