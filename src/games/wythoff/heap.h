/* Heaps of any length, as people type them. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_HEAP_H
#define GAMECENSUS_GAMES_WYTHOFF_HEAP_H

#include <gmp.h>

#include "base/error.h"

/* Reads 12, 1_000_000 or 1e100 into an initialised number. Fails with STATUS_USAGE, or with
 * STATUS_FAILED if memory runs out. */
bool heap_parse(const char *text, mpz_t heap, Error *error);

#endif
