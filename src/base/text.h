/* Text that was copied from a web page or a typeset document. */
#ifndef GAMECENSUS_BASE_TEXT_H
#define GAMECENSUS_BASE_TEXT_H

#include <stddef.h>

/* A list of these ends with {0}. */
typedef struct {
    const char *from, *to;
} Replacement;

/* Turns the spaces of Unicode, such as the no-break one, into plain ones, and drops the characters
 * that cannot be seen. */
extern const Replacement text_spaces[];

/* Turns typeset dashes, quotes and dots into those of a keyboard. */
extern const Replacement text_punctuation[];

/* A copy, to be freed, after one pass of the replacements in `lists`, which ends with NULL. The
 * first that fits is taken, in any letter case. NULL if memory is short. */
char *text_replace(const char *text, const Replacement *const lists[]);

#endif
