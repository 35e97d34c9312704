/* A leaper as text: M:N or a name, or several of those joined by +. */
#ifndef GAMECENSUS_KINDS_WALK_LEAPER_H
#define GAMECENSUS_KINDS_WALK_LEAPER_H

#include "games/walk/walk.h"

enum { LEAPER_TEXT_SIZE = 128 }; /* the width of the summary's column */

/* The one spelling of an item of the key `leaper`, to be freed: numbers, which may be ranges, in
 * the order given. NULL on failure. */
char *leaper_normalise(const char *text, Error *error);

/* Writes one of the leapers that such an item stands for, and returns `text`. */
char *leaper_format(const Leaper *leaper, char text[LEAPER_TEXT_SIZE]);

#endif
