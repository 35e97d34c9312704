/* Words as people type them, and what to suggest for a misspelt one. */
#ifndef GAMECENSUS_BASE_WORD_H
#define GAMECENSUS_BASE_WORD_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

/* Leaves out the spaces around the first `*length` bytes: returns where the rest begins, and sets
 * its length. */
const char *word_span(const char *text, size_t *length);

/* A copy, to be freed, of the first `length` bytes without their surrounding spaces. */
char *word_trim(const char *text, size_t length);

/* A trimmed copy, to be freed, in lower case, with '-' for '_' and 'e' for the accent of misère. */
char *word_fold(const char *text);

/* Whether the two fold alike. */
bool word_same(const char *a, const char *b);

/* Collects the words that `typed` might have meant. Set `typed`, and zero the rest. */
typedef struct {
    const char *typed;
    const char *closest; /* NULL while none is close */
    size_t distance;
    char all[512]; /* those offered, separated by commas, as far as they fit */
} Guess;

/* True if `word` is the one typed. Otherwise remembers it, so it must outlive the guess. */
bool guess_offer(Guess *guess, const char *word);

/* Sets STATUS_USAGE and "unknown NOUN 'typed'", with the closest word or else with all of them. */
void guess_explain(const Guess *guess, const char *noun, Error *error);

#endif
