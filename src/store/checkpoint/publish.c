#include "store/checkpoint/publish.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "store/checkpoint/disk.h"
#include "store/checkpoint/parts.h"
#include "store/retry.h"
#include "store/row_index.h"

/* Levels of deflate: a part is written often and soon removed, and a result is kept. */
enum { PART_LEVEL = 1, FINISHED_LEVEL = 4 };

/* What goes into one file. */
typedef struct {
    StoredJob *stored;
    bool part;
    State state;   /* unless it is a part */
    size_t *units; /* whose outcomes and rows it holds, rising */
    size_t unit_count;
    const StopFlag *stop;
} FileContents;

typedef struct {
    RowSink sink;
    const StopFlag *stop;
    Hdf *hdf;
    ColumnGroup *column_groups;
    Hash **hashes; /* NULL unless the file is complete */
} TableSink;

static bool is_complete(const FileContents *contents)
{
    return !contents->part && contents->state == STATE_COMPLETE;
}

/* A part lists only its own units, and any other file the whole plan. */
static Entries list_entries(const FileContents *contents)
{
    const StoredJob *stored = contents->stored;
    const Header *header = &stored->header;
    size_t length = stored->counter_length;
    Entries entries =
        entries_new(header, contents->part ? contents->unit_count : header->plan.unit_count);
    for (size_t i = 0; i < entries.count; i++) {
        entries.units[i] = contents->part ? contents->units[i] : i;
        entries.outcomes[i].attempt = entries.outcomes[i].rank = -1;
    }
    for (size_t k = 0; k < contents->unit_count; k++) {
        size_t unit = contents->units[k], i = contents->part ? k : unit;
        entries.outcomes[i] = stored->outcomes[unit];
        memcpy(entries.counters + i * length, stored->counters + unit * length,
               length * sizeof(Count));
        for (size_t t = 0; t < header->table_count; t++)
            entries.row_counts[i * header->table_count + t] = stored_spans(stored, unit)[t].count;
    }
    entries.attempts = alloc_zeroed(stored->attempt_count, sizeof(Attempt));
    for (; entries.attempt_count < stored->attempt_count; entries.attempt_count++)
        entries.attempts[entries.attempt_count] = stored->attempts[entries.attempt_count];
    return entries;
}

static void write_units(Hdf *hdf, const FileContents *contents)
{
    const Header *header = &contents->stored->header;
    hid_t units = hdf_group(hdf, hdf->root, "units");
    if (!contents->part)
        layout_write_plan(hdf, units, header);
    Entries entries = list_entries(contents);
    layout_write_entries(hdf, units, header, &entries);
    entries_free(&entries);
    hdf_release(hdf, units);
}

static bool write_rows(RowSink *sink, size_t table, const void *rows, size_t count, Error *error)
{
    TableSink *tables = (TableSink *)sink;
    column_group_append(&tables->column_groups[table], rows, count);
    if (tables->hashes)
        hash_add(tables->hashes[table], rows, count * tables->column_groups[table].table->row_size);
    /* write_file reports what has stuck to the file. */
    return !tables->hdf->failed && stop_poll(tables->stop, error);
}

static uint64_t count_rows(const FileContents *contents, size_t table)
{
    if (is_complete(contents))
        return stored_count_rows(contents->stored, table);
    uint64_t count = 0;
    for (size_t i = 0; i < contents->unit_count; i++)
        count += stored_spans(contents->stored, contents->units[i])[table].count;
    return count;
}

static bool copy_units(const FileContents *contents, RowSink *sink, Error *error)
{
    const StoredJob *stored = contents->stored;
    for (size_t i = 0; i < contents->unit_count; i++)
        if (!stop_poll(contents->stop, error) ||
            !stored_copy_rows(stored, contents->units[i], sink, error))
            return false;
    return !is_complete(contents) ||
           stored_copy_rows(stored, stored_gather_unit(stored), sink, error);
}

/* Sets the digest of a complete file. */
static bool write_tables(Hdf *hdf, const FileContents *contents, char *digest, Error *error)
{
    const Header *header = &contents->stored->header;
    bool complete = is_complete(contents);
    Arena arena = {0};
    TableDigest *table_digests = arena_zeroed(&arena, header->table_count, sizeof *table_digests);
    TableSink tables = {{write_rows},
                        contents->stop,
                        hdf,
                        arena_zeroed(&arena, header->table_count, sizeof(ColumnGroup)),
                        complete ? arena_zeroed(&arena, header->table_count, sizeof(Hash *))
                                 : NULL};
    hid_t group = hdf_group(hdf, hdf->root, layout_tables_group(complete));
    for (size_t t = 0; t < header->table_count; t++) {
        table_digests[t].row_count = count_rows(contents, t);
        tables.column_groups[t] =
            column_group_open(hdf, group, &header->tables[t], table_digests[t].row_count);
        hdf_put_integer(hdf, tables.column_groups[t].group, "from_units",
                        header->tables[t].from_units);
        if (complete)
            tables.hashes[t] = hash_new();
    }
    bool good = copy_units(contents, &tables.sink, error);
    for (size_t t = 0; t < header->table_count; t++) {
        if (complete) {
            hash_end_text(tables.hashes[t], table_digests[t].sha256);
            hdf_put_text(hdf, tables.column_groups[t].group, "sha256", table_digests[t].sha256);
        }
        column_group_close(&tables.column_groups[t]);
    }
    hdf_release(hdf, group);
    if (complete)
        hash_results(header, table_digests, digest);
    arena_free(&arena);
    return good;
}

/* Sets *problem to the system's error where the writing failed, and otherwise to 0. */
static bool write_file(const FileContents *contents, const char *temporary, char *digest,
                       int *problem, Error *error)
{
    const StoredJob *stored = contents->stored;
    bool finished = !contents->part && contents->state != STATE_PARTIAL;
    Hdf hdf = hdf_create(temporary, finished ? FINISHED_LEVEL : PART_LEVEL);
    hdf_put_text(&hdf, hdf.root, "format", FORMAT_NAME);
    hdf_put_integer(&hdf, hdf.root, "format_version", FORMAT_VERSION);
    hdf_put_text(&hdf, hdf.root, "state",
                 contents->part ? PART_STATE : state_name(contents->state));
    hdf_put_text(&hdf, hdf.root, "plan_digest", stored->plan_digest);
    if (!contents->part)
        layout_write_job(&hdf, &stored->header);
    write_units(&hdf, contents);
    bool good = write_tables(&hdf, contents, digest, error);
    if (!contents->part)
        hdf_put_text(&hdf, hdf.root, "digest", digest);
    hdf_close(&hdf);
    *problem = hdf.system_error;
    if (hdf.failed)
        return error_set(error, STATUS_FAILED, "cannot write %s%s: %s",
                         contents->part ? "a checkpoint of " : "", stored->path, hdf_problem(&hdf));
    if (good && !(good = disk_sync_file(temporary, stored->path, error)))
        *problem = errno;
    return good;
}

/* Opens the new file as the place of its units' rows. Takes contents->units. */
static bool adopt(FileContents *contents, const char *name, Error *error)
{
    Fault fault;
    OpenFile *file = open_file_patiently(name, &contents->stored->header, &fault, error);
    if (!file) {
        error->status = STATUS_FAILED;
        return false;
    }
    file->units = contents->units;
    file->unit_count = contents->unit_count;
    contents->units = NULL;
    stored_place_file(contents->stored, file);
    return true;
}

/* Takes the name, which is NULL after a failure, and contents->units. */
static bool publish(FileContents *contents, char *name, Error *error)
{
    StoredJob *stored = contents->stored;
    bool first = !contents->part && contents->state == STATE_PARTIAL;
    char digest[DIGEST_TEXT_SIZE] = "";
    bool good = false, again = name;
    for (Retry retry = {0}; again;) {
        char *temporary = disk_temporary(stored->path);
        int problem;
        good = write_file(contents, temporary, digest, &problem, error) &&
               disk_publish(temporary, name, !first, error);
        unlink(temporary);
        free(temporary);
        again = !good && retry_after(&retry, problem);
    }
    good = good && (first || adopt(contents, name, error));
    if (good)
        memcpy(stored->digest, digest, sizeof digest);
    free(contents->units);
    free(name);
    return good;
}

bool publish_plan(StoredJob *stored, Error *error)
{
    FileContents contents = {.stored = stored, .state = STATE_PARTIAL};
    return publish(&contents, disk_beside(stored->path, ""), error);
}

static int compare_units(const void *a, const void *b)
{
    size_t x = *(const size_t *)a, y = *(const size_t *)b;
    return (x > y) - (x < y);
}

bool publish_part(StoredJob *stored, const size_t *units, size_t count, const StopFlag *stop,
                  Error *error)
{
    size_t *sorted = alloc_zeroed(count, sizeof *sorted), distinct = 0;
    for (size_t i = 0; i < count; i++)
        sorted[i] = units[i];
    qsort(sorted, count, sizeof *sorted, compare_units);
    for (size_t i = 0; i < count; i++)
        if (!distinct || sorted[i] != sorted[distinct - 1])
            sorted[distinct++] = sorted[i];
    FileContents contents = {
        .stored = stored, .part = true, .units = sorted, .unit_count = distinct, .stop = stop};
    return publish(&contents, parts_new_name(stored, error), error);
}

bool publish_finished(StoredJob *stored, State state, Error *error)
{
    FileContents contents = {.stored = stored, .state = state};
    contents.units = alloc_zeroed(stored->done_count, sizeof *contents.units);
    for (size_t unit = 0; unit < stored->header.plan.unit_count; unit++)
        if (stored_done(stored, unit))
            contents.units[contents.unit_count++] = unit;
    return publish(&contents, disk_beside(stored->path, ""), error);
}
