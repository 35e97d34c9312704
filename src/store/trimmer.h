/* Cuts rows down to the tables and columns that an older file was begun with. */
#ifndef GAMECENSUS_STORE_TRIMMER_H
#define GAMECENSUS_STORE_TRIMMER_H

#include "base/table.h"

typedef struct {
    RowSink sink; /* takes rows of `given` */
    const Table *given;
    const Table *kept; /* the first of those tables, each with its first columns */
    size_t kept_count;
    unsigned dropped; /* a bit for each further table to leave out */
    RowSink *onward;
} Trimmer;

Trimmer trimmer_make(const Table *given, const Table *kept, size_t kept_count, RowSink *onward);

#endif
