/* What writer.c shares with merge.c. */
#ifndef GAMECENSUS_STORE_WRITER_PRIVATE_H
#define GAMECENSUS_STORE_WRITER_PRIVATE_H

#include "store/checkpoint/lock.h"
#include "store/checkpoint/pending_rows.h"

typedef struct ResultWriter ResultWriter;

struct ResultWriter {
    StoredJob *stored;
    Lock *lock; /* NULL without a file, and once finished */
    Spool *spool;
    int64_t attempt;
    size_t *accepted; /* the units, in the order in which they came */
    atomic_size_t accepted_count;
    size_t saved_count; /* of them, in checkpoints */
};

/* As writer_accept, for a unit of any attempt. Fills in the outcome's checksums. */
bool writer_enter(ResultWriter *writer, size_t unit, Outcome outcome, const Count *counters,
                  PendingRows *rows, Error *error);

#endif
