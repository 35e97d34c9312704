/* A flat list of names and texts: the form in which a job is stored and sent between ranks. */
#ifndef GAMECENSUS_BASE_PAIRS_H
#define GAMECENSUS_BASE_PAIRS_H

#include <stddef.h>

typedef struct {
    char *name, *text; /* owned; never NULL, though the text may be empty */
} Pair;

/* Empty when zeroed. */
typedef struct {
    Pair *items; /* owned */
    size_t count;
} Pairs;

/* Appends copies of both. */
void pairs_add(Pairs *pairs, const char *name, const char *text);
/* The first text under that name, or NULL. */
const char *pairs_find(const Pairs *pairs, const char *name);
/* Leaves the list empty. */
void pairs_free(Pairs *pairs);

#endif
