#include "store/hdf5/open_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "store/checksum.h"
#include "store/retry.h"

bool open_file_ok(const OpenFile *file, Error *error)
{
    const Hdf *hdf = &file->hdf;
    if (hdf->system_error)
        return error_set(error, STATUS_FAILED, "cannot read %s: %s", file->path, hdf_problem(hdf));
    if (hdf->failed)
        return error_set(error, STATUS_FAILED, "%s is damaged: %s", file->path, hdf->problem);
    return true;
}

static bool identify(OpenFile *file, Error *error)
{
    Hdf *hdf = &file->hdf;
    bool ours = hdf_has(hdf, hdf->root, "format", H5T_STRING) &&
                !strcmp(hdf_get_text(hdf, hdf->root, "format", &file->arena), FORMAT_NAME);
    if (!ours && !hdf->failed)
        return error_set(error, STATUS_USAGE, "%s is an HDF5 file, but not a gamecensus file",
                         file->path);
    int64_t version = hdf_get_integer(hdf, hdf->root, "format_version");
    if (version > FORMAT_VERSION)
        return error_set(error, STATUS_USAGE,
                         "%s has format version %" PRId64 ", and this gamecensus reads up to "
                         "version %d; use a newer gamecensus",
                         file->path, version, FORMAT_VERSION);
    file->state = hdf_get_text(hdf, hdf->root, "state", &file->arena);
    file->plan_digest = hdf_get_text(hdf, hdf->root, "plan_digest", &file->arena);
    return open_file_ok(file, error);
}

/* Whether the fault lies with the name that was given, and not with the disk. */
static bool names_no_file(int problem)
{
    return problem == ENOENT || problem == ENOTDIR || problem == EACCES || problem == ELOOP ||
           problem == ENAMETOOLONG;
}

OpenFile *open_file_new(const char *path, Fault *fault, Error *error)
{
    if (!hdf_has_signature(path)) {
        int problem = errno;
        *fault = (Fault){!problem, problem};
        if (problem)
            error_format(error, names_no_file(problem) ? STATUS_USAGE : STATUS_FAILED,
                         "cannot read %s: %s", path, strerror(problem));
        else
            error_format(error, STATUS_USAGE, "%s is not a gamecensus file, nor any HDF5 file",
                         path);
        return NULL;
    }
    OpenFile *file = alloc_zeroed(1, sizeof *file);
    file->path = arena_text(&file->arena, path);
    file->hdf = hdf_open(path);
    if (identify(file, error))
        return file;
    *fault = (Fault){file->hdf.failed && !file->hdf.system_error, file->hdf.system_error};
    open_file_close(file);
    return NULL;
}

void open_file_close(OpenFile *file)
{
    if (!file)
        return;
    for (size_t t = 0; t < file->table_count; t++)
        column_group_close(&file->column_groups[t]);
    hdf_close(&file->hdf);
    arena_free(&file->arena);
    free(file->units);
    free(file);
}

static bool is_complete(const OpenFile *file)
{
    return !strcmp(file->state, state_name(STATE_COMPLETE));
}

static hid_t open_tables_group(OpenFile *file)
{
    return hdf_group(&file->hdf, file->hdf.root, layout_tables_group(is_complete(file)));
}

bool open_file_tables(OpenFile *file, const Header *header, Error *error)
{
    Hdf *hdf = &file->hdf;
    bool complete = is_complete(file);
    hid_t group = open_tables_group(file);
    file->column_groups = arena_zeroed(&file->arena, header->table_count, sizeof(ColumnGroup));
    file->table_digests = arena_zeroed(&file->arena, header->table_count, sizeof(TableDigest));
    file->table_count = header->table_count;
    for (size_t t = 0; t < header->table_count; t++) {
        TableDigest *table_digest = &file->table_digests[t];
        table_digest->row_count = column_group_measure(hdf, group, &header->tables[t]);
        file->column_groups[t] =
            column_group_open(hdf, group, &header->tables[t], table_digest->row_count);
        if (complete)
            snprintf(table_digest->sha256, sizeof table_digest->sha256, "%s",
                     hdf_get_text(hdf, file->column_groups[t].group, "sha256", &file->arena));
    }
    hdf_release(hdf, group);
    return open_file_ok(file, error);
}

OpenFile *open_file_patiently(const char *path, const Header *header, Fault *fault, Error *error)
{
    for (Retry retry = {0};;) {
        OpenFile *file = open_file_new(path, fault, error);
        if (file && (!header || open_file_tables(file, header, error)))
            return file;
        if (file)
            *fault = (Fault){!file->hdf.system_error, file->hdf.system_error};
        open_file_close(file);
        if (!retry_after(&retry, fault->system_error))
            return NULL;
    }
}

static void reopen(OpenFile *file)
{
    for (size_t t = 0; t < file->table_count; t++)
        column_group_close(&file->column_groups[t]);
    hdf_close(&file->hdf);
    file->hdf = hdf_open(file->path);
    hid_t group = open_tables_group(file);
    for (ColumnGroup *at = file->column_groups; at < file->column_groups + file->table_count; at++)
        *at = column_group_open(&file->hdf, group, at->table, at->row_count);
    hdf_release(&file->hdf, group);
}

static const void *read_rows(OpenFile *file, size_t table, uint64_t first, size_t *count)
{
    const void *rows;
    for (Retry retry = {0};
         !(rows = column_group_read(&file->column_groups[table], first, count)) &&
         retry_after(&retry, file->hdf.system_error);)
        reopen(file);
    return rows;
}

const void *open_file_read(OpenFile *file, size_t table, Span span, size_t *count, Error *error)
{
    const void *rows = read_rows(file, table, span.first, count);
    *count = *count < span.count ? *count : span.count;
    return open_file_ok(file, error) ? rows : NULL;
}

static bool copy_rows(OpenFile *file, size_t table, Span span, RowSink *sink, Error *error)
{
    for (size_t count; span.count; span.first += count, span.count -= count) {
        const void *rows = open_file_read(file, table, span, &count, error);
        if (!rows || !sink->write(sink, table, rows, count, error))
            return false;
    }
    return true;
}

static bool check_row_counts(OpenFile *file, const Header *header, const Entries *entries,
                             Error *error)
{
    for (size_t t = 0; t < header->table_count; t++) {
        Count sum = 0;
        for (size_t i = 0; i < entries->count; i++)
            if (entries->outcomes[i].attempt >= 0)
                sum += entries->row_counts[i * header->table_count + t];
        if (header->tables[t].from_units && sum != file->table_digests[t].row_count)
            return error_set(error, STATUS_MISMATCH,
                             "%s is damaged: its units do not account for the rows of table %s",
                             file->path, header->tables[t].name);
    }
    return true;
}

static bool check_counters(OpenFile *file, const StoredJob *stored, const Entries *entries,
                           Error *error)
{
    for (size_t i = 0; i < entries->count; i++) {
        const Outcome *outcome = &entries->outcomes[i];
        const Count *counters = entries->counters + i * stored->counter_length;
        if (outcome->attempt >= 0 &&
            outcome->checksum !=
                hash_unit(stored, entries->units[i], counters, outcome->rows_checksum))
            return error_set(error, STATUS_MISMATCH,
                             "%s is damaged: unit %" PRIu64 " does not match its checksum",
                             file->path, entries->units[i]);
    }
    return true;
}

static bool check_rows(OpenFile *file, const Header *header, const Entries *entries, Error *error)
{
    Span *spans = alloc_zeroed(header->table_count, sizeof *spans);
    bool good = true;
    for (size_t i = 0; good && i < entries->count; i++) {
        if (entries->outcomes[i].attempt < 0)
            continue;
        RowsChecksum *checksum = rows_checksum_new(header->tables, header->table_count);
        for (size_t t = 0; good && t < header->table_count; t++) {
            spans[t].first += spans[t].count;
            spans[t].count = entries->row_counts[i * header->table_count + t];
            good = copy_rows(file, t, spans[t], rows_checksum_sink(checksum), error);
        }
        if (rows_checksum_end(checksum) != entries->outcomes[i].rows_checksum && good)
            good =
                error_set(error, STATUS_MISMATCH,
                          "%s is damaged: the rows of unit %" PRIu64 " do not match their checksum",
                          file->path, entries->units[i]);
    }
    free(spans);
    return good;
}

bool open_file_read_entries(OpenFile *file, const StoredJob *stored, bool deep, Entries *entries,
                            Error *error)
{
    const Header *header = &stored->header;
    *entries = layout_read_entries(&file->hdf, header);
    return open_file_ok(file, error) && check_row_counts(file, header, entries, error) &&
           check_counters(file, stored, entries, error) &&
           (!deep || check_rows(file, header, entries, error));
}

bool open_file_check_table(OpenFile *file, size_t table, Error *error)
{
    const TableDigest *table_digest = &file->table_digests[table];
    ColumnGroup *columns = &file->column_groups[table];
    Hash *hash = hash_new();
    size_t count;
    for (uint64_t first = 0; first < table_digest->row_count; first += count) {
        const void *rows = read_rows(file, table, first, &count);
        if (!rows)
            break;
        hash_add(hash, rows, count * columns->table->row_size);
    }
    char found[DIGEST_TEXT_SIZE];
    hash_end_text(hash, found);
    return open_file_ok(file, error) &&
           (!strcmp(found, table_digest->sha256) ||
            error_set(error, STATUS_MISMATCH, "%s is damaged: table %s does not match the digest",
                      file->path, columns->table->name));
}
