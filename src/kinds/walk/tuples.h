/* A walk's numeric keys. Each is a list of items, and an item is one range or several with a
 * separator between them: 1..4, the leaper 1:2..9+1:1, the starts 1+5..8. It stands for every
 * combination of its parts, with the last changing fastest. */
#ifndef GAMECENSUS_KINDS_WALK_TUPLES_H
#define GAMECENSUS_KINDS_WALK_TUPLES_H

#include "job/job.h"

typedef struct {
    Range *parts;
    size_t part_count;
    int64_t end; /* the number of tuples in this item and those before it */
} TupleItem;

typedef struct {
    TupleItem *items;
    size_t item_count;
    size_t most_parts;
    int64_t length; /* of the whole list; one too long for a sweep is only known to be so */
    /* Whether the first part, and any later part, is a range or differs between items. */
    bool first_swept, rest_swept;
} Tuples;

/* The one spelling of an item whose numbers lie in [min, max], to be freed; NULL on failure. */
char *tuple_normalise(const char *text, char separator, int64_t min, int64_t max, Error *error);

/* Reads a key that the job has validated. Release with tuples_free. */
Tuples tuples_of(const Job *job, const char *key);
void tuples_free(Tuples *tuples);

/* Writes the tuple at a place in the list, and returns its number of parts. */
size_t tuples_at(const Tuples *tuples, int64_t place, int64_t *values);

/* The key's text with the run of one part cut or extended to end at `last`; to be freed. NULL if
 * the run begins later. */
char *tuples_ending_at(const Tuples *tuples, char separator, size_t part, int64_t last);

#endif
