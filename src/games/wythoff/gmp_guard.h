/* Running out of memory inside GMP, as an error. Left to itself, GMP prints and aborts. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_GMP_GUARD_H
#define GAMECENSUS_GAMES_WYTHOFF_GMP_GUARD_H

#include "base/error.h"

/* Calls `work` and returns what it does. If GMP is refused memory, `work` is abandoned in the
 * middle of that call, all that GMP holds for it is released, and this fails with STATUS_FAILED.
 *
 * So `work` may use only numbers that it initialises itself, none of which outlives it. Any other
 * memory that it holds during a call of GMP must be known to `context`. Guards do not nest. */
bool gmp_guard(bool (*work)(void *context, Error *error), void *context, Error *error);

#endif
