/* The files that lie beside a result, and changing them durably. `path` is always the result's.
 * Each name returned is to be freed. */
#ifndef GAMECENSUS_STORE_CHECKPOINT_DISK_H
#define GAMECENSUS_STORE_CHECKPOINT_DISK_H

#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"
#include "store/arena.h"

/* 63 random bits, for names that no other run on any host will choose. */
int64_t disk_random(void);

/* `path` and a suffix. Where `path` is a symbolic link, the name lies beside its target, which need
 * not exist. */
char *disk_beside(const char *path, const char *suffix);

/* A fresh name for a file that is being written, and the removal of all such files. */
char *disk_temporary(const char *path);
void disk_remove_temporaries(const char *path);

/* Adds to `paths` those of the files in a folder whose names begin and end so. A missing folder is
 * empty. */
bool disk_list(const char *folder, const char *prefix, const char *suffix, Arena *paths,
               Error *error);

/* These move all the bytes, and try again as store/retry.h does. On failure errno says why. */
bool disk_read(int file, void *bytes, size_t size, off_t offset);
bool disk_write(int file, const void *bytes, size_t size, off_t offset);

/* Makes a new file with the bytes of another. */
bool disk_copy(const char *from, const char *to, Error *error);

/* Gives a written file the mode and group of the result `path`, if that exists, and syncs it. After
 * a failure its bytes may be lost, so it must be written anew. */
bool disk_sync_file(const char *temporary, const char *path, Error *error);

/* Syncs the folder that holds `name`. */
bool disk_sync_folder(const char *name, Error *error);

/* As rename or, unless `replace`, link. It tries again, and believes the file system rather than
 * the call, since NFS may report a failure for a call that it repeated. */
bool disk_name(const char *temporary, const char *name, bool replace);

/* Gives a synced file its name, and syncs that folder. Unless `replace`, an existing file of that
 * name is a failure. */
bool disk_publish(const char *temporary, const char *name, bool replace, Error *error);

/* Sets "cannot VERB NAME: " and what errno says. Returns false, and keeps errno. */
bool disk_fail(Error *error, const char *verb, const char *name);

#endif
