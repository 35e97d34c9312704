/* Checking a finished file against itself, with no unit computed again. */
#ifndef GAMECENSUS_RUN_REGATHER_H
#define GAMECENSUS_RUN_REGATHER_H

#include "run/workload.h"

/* Gathers the counters of a complete stored job once more, and fails with STATUS_MISMATCH unless
 * that gives the stored tables. The tables that are `from_units` are their units' rows, and reading
 * the stored job with READ_VERIFY has checked those. */
bool regather_and_compare(const Workload *workload, const StoredJob *stored, Error *error);

#endif
