/* The catalogue of OEIS sequences: the job files jobs/oeis/Annnnnn.yaml, each of which opens with
 * its title in a comment. */
#ifndef GAMECENSUS_CLI_CATALOGUE_H
#define GAMECENSUS_CLI_CATALOGUE_H

#include "base/error.h"
#include "base/pairs.h"

/* Whether the text has the form of an A-number: A342947, a342947 or 342947. */
bool catalogue_is_number(const char *text);

/* The path of a sequence's job file, to be freed. NULL on failure: STATUS_USAGE if there is none.
 */
char *catalogue_find(const char *number, Error *error);

/* Appends every A-number with its title, in order. */
bool catalogue_list(Pairs *entries, Error *error);

#endif
