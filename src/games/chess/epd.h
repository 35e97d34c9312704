/* The counts that a line of an EPD file states: ";D3 8902" for perft or for the plays of mirror
 * chess, and ";M4 3" for its mates. */
#ifndef GAMECENSUS_GAMES_CHESS_EPD_H
#define GAMECENSUS_GAMES_CHESS_EPD_H

#include "base/count.h"
#include "base/error.h"

enum { EPD_MAX_DEPTH = 60 };

/* By depth. */
typedef struct {
    bool has_lines[EPD_MAX_DEPTH + 1], has_mates[EPD_MAX_DEPTH + 1];
    Count lines[EPD_MAX_DEPTH + 1], mates[EPD_MAX_DEPTH + 1];
} EpdCounts;

/* Reads the operations that follow the position in `line`, and passes over those of other kinds.
 * Fails with STATUS_USAGE on one that is malformed, too deep, or given twice with two counts. */
bool epd_read_counts(const char *line, EpdCounts *counts, Error *error);

#endif
