#include "store/stored_job.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/checkpoint/parts.h"
#include "store/checkpoint/saved_state.h"
#include "store/retry.h"
#include "store/row_index.h"

bool stored_is_hdf5(const char *path)
{
    return hdf_has_signature(path);
}

void stored_close(StoredJob *stored)
{
    stored_free(stored);
}

uint64_t stored_row_count(const StoredJob *stored, size_t table)
{
    return stored_count_rows(stored, table);
}

static bool read_state(OpenFile *file, State *state, Error *error)
{
    if (!strcmp(file->state, PART_STATE))
        return error_set(error, STATUS_USAGE,
                         "%s is one checkpoint of a job; name the job's own file instead",
                         file->path);
    for (*state = STATE_PARTIAL; *state <= STATE_COMPLETE; ++*state)
        if (!strcmp(file->state, state_name(*state)))
            return true;
    hdf_fail(&file->hdf, "its state is unknown");
    return open_file_ok(file, error);
}

/* A stored job with the file's job and plan, and no unit done. */
static StoredJob *read_header(OpenFile *file, Error *error)
{
    State state = STATE_PARTIAL;
    if (!read_state(file, &state, error))
        return NULL;
    Arena arena = {0};
    Header header = layout_read_header(&file->hdf, state == STATE_COMPLETE, &arena);
    if (state != STATE_PARTIAL && (state == STATE_SHARD) != (header.shard.count > 0))
        hdf_fail(&file->hdf, "its state does not suit its shard");
    StoredJob *stored = open_file_ok(file, error) ? stored_new(file->path, &header) : NULL;
    arena_free(&arena);
    if (stored)
        stored->state = state;
    return stored;
}

static bool check_plan(const StoredJob *stored, const OpenFile *file, Error *error)
{
    return !strcmp(stored->plan_digest, file->plan_digest) ||
           error_set(error, STATUS_MISMATCH,
                     "%s is damaged: its job and units do not match its plan_digest", file->path);
}

static bool check_digest(StoredJob *stored, OpenFile *file, bool deep, Error *error)
{
    const char *written = hdf_get_text(&file->hdf, file->hdf.root, "digest", &file->arena);
    if (!open_file_ok(file, error))
        return false;
    hash_results(&stored->header, file->table_digests, stored->digest);
    if (strcmp(written, stored->digest) != 0)
        return error_set(error, STATUS_MISMATCH,
                         "%s is damaged: its tables do not match its digest", file->path);
    for (size_t t = 0; deep && t < stored->header.table_count; t++)
        if (!(stored->row_index->checked[t] = open_file_check_table(file, t, error)))
            return false;
    return true;
}

static bool check_all_done(const StoredJob *stored, Error *error)
{
    for (size_t unit = 0; unit < stored->header.plan.unit_count; unit++)
        if (stored_done(stored, unit) != shard_owns(stored->header.shard, unit))
            return error_set(error, STATUS_MISMATCH, "%s is damaged: unit %zu is %s", stored->path,
                             unit, stored_done(stored, unit) ? "of another shard" : "missing");
    return true;
}

/* Sets *taken once the stored job has the file. */
static bool read_finished(StoredJob *stored, OpenFile *file, bool deep, bool *taken, Error *error)
{
    Entries entries = {0};
    *taken = open_file_tables(file, &stored->header, error) &&
             open_file_read_entries(file, stored, deep, &entries, error) &&
             (stored->state != STATE_COMPLETE || check_digest(stored, file, deep, error));
    bool good =
        *taken && stored_enter_file(stored, file, &entries, error) && check_all_done(stored, error);
    entries_free(&entries);
    return good;
}

/* NULL on failure, and then sets *problem to the system's error or 0. */
static StoredJob *read_once(const char *path, bool deep, int *problem, Error *error)
{
    Fault fault;
    OpenFile *file = open_file_new(path, &fault, error);
    StoredJob *stored = file ? read_header(file, error) : NULL;
    bool taken = false;
    bool good =
        stored && check_plan(stored, file, error) &&
        (stored->state == STATE_PARTIAL || read_finished(stored, file, deep, &taken, error));
    *problem = file ? file->hdf.system_error : fault.system_error;
    if (!taken)
        open_file_close(file);
    if (!good)
        stored_close(stored);
    return good ? stored : NULL;
}

static StoredJob *read_file(const char *path, bool deep, Error *error)
{
    int problem;
    Retry retry = {0};
    do {
        StoredJob *stored = read_once(path, deep, &problem, error);
        if (stored)
            return stored;
    } while (retry_after(&retry, problem));
    if (!deep)
        error_as_damage(error);
    if (error->status != STATUS_USAGE && !problem)
        error_format(
            error, error->status,
            "%s; if this lasts, restore it from a copy, or move it away and run its job again",
            error->message);
    return NULL;
}

static ino_t inode_of(const char *path)
{
    struct stat info;
    return stat(path, &info) ? 0 : info.st_ino;
}

StoredJob *stored_open(const char *path, ReadMode mode, Notice *notice, Error *error)
{
    bool deep = mode == READ_VERIFY;
    ino_t inode = inode_of(path);
    StoredJob *stored = read_file(path, deep, error);
    if (!stored || stored->state != STATE_PARTIAL || mode == READ_FILE)
        return stored;
    bool good = parts_load(stored, deep ? PARTS_VERIFY : PARTS_GLANCE, notice, error);
    if (good && inode == inode_of(path)) {
        saved_states_list(stored);
        return stored;
    }
    stored_close(stored);
    /* If the file was replaced, the job has just finished and taken its parts away. */
    return good ? read_file(path, deep, error) : NULL;
}

StoredJob *stored_open_lost(const char *path, Notice *notice)
{
    char *name = parts_plan_name(path);
    Error error = {0};
    StoredJob *stored =
        parts_exist(path) && access(name, F_OK) == 0 ? read_file(name, false, &error) : NULL;
    if (error.status && notice) {
        error_format(&error, STATUS_OK, "%s cannot be read, so the job is planned afresh", name);
        notice(error.message);
    }
    free(name);
    return stored;
}

StoredJob *stored_match_parts(const char *path, const Header *planned)
{
    Arena arena = {0};
    Header header = *planned;
    StoredJob *stored = parts_read_tables(path, &header, &arena) ? stored_new(path, &header) : NULL;
    arena_free(&arena);
    return stored;
}
