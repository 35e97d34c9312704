/* The folder FILE.h5.parts. */
#ifndef GAMECENSUS_STORE_CHECKPOINT_PARTS_H
#define GAMECENSUS_STORE_CHECKPOINT_PARTS_H

#include "store/stored_job.h"

/* What to do about damage. */
typedef enum {
    PARTS_GLANCE, /* pass over a damaged part; read no rows */
    PARTS_VERIFY, /* fail */
    PARTS_RESUME, /* set it aside; only for the holder of the lock */
} PartsMode;

/* Enters every part into the stored job. Fails as stored_open does. */
bool parts_load(StoredJob *stored, PartsMode mode, Notice *notice, Error *error);

/* Makes the folder if need be, and returns a new part's path, to be freed. NULL on failure. */
char *parts_new_name(const StoredJob *stored, Error *error);

/* Removes the folder of a finished stored job as far as it can, and spares what is not the stored
 * job's. */
void parts_remove(const StoredJob *stored);

#endif
