#include "store/row_index.h"

#include <string.h>

#include "store/checksum.h"

static void *copy_array(Pool *pool, const void *array, size_t count, size_t size)
{
    void *copy = pool_zeroed(pool, count, size);
    return count ? memcpy(copy, array, count * size) : copy;
}

static Plan copy_plan(Pool *pool, const Plan *plan)
{
    Scheme *scheme = copy_array(pool, plan->scheme, 1, sizeof *scheme);
    scheme->name = pool_text(pool, scheme->name);
    for (size_t w = 0; w < scheme->word_count; w++)
        scheme->words[w] = pool_text(pool, scheme->words[w]);
    size_t count = plan->unit_count;
    return (Plan){scheme, copy_array(pool, plan->units, count, sizeof(Unit)), count, count};
}

static Table copy_table(Pool *pool, const Table *table)
{
    Column *columns = copy_array(pool, table->columns, table->column_count, sizeof *columns);
    for (size_t c = 0; c < table->column_count; c++)
        columns[c].name = pool_text(pool, columns[c].name);
    return (Table){.name = pool_text(pool, table->name),
                   .columns = columns,
                   .column_count = table->column_count,
                   .row_size = table->row_size,
                   .from_units = table->from_units};
}

static Header copy_header(Pool *pool, const Header *header)
{
    Header copy = *header;
    copy.kind = pool_text(pool, header->kind);
    Attribute *keys = copy_array(pool, header->attributes, header->attribute_count, sizeof *keys);
    for (size_t i = 0; i < header->attribute_count; i++) {
        keys[i].name = pool_text(pool, keys[i].name);
        keys[i].text = pool_text(pool, keys[i].text);
    }
    copy.attributes = keys;
    copy.plan = copy_plan(pool, &header->plan);
    for (size_t g = 0; g < header->counters.group_count; g++)
        copy.counters.groups[g].name = pool_text(pool, header->counters.groups[g].name);
    Table *tables = pool_zeroed(pool, header->table_count, sizeof *tables);
    for (size_t t = 0; t < header->table_count; t++)
        tables[t] = copy_table(pool, &header->tables[t]);
    copy.tables = tables;
    return copy;
}

Record *record_new(const char *path, const Header *header)
{
    Record *record = alloc_zeroed(1, sizeof *record);
    Shelves *shelves = record->shelves = alloc_zeroed(1, sizeof *shelves);
    Pool *pool = &shelves->pool;
    size_t count = header->plan.unit_count;
    record->path = path ? pool_text(pool, path) : NULL;
    record->header = copy_header(pool, header);
    hash_plan(header, record->plan_digest);
    record->counter_length = counter_layout_length(&header->counters);
    record->counters = pool_zeroed(pool, count * record->counter_length, sizeof(Count));
    record->outcomes = pool_zeroed(pool, count, sizeof(Outcome));
    for (size_t unit = 0; unit < count; unit++) {
        record->outcomes[unit].attempt = record->outcomes[unit].rank = -1;
        record->wanted_count += shard_owns(header->shard, unit);
    }
    shelves->places = pool_zeroed(pool, count + 1, sizeof(Place));
    shelves->spans = pool_zeroed(pool, (count + 1) * header->table_count, sizeof(Span));
    shelves->checked = pool_zeroed(pool, header->table_count, sizeof(bool));
    return record;
}

void record_close(Record *record)
{
    if (!record)
        return;
    Shelves *shelves = record->shelves;
    for (size_t unit = 0; unit <= record_gather_unit(record); unit++)
        draft_drop(shelves->places[unit].draft);
    for (size_t i = 0; i < shelves->source_count; i++)
        source_close(shelves->sources[i]);
    free(shelves->sources);
    pool_free(&shelves->pool);
    free(shelves);
    free(record->attempts);
    free(record);
}

int64_t record_add_attempt(Record *record, const Attempt *attempt)
{
    for (size_t i = 0; i < record->attempt_count; i++)
        if (record->attempts[i].id == attempt->id)
            return (int64_t)i;
    record->attempts = alloc_resize(record->attempts, record->attempt_count + 1, sizeof *attempt);
    record->attempts[record->attempt_count] = *attempt;
    return (int64_t)record->attempt_count++;
}

bool record_enter(Record *record, size_t unit, const Outcome *outcome, const Count *counters,
                  Error *error)
{
    Outcome *held = &record->outcomes[unit];
    Count *held_counters = record->counters + unit * record->counter_length;
    size_t size = record->counter_length * sizeof *counters;
    if (record_done(record, unit)) {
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
    record->done_count++;
    return true;
}

bool record_enter_file(Record *record, Source *source, const Entries *entries, Error *error)
{
    size_t table_count = record->header.table_count;
    int64_t *attempts = alloc_zeroed(entries->attempt_count, sizeof *attempts);
    for (size_t i = 0; i < entries->attempt_count; i++)
        attempts[i] = record_add_attempt(record, &entries->attempts[i]);
    source->units = alloc_zeroed(entries->count, sizeof *source->units);
    bool good = true;
    for (size_t i = 0; good && i < entries->count; i++) {
        Outcome outcome = entries->outcomes[i];
        if (outcome.attempt < 0)
            continue;
        size_t unit = source->units[source->unit_count++] = entries->units[i];
        outcome.attempt = attempts[outcome.attempt];
        const Count *counters = entries->counters + i * record->counter_length;
        good = record_enter(record, unit, &outcome, counters, error) ||
               error_prefix(error, "%s", source->path);
        for (size_t t = 0; t < table_count; t++)
            record_spans(record, unit)[t].count = entries->row_counts[i * table_count + t];
    }
    free(attempts);
    record_shelve_file(record, source);
    return good;
}

static void move_to(Record *record, size_t unit, Place place)
{
    draft_drop(record->shelves->places[unit].draft);
    record->shelves->places[unit] = place;
}

void record_shelve_draft(Record *record, size_t unit, Draft *draft)
{
    move_to(record, unit, (Place){.draft = draft});
    for (size_t t = 0; t < record->header.table_count; t++)
        record_spans(record, unit)[t] = (Span){.count = draft_row_count(draft, t)};
}

void record_shelve_file(Record *record, Source *source)
{
    Shelves *shelves = record->shelves;
    shelves->sources = alloc_resize(shelves->sources, shelves->source_count + 1, sizeof(Source *));
    shelves->sources[shelves->source_count++] = source;
    for (size_t i = 0; i < source->unit_count; i++)
        move_to(record, source->units[i], (Place){.source = source});
    bool complete = !strcmp(source->state, state_name(STATE_COMPLETE));
    if (complete)
        move_to(record, record_gather_unit(record), (Place){.source = source});
    for (size_t t = 0; t < record->header.table_count; t++) {
        uint64_t first = 0;
        for (size_t i = 0; i < source->unit_count; i++) {
            Span *span = &record_spans(record, source->units[i])[t];
            span->first = first;
            first += span->count;
        }
        if (complete)
            record_spans(record, record_gather_unit(record))[t] =
                (Span){first, source->seals[t].row_count - first};
    }
}

void record_drop_file(Record *record, Source *source)
{
    Shelves *shelves = record->shelves;
    size_t kept = 0;
    for (size_t i = 0; i < shelves->source_count; i++)
        if (shelves->sources[i] != source)
            shelves->sources[kept++] = shelves->sources[i];
    shelves->source_count = kept;
    source_close(source);
}

uint64_t record_row_count(const Record *record, size_t table)
{
    uint64_t count = 0;
    for (size_t unit = 0; unit <= record_gather_unit(record); unit++)
        count += record_spans(record, unit)[table].count;
    return count;
}

const void *record_read(const Record *record, size_t unit, size_t table, uint64_t first,
                        size_t *count, Error *error)
{
    const Place *place = &record->shelves->places[unit];
    Span span = record_spans(record, unit)[table];
    if (place->draft)
        return draft_read(place->draft, table, first, count, error);
    return source_read(place->source, table, (Span){span.first + first, span.count - first}, count,
                       error);
}

bool record_pour(const Record *record, size_t unit, RowSink *sink, Error *error)
{
    const Header *header = &record->header;
    RowsChecksum *checksum = rows_checksum_new(header->tables, header->table_count);
    RowSink *summer = rows_checksum_sink(checksum);
    bool good = true;
    for (size_t t = 0; t < header->table_count; t++) {
        size_t count = 0;
        for (uint64_t row = 0; good && row < record_spans(record, unit)[t].count; row += count) {
            const void *rows = record_read(record, unit, t, row, &count, error);
            good = rows && summer->write(summer, t, rows, count, error) &&
                   sink->write(sink, t, rows, count, error);
        }
    }
    uint64_t found = rows_checksum_end(checksum);
    if (!good || unit == record_gather_unit(record) ||
        found == record->outcomes[unit].rows_checksum)
        return good;
    const Source *source = record->shelves->places[unit].source;
    return error_set(error, STATUS_FAILED,
                     "%s is damaged: the rows of unit %zu do not match their checksum",
                     source ? source->path : "a temporary file", unit);
}
