#include "store/stored_job.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "store/checkpoint/parts.h"
#include "store/row_index.h"

const char *state_name(State state)
{
    static const char *const names[] = {
        [STATE_PARTIAL] = "partial", [STATE_SHARD] = "shard", [STATE_COMPLETE] = "complete"};
    return names[state];
}

static bool read_state(Source *source, State *state, Error *error)
{
    if (!strcmp(source->state, PART_STATE))
        return error_set(error, STATUS_USAGE,
                         "%s is one checkpoint of a job; name the job's own file instead",
                         source->path);
    for (*state = STATE_PARTIAL; *state <= STATE_COMPLETE; ++*state)
        if (!strcmp(source->state, state_name(*state)))
            return true;
    hdf_fail(&source->hdf, "its state is unknown");
    return source_sound(source, error);
}

/* A record with the file's job and plan, and no unit done. */
static Record *read_header(Source *source, Error *error)
{
    State state = STATE_PARTIAL;
    if (!read_state(source, &state, error))
        return NULL;
    Pool pool = {0};
    Header header = layout_read_header(&source->hdf, state == STATE_COMPLETE, &pool);
    if (state != STATE_PARTIAL && (state == STATE_SHARD) != (header.shard.count > 0))
        hdf_fail(&source->hdf, "its state does not suit its shard");
    Record *record = source_sound(source, error) ? record_new(source->path, &header) : NULL;
    pool_free(&pool);
    if (record)
        record->state = state;
    return record;
}

static bool check_plan(const Record *record, const Source *source, Error *error)
{
    return !strcmp(record->plan_digest, source->plan_digest) ||
           error_set(error, STATUS_MISMATCH,
                     "%s is damaged: its job and units do not match its plan_digest", source->path);
}

static bool check_digest(Record *record, Source *source, bool deep, Error *error)
{
    const char *stored = hdf_get_text(&source->hdf, source->hdf.root, "digest", &source->pool);
    if (!source_sound(source, error))
        return false;
    hash_results(&record->header, source->seals, record->digest);
    if (strcmp(stored, record->digest) != 0)
        return error_set(error, STATUS_MISMATCH,
                         "%s is damaged: its tables do not match its digest", source->path);
    for (size_t t = 0; deep && t < record->header.table_count; t++)
        if (!(record->shelves->checked[t] = source_check_table(source, t, error)))
            return false;
    return true;
}

static bool check_all_done(const Record *record, Error *error)
{
    for (size_t unit = 0; unit < record->header.plan.unit_count; unit++)
        if (record_done(record, unit) != shard_owns(record->header.shard, unit))
            return error_set(error, STATUS_MISMATCH, "%s is damaged: unit %zu is %s", record->path,
                             unit, record_done(record, unit) ? "of another shard" : "missing");
    return true;
}

/* Takes the source. */
static bool read_finished(Record *record, Source *source, bool deep, Error *error)
{
    Entries entries = {0};
    bool good = source_open_tables(source, &record->header, error) &&
                source_read_entries(source, record, deep, &entries, error) &&
                (record->state != STATE_COMPLETE || check_digest(record, source, deep, error));
    if (good)
        good = record_enter_file(record, source, &entries, error) && check_all_done(record, error);
    else
        source_close(source);
    entries_free(&entries);
    return good;
}

static Record *read_file(const char *path, bool deep, Error *error)
{
    Fault fault;
    Source *source = source_open(path, &fault, error);
    Record *record = source ? read_header(source, error) : NULL;
    bool good = record && check_plan(record, source, error);
    if (good && record->state != STATE_PARTIAL)
        good = read_finished(record, source, deep, error);
    else
        source_close(source);
    if (good)
        return record;
    if (!deep)
        error_as_damage(error);
    if (error->status != STATUS_USAGE)
        error_format(
            error, error->status,
            "%s; if this lasts, restore it from a copy, or move it away and run its job again",
            error->message);
    record_close(record);
    return NULL;
}

static ino_t inode_of(const char *path)
{
    struct stat info;
    return stat(path, &info) ? 0 : info.st_ino;
}

Record *record_open(const char *path, ReadMode mode, Notice *notice, Error *error)
{
    bool deep = mode == READ_VERIFY;
    ino_t inode = inode_of(path);
    Record *record = read_file(path, deep, error);
    if (!record || record->state != STATE_PARTIAL || mode == READ_FILE)
        return record;
    bool good = parts_load(record, deep ? PARTS_VERIFY : PARTS_GLANCE, notice, error);
    if (good && inode == inode_of(path))
        return record;
    record_close(record);
    /* If the file was replaced, the job has just finished and taken its parts away. */
    return good ? read_file(path, deep, error) : NULL;
}
