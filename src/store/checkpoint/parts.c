#include "store/checkpoint/parts.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/checkpoint/disk.h"
#include "store/retry.h"
#include "store/row_index.h"

#define DAMAGED_SUFFIX ".damaged"

typedef struct {
    StoredJob *stored;
    PartsMode mode;
    Notice *notice;
    const char *folder;
    Arena seen, damaged; /* paths */
} Loading;

static bool belongs(const OpenFile *part, const StoredJob *stored)
{
    return !strcmp(part->state, PART_STATE) && !strcmp(part->plan_digest, stored->plan_digest);
}

static bool within_shard(const Entries *entries, Shard shard)
{
    for (size_t i = 0; i < entries->count; i++)
        if (!shard_owns(shard, entries->units[i]))
            return false;
    return true;
}

static bool refuse_foreign(const Loading *loading, const char *path, Error *error)
{
    return error_set(error, STATUS_USAGE,
                     "%s is a checkpoint of another job, or of this one cut into other units; if "
                     "it is no longer wanted, remove the folder %s, and otherwise choose another "
                     "file with -o",
                     path, loading->folder);
}

static bool load_part(Loading *loading, const char *path, Fault *fault, Error *error)
{
    StoredJob *stored = loading->stored;
    OpenFile *part = open_file_new(path, fault, error);
    if (!part)
        return false;
    *fault = (Fault){0};
    Entries entries = {0};
    bool good = belongs(part, stored) || refuse_foreign(loading, path, error);
    if (good) {
        good = open_file_tables(part, &stored->header, error) &&
               open_file_read_entries(part, stored, loading->mode != PARTS_GLANCE, &entries, error);
        *fault = (Fault){!good && !part->hdf.system_error, part->hdf.system_error};
    }
    if (good && !within_shard(&entries, stored->header.shard))
        good = refuse_foreign(loading, path, error);
    if (good)
        good = stored_enter_file(stored, part, &entries, error);
    else
        open_file_close(part);
    entries_free(&entries);
    return good;
}

/* Fails only where the stored job must not be used. */
static bool try_part(Loading *loading, const char *path, Error *error)
{
    Fault fault;
    bool loaded;
    for (Retry retry = {0}; !(loaded = load_part(loading, path, &fault, error)) &&
                            retry_after(&retry, fault.system_error);)
        continue;
    if (!loaded && fault.damaged) /* or it was only misread */
        loaded = load_part(loading, path, &fault, error);
    if (loaded || fault_is_missing(fault))
        return true;
    if (!fault.damaged)
        return false;
    if (error->status == STATUS_USAGE)
        error_format(error, STATUS_FAILED, "%s is damaged: it does not begin as HDF5", path);
    if (loading->mode == PARTS_VERIFY)
        return false;
    arena_text(&loading->damaged, path);
    error_format(error, STATUS_OK, "%s; its units will be computed again", error->message);
    if (loading->notice)
        loading->notice(error->message);
    return true;
}

static bool was_seen(const Loading *loading, const char *path)
{
    for (size_t i = 0; i < loading->seen.count; i++)
        if (!strcmp(loading->seen.blocks[i], path))
            return true;
    return false;
}

static bool load_unseen(Loading *loading, Error *error)
{
    Arena paths = {0};
    bool good = disk_list(loading->folder, "", ".h5", &paths, error);
    for (size_t i = 0; good && i < paths.count; i++)
        if (!was_seen(loading, paths.blocks[i]))
            good = try_part(loading, arena_text(&loading->seen, paths.blocks[i]), error);
    arena_free(&paths);
    return good;
}

static void set_aside(const char *path)
{
    char *aside = alloc_printf("%s" DAMAGED_SUFFIX, path);
    rename(path, aside); /* if this fails, the next run only warns again */
    free(aside);
}

bool parts_load(StoredJob *stored, PartsMode mode, Notice *notice, Error *error)
{
    /* A running writer removes a part only after its replacement is there. So list again until
     * nothing is new, or the writer has shown that it can outrun us. */
    enum { MAX_LISTINGS = 20 };
    char *folder = disk_beside(stored->path, PARTS_FOLDER_SUFFIX);
    Loading loading = {.stored = stored, .mode = mode, .notice = notice, .folder = folder};
    bool good = true;
    size_t seen = SIZE_MAX;
    for (int i = 0; good && seen != loading.seen.count && i < MAX_LISTINGS; i++) {
        seen = loading.seen.count;
        good = load_unseen(&loading, error);
    }
    for (size_t i = 0; good && mode == PARTS_RESUME && i < loading.damaged.count; i++)
        set_aside(loading.damaged.blocks[i]);
    arena_free(&loading.damaged);
    arena_free(&loading.seen);
    free(folder);
    return good;
}

bool parts_make_folder(const char *path, Error *error)
{
    char *folder = disk_beside(path, PARTS_FOLDER_SUFFIX);
    int failed;
    for (Retry retry = {0}; (failed = mkdir(folder, 0777)) && retry_after(&retry, errno);)
        continue;
    bool made = failed ? errno == EEXIST || disk_fail(error, "create", folder)
                       : disk_sync_folder(folder, error);
    free(folder);
    return made;
}

char *parts_new_name(const StoredJob *stored, Error *error)
{
    char name[64];
    snprintf(name, sizeof name, PARTS_FOLDER_SUFFIX "/%016" PRIx64 ".h5", (uint64_t)disk_random());
    return parts_make_folder(stored->path, error) ? disk_beside(stored->path, name) : NULL;
}

static Arena list_parts(const char *path)
{
    char *folder = disk_beside(path, PARTS_FOLDER_SUFFIX);
    Arena paths = {0};
    Error ignored;
    disk_list(folder, "", ".h5", &paths, &ignored);
    free(folder);
    return paths;
}

bool parts_exist(const char *path)
{
    Arena paths = list_parts(path);
    bool exist = paths.count;
    arena_free(&paths);
    return exist;
}

char *parts_plan_name(const char *path)
{
    return disk_beside(path, PARTS_FOLDER_SUFFIX "/plan");
}

bool parts_copy_plan(const StoredJob *stored, Error *error)
{
    char *temporary = disk_temporary(stored->path), *name = parts_plan_name(stored->path);
    bool good;
    for (Retry retry = {0}; !(good = disk_copy(stored->path, temporary, error) &&
                                     disk_sync_file(temporary, stored->path, error)) &&
                            retry_after(&retry, errno);)
        unlink(temporary);
    good = good && parts_make_folder(stored->path, error) &&
           disk_publish(temporary, name, true, error);
    unlink(temporary);
    free(temporary);
    free(name);
    return good;
}

bool parts_read_tables(const char *path, Header *header, Arena *arena)
{
    Arena paths = list_parts(path);
    char digest[DIGEST_TEXT_SIZE] = "";
    if (paths.count)
        hash_plan(header, digest);
    bool found = false;
    for (size_t i = 0; !found && i < paths.count; i++) {
        Fault fault;
        Error ignored;
        OpenFile *part = open_file_patiently(paths.blocks[i], NULL, &fault, &ignored);
        if (part && !strcmp(part->plan_digest, digest)) {
            layout_read_tables(&part->hdf, false, header, arena);
            found = !part->hdf.failed;
        }
        open_file_close(part);
    }
    arena_free(&paths);
    return found;
}

static bool is_disposable(const StoredJob *stored, const char *path)
{
    Fault fault;
    Error ignored;
    OpenFile *part = open_file_patiently(path, NULL, &fault, &ignored);
    bool disposable = part ? belongs(part, stored) : fault.damaged;
    open_file_close(part);
    return disposable;
}

void parts_remove(const StoredJob *stored)
{
    char *folder = disk_beside(stored->path, PARTS_FOLDER_SUFFIX);
    Arena paths = {0};
    Error ignored;
    disk_list(folder, "", DAMAGED_SUFFIX, &paths, &ignored);
    disk_list(folder, "", PARTS_STATE_SUFFIX, &paths, &ignored);
    size_t worthless = paths.count;
    disk_list(folder, "", ".h5", &paths, &ignored);
    for (size_t i = 0; i < paths.count; i++)
        if (i < worthless || is_disposable(stored, paths.blocks[i]))
            unlink(paths.blocks[i]);
    unlink(arena_keep(&paths, parts_plan_name(stored->path)));
    rmdir(folder);
    arena_free(&paths);
    free(folder);
}
