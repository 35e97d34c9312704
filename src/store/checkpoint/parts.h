/* The folder FILE.h5.parts. */
#ifndef GAMECENSUS_STORE_CHECKPOINT_PARTS_H
#define GAMECENSUS_STORE_CHECKPOINT_PARTS_H

#include "store/arena.h"
#include "store/contents.h"

#define PARTS_FOLDER_SUFFIX ".parts"
#define PARTS_STATE_SUFFIX ".state" /* of a unit's saved state, which lies there too */

/* What to do about damage. */
typedef enum {
    PARTS_GLANCE, /* pass over a damaged part; read no rows */
    PARTS_VERIFY, /* fail */
    PARTS_RESUME, /* set it aside; only for the holder of the lock */
} PartsMode;

/* Enters every part into the stored job. Fails as stored_open does. */
bool parts_load(StoredJob *stored, PartsMode mode, Notice *notice, Error *error);

/* Makes the folder of the result file `path`, unless it is there. */
bool parts_make_folder(const char *path, Error *error);

/* Makes the folder if need be, and returns a new part's path, to be freed. NULL on failure. */
char *parts_new_name(const StoredJob *stored, Error *error);

/* Whether the result file `path` has any part. */
bool parts_exist(const char *path);

/* The name, to be freed, of the copy of the partial file that lets its parts outlive it. */
char *parts_plan_name(const char *path);
/* Writes that copy, durably. */
bool parts_copy_plan(const StoredJob *stored, Error *error);

/* Gives a header the tables of a part that has its plan, if there is one. The arena owns them. */
bool parts_read_tables(const char *path, Header *header, Arena *arena);

/* Removes the folder of a finished stored job as far as it can, and spares what is not the stored
 * job's. */
void parts_remove(const StoredJob *stored);

#endif
