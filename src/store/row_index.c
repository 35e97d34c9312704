#include "store/row_index.h"

#include <string.h>

#include "store/checksum.h"

static void *copy_array(Arena *arena, const void *array, size_t count, size_t size)
{
    void *copy = arena_zeroed(arena, count, size);
    return count ? memcpy(copy, array, count * size) : copy;
}

static Plan copy_plan(Arena *arena, const Plan *plan)
{
    UnitFormat *format = copy_array(arena, plan->format, 1, sizeof *format);
    format->scheme = arena_text(arena, format->scheme);
    for (size_t w = 0; w < format->word_count; w++)
        format->words[w] = arena_text(arena, format->words[w]);
    size_t count = plan->unit_count;
    return (Plan){format, copy_array(arena, plan->units, count, sizeof(Unit)), count, count};
}

static Table copy_table(Arena *arena, const Table *table)
{
    Column *columns = copy_array(arena, table->columns, table->column_count, sizeof *columns);
    for (size_t c = 0; c < table->column_count; c++)
        columns[c].name = arena_text(arena, columns[c].name);
    return (Table){.name = arena_text(arena, table->name),
                   .columns = columns,
                   .column_count = table->column_count,
                   .row_size = table->row_size,
                   .from_units = table->from_units};
}

static Header copy_header(Arena *arena, const Header *header)
{
    Header copy = *header;
    copy.kind = arena_text(arena, header->kind);
    Attribute *keys = copy_array(arena, header->attributes, header->attribute_count, sizeof *keys);
    for (size_t i = 0; i < header->attribute_count; i++) {
        keys[i].name = arena_text(arena, keys[i].name);
        keys[i].text = arena_text(arena, keys[i].text);
    }
    copy.attributes = keys;
    copy.plan = copy_plan(arena, &header->plan);
    for (size_t g = 0; g < header->counters.group_count; g++)
        copy.counters.groups[g].name = arena_text(arena, header->counters.groups[g].name);
    Table *tables = arena_zeroed(arena, header->table_count, sizeof *tables);
    for (size_t t = 0; t < header->table_count; t++)
        tables[t] = copy_table(arena, &header->tables[t]);
    copy.tables = tables;
    return copy;
}

StoredJob *stored_new(const char *path, const Header *header)
{
    StoredJob *stored = alloc_zeroed(1, sizeof *stored);
    RowIndex *row_index = stored->row_index = alloc_zeroed(1, sizeof *row_index);
    Arena *arena = &row_index->arena;
    size_t count = header->plan.unit_count;
    stored->path = path ? arena_text(arena, path) : NULL;
    stored->header = copy_header(arena, header);
    hash_plan(header, stored->plan_digest);
    stored->counter_length = counter_layout_length(&header->counters);
    stored->counters = arena_zeroed(arena, count * stored->counter_length, sizeof(Count));
    stored->outcomes = arena_zeroed(arena, count, sizeof(Outcome));
    for (size_t unit = 0; unit < count; unit++) {
        stored->outcomes[unit].attempt = stored->outcomes[unit].rank = -1;
        stored->wanted_count += shard_owns(header->shard, unit);
    }
    row_index->places = arena_zeroed(arena, count + 1, sizeof(Place));
    row_index->spans = arena_zeroed(arena, (count + 1) * header->table_count, sizeof(Span));
    row_index->checked = arena_zeroed(arena, header->table_count, sizeof(bool));
    return stored;
}

void stored_free(StoredJob *stored)
{
    if (!stored)
        return;
    RowIndex *row_index = stored->row_index;
    for (size_t unit = 0; unit <= stored_gather_unit(stored); unit++)
        pending_rows_drop(row_index->places[unit].pending);
    for (size_t i = 0; i < row_index->file_count; i++)
        open_file_close(row_index->files[i]);
    free(row_index->files);
    arena_free(&row_index->arena);
    free(row_index);
    free(stored->headway);
    free(stored->attempts);
    free(stored);
}

int64_t stored_add_attempt(StoredJob *stored, const Attempt *attempt)
{
    for (size_t i = 0; i < stored->attempt_count; i++)
        if (stored->attempts[i].id == attempt->id)
            return (int64_t)i;
    stored->attempts = alloc_resize(stored->attempts, stored->attempt_count + 1, sizeof *attempt);
    stored->attempts[stored->attempt_count] = *attempt;
    return (int64_t)stored->attempt_count++;
}

bool stored_enter(StoredJob *stored, size_t unit, const Outcome *outcome, const Count *counters,
                  Error *error)
{
    Outcome *held = &stored->outcomes[unit];
    Count *held_counters = stored->counters + unit * stored->counter_length;
    size_t size = stored->counter_length * sizeof *counters;
    if (stored_done(stored, unit)) {
        if (held->rows_checksum == outcome->rows_checksum &&
            (!size || !memcmp(held_counters, counters, size)))
            return true;
        return error_set(error, STATUS_MISMATCH,
                         "unit %zu was computed twice, with kernels %s and %s, and the values "
                         "differ; suspect the hardware or a kernel",
                         unit, held->kernel, outcome->kernel);
    }
    *held = *outcome;
    if (size)
        memcpy(held_counters, counters, size);
    stored->done_count++;
    return true;
}

bool stored_enter_file(StoredJob *stored, OpenFile *file, const Entries *entries, Error *error)
{
    size_t table_count = stored->header.table_count;
    int64_t *attempts = alloc_zeroed(entries->attempt_count, sizeof *attempts);
    for (size_t i = 0; i < entries->attempt_count; i++)
        attempts[i] = stored_add_attempt(stored, &entries->attempts[i]);
    file->units = alloc_zeroed(entries->count, sizeof *file->units);
    bool good = true;
    for (size_t i = 0; good && i < entries->count; i++) {
        Outcome outcome = entries->outcomes[i];
        if (outcome.attempt < 0)
            continue;
        size_t unit = file->units[file->unit_count++] = entries->units[i];
        outcome.attempt = attempts[outcome.attempt];
        const Count *counters = entries->counters + i * stored->counter_length;
        good = stored_enter(stored, unit, &outcome, counters, error) ||
               error_prefix(error, "%s", file->path);
        for (size_t t = 0; t < table_count; t++)
            stored_spans(stored, unit)[t].count = entries->row_counts[i * table_count + t];
    }
    free(attempts);
    stored_place_file(stored, file);
    return good;
}

static void move_to(StoredJob *stored, size_t unit, Place place)
{
    pending_rows_drop(stored->row_index->places[unit].pending);
    stored->row_index->places[unit] = place;
}

void stored_place_pending(StoredJob *stored, size_t unit, PendingRows *pending)
{
    move_to(stored, unit, (Place){.pending = pending});
    for (size_t t = 0; t < stored->header.table_count; t++)
        stored_spans(stored, unit)[t] = (Span){.count = pending_rows_row_count(pending, t)};
}

void stored_place_file(StoredJob *stored, OpenFile *file)
{
    RowIndex *row_index = stored->row_index;
    row_index->files =
        alloc_resize(row_index->files, row_index->file_count + 1, sizeof(OpenFile *));
    row_index->files[row_index->file_count++] = file;
    for (size_t i = 0; i < file->unit_count; i++)
        move_to(stored, file->units[i], (Place){.file = file});
    bool complete = !strcmp(file->state, state_name(STATE_COMPLETE));
    if (complete)
        move_to(stored, stored_gather_unit(stored), (Place){.file = file});
    for (size_t t = 0; t < stored->header.table_count; t++) {
        uint64_t first = 0;
        for (size_t i = 0; i < file->unit_count; i++) {
            Span *span = &stored_spans(stored, file->units[i])[t];
            span->first = first;
            first += span->count;
        }
        if (complete)
            stored_spans(stored, stored_gather_unit(stored))[t] =
                (Span){first, file->table_digests[t].row_count - first};
    }
}

void stored_drop_file(StoredJob *stored, OpenFile *file)
{
    RowIndex *row_index = stored->row_index;
    size_t kept = 0;
    for (size_t i = 0; i < row_index->file_count; i++)
        if (row_index->files[i] != file)
            row_index->files[kept++] = row_index->files[i];
    row_index->file_count = kept;
    open_file_close(file);
}

uint64_t stored_count_rows(const StoredJob *stored, size_t table)
{
    uint64_t count = 0;
    for (size_t unit = 0; unit <= stored_gather_unit(stored); unit++)
        count += stored_spans(stored, unit)[table].count;
    return count;
}

const void *stored_read(const StoredJob *stored, size_t unit, size_t table, uint64_t first,
                        size_t *count, Error *error)
{
    const Place *place = &stored->row_index->places[unit];
    Span span = stored_spans(stored, unit)[table];
    if (place->pending)
        return pending_rows_read(place->pending, table, first, count, error);
    return open_file_read(place->file, table, (Span){span.first + first, span.count - first}, count,
                          error);
}

bool stored_copy_rows(const StoredJob *stored, size_t unit, RowSink *sink, Error *error)
{
    const Header *header = &stored->header;
    RowsChecksum *checksum = rows_checksum_new(header->tables, header->table_count);
    RowSink *summer = rows_checksum_sink(checksum);
    bool good = true;
    for (size_t t = 0; t < header->table_count; t++) {
        size_t count = 0;
        for (uint64_t row = 0; good && row < stored_spans(stored, unit)[t].count; row += count) {
            const void *rows = stored_read(stored, unit, t, row, &count, error);
            good = rows && summer->write(summer, t, rows, count, error) &&
                   sink->write(sink, t, rows, count, error);
        }
    }
    uint64_t found = rows_checksum_end(checksum);
    if (!good || unit == stored_gather_unit(stored) ||
        found == stored->outcomes[unit].rows_checksum)
        return good;
    const OpenFile *file = stored->row_index->places[unit].file;
    return error_set(error, STATUS_FAILED,
                     "%s is damaged: the rows of unit %zu do not match their checksum",
                     file ? file->path : "a temporary file", unit);
}
