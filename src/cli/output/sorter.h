/* Sorts any number of records of one size in bounded memory. Those that do not fit are sorted in
 * runs, which wait in a nameless file under TMPDIR and are then merged. */
#ifndef GAMECENSUS_CLI_OUTPUT_SORTER_H
#define GAMECENSUS_CLI_OUTPUT_SORTER_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct Sorter Sorter;

/* Records are ordered by memcmp of `key_size` bytes at `key_offset`, and equal ones in no set
 * order. However small `memory` is, a few hundred records are held. */
Sorter *sorter_new(size_t record_size, size_t key_offset, size_t key_size, uint64_t memory);
void sorter_free(Sorter *sorter); /* takes NULL too */

/* These fail with STATUS_FAILED. All records are added before the first sorter_start, and each
 * sorter_start begins a pass over them. *record holds until the next call, and is NULL at the end.
 */
bool sorter_add(Sorter *sorter, const char *record, Error *error);
bool sorter_start(Sorter *sorter, Error *error);
bool sorter_next(Sorter *sorter, const char **record, Error *error);

#endif
