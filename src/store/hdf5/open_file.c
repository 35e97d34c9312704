#include "store/hdf5/open_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/checksum.h"

bool record_is_hdf5(const char *path)
{
    static const char signature[] = "\211HDF\r\n\032\n";
    char start[sizeof signature] = "";
    struct stat info;
    /* Reading from a pipe would use up what it holds. */
    FILE *file = !stat(path, &info) && S_ISREG(info.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    bool found = fread(start, sizeof signature - 1, 1, file) && !strcmp(start, signature);
    fclose(file);
    return found;
}

bool source_sound(const Source *source, Error *error)
{
    const Hdf *hdf = &source->hdf;
    if (hdf->system_error)
        return error_set(error, STATUS_FAILED, "cannot read %s: %s", source->path,
                         strerror(hdf->system_error));
    if (hdf->failed)
        return error_set(error, STATUS_FAILED, "%s is damaged: %s", source->path, hdf->problem);
    return true;
}

static bool identify(Source *source, Error *error)
{
    Hdf *hdf = &source->hdf;
    bool ours = hdf_has(hdf, hdf->root, "format", H5T_STRING) &&
                !strcmp(hdf_get_text(hdf, hdf->root, "format", &source->pool), FORMAT_NAME);
    if (!ours && !hdf->failed)
        return error_set(error, STATUS_USAGE, "%s is an HDF5 file, but not a gamecensus file",
                         source->path);
    int64_t version = hdf_get_integer(hdf, hdf->root, "format_version");
    if (version > FORMAT_VERSION)
        return error_set(error, STATUS_USAGE,
                         "%s has format version %" PRId64 ", and this gamecensus reads up to "
                         "version %d; use a newer gamecensus",
                         source->path, version, FORMAT_VERSION);
    source->state = hdf_get_text(hdf, hdf->root, "state", &source->pool);
    source->plan_digest = hdf_get_text(hdf, hdf->root, "plan_digest", &source->pool);
    return source_sound(source, error);
}

Source *source_open(const char *path, Fault *fault, Error *error)
{
    if (!record_is_hdf5(path)) {
        int problem = access(path, R_OK) ? errno : 0;
        *fault = !problem ? FAULT_DAMAGED : problem == ENOENT ? FAULT_MISSING : FAULT_OTHER;
        if (problem)
            error_format(error, STATUS_USAGE, "cannot read %s: %s", path, strerror(problem));
        else
            error_format(error, STATUS_USAGE, "%s is not a gamecensus file, nor any HDF5 file",
                         path);
        return NULL;
    }
    Source *source = alloc_zeroed(1, sizeof *source);
    source->path = pool_text(&source->pool, path);
    source->hdf = hdf_open(path);
    if (identify(source, error))
        return source;
    const Hdf *hdf = &source->hdf;
    *fault = hdf->failed && !hdf->system_error ? FAULT_DAMAGED
             : hdf->system_error == ENOENT     ? FAULT_MISSING
                                               : FAULT_OTHER;
    source_close(source);
    return NULL;
}

void source_close(Source *source)
{
    if (!source)
        return;
    for (size_t t = 0; t < source->table_count; t++)
        grid_close(&source->grids[t]);
    hdf_close(&source->hdf);
    pool_free(&source->pool);
    free(source->units);
    free(source);
}

bool source_open_tables(Source *source, const Header *header, Error *error)
{
    Hdf *hdf = &source->hdf;
    bool complete = !strcmp(source->state, state_name(STATE_COMPLETE));
    hid_t group = hdf_group(hdf, hdf->root, layout_tables_group(complete));
    source->grids = pool_zeroed(&source->pool, header->table_count, sizeof(Grid));
    source->seals = pool_zeroed(&source->pool, header->table_count, sizeof(Seal));
    source->table_count = header->table_count;
    for (size_t t = 0; t < header->table_count; t++) {
        Seal *seal = &source->seals[t];
        seal->row_count = grid_measure(hdf, group, &header->tables[t]);
        source->grids[t] = grid_open(hdf, group, &header->tables[t], seal->row_count);
        if (complete)
            snprintf(seal->sha256, sizeof seal->sha256, "%s",
                     hdf_get_text(hdf, source->grids[t].group, "sha256", &source->pool));
    }
    hdf_release(hdf, group);
    return source_sound(source, error);
}

const void *source_read(Source *source, size_t table, Span span, size_t *count, Error *error)
{
    const void *rows = grid_read(&source->grids[table], span.first, count);
    *count = *count < span.count ? *count : span.count;
    return source_sound(source, error) ? rows : NULL;
}

static bool pour(Source *source, size_t table, Span span, RowSink *sink, Error *error)
{
    for (size_t count; span.count; span.first += count, span.count -= count) {
        const void *rows = source_read(source, table, span, &count, error);
        if (!rows || !sink->write(sink, table, rows, count, error))
            return false;
    }
    return true;
}

static bool check_row_counts(Source *source, const Header *header, const Entries *entries,
                             Error *error)
{
    for (size_t t = 0; t < header->table_count; t++) {
        Count sum = 0;
        for (size_t i = 0; i < entries->count; i++)
            if (entries->outcomes[i].attempt >= 0)
                sum += entries->row_counts[i * header->table_count + t];
        if (header->tables[t].from_units && sum != source->seals[t].row_count)
            return error_set(error, STATUS_MISMATCH,
                             "%s is damaged: its units do not account for the rows of table %s",
                             source->path, header->tables[t].name);
    }
    return true;
}

static bool check_counters(Source *source, const Record *record, const Entries *entries,
                           Error *error)
{
    for (size_t i = 0; i < entries->count; i++) {
        const Outcome *outcome = &entries->outcomes[i];
        const Count *counters = entries->counters + i * record->counter_length;
        if (outcome->attempt >= 0 &&
            outcome->checksum !=
                hash_unit(record, entries->units[i], counters, outcome->rows_checksum))
            return error_set(error, STATUS_MISMATCH,
                             "%s is damaged: unit %" PRIu64 " does not match its checksum",
                             source->path, entries->units[i]);
    }
    return true;
}

static bool check_rows(Source *source, const Header *header, const Entries *entries, Error *error)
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
            good = pour(source, t, spans[t], rows_checksum_sink(checksum), error);
        }
        if (rows_checksum_end(checksum) != entries->outcomes[i].rows_checksum && good)
            good =
                error_set(error, STATUS_MISMATCH,
                          "%s is damaged: the rows of unit %" PRIu64 " do not match their checksum",
                          source->path, entries->units[i]);
    }
    free(spans);
    return good;
}

bool source_read_entries(Source *source, const Record *record, bool deep, Entries *entries,
                         Error *error)
{
    const Header *header = &record->header;
    *entries = layout_read_entries(&source->hdf, header);
    return source_sound(source, error) && check_row_counts(source, header, entries, error) &&
           check_counters(source, record, entries, error) &&
           (!deep || check_rows(source, header, entries, error));
}

bool source_check_table(Source *source, size_t table, Error *error)
{
    const Seal *seal = &source->seals[table];
    Grid *grid = &source->grids[table];
    Hash *hash = hash_new();
    size_t count;
    for (uint64_t first = 0; first < seal->row_count; first += count) {
        const void *rows = grid_read(grid, first, &count);
        if (!rows)
            break;
        hash_add(hash, rows, count * grid->table->row_size);
    }
    char found[DIGEST_TEXT_SIZE];
    hash_end_text(hash, found);
    return source_sound(source, error) &&
           (!strcmp(found, seal->sha256) ||
            error_set(error, STATUS_MISMATCH, "%s is damaged: table %s does not match the digest",
                      source->path, grid->table->name));
}
