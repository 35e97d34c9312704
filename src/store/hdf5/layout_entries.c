/* Entries in a file: the outcomes' columns of /units, and /attempts. */
#include "store/hdf5/layout.h"

#include <string.h>

#include "store/hdf5/column_group.h"

enum { MAX_ATTEMPTS = 1 << 22 };

static const Column attempt_columns[] = {
    COLUMN_OF(Attempt, time, COLUMN_TEXT),
    COLUMN_OF(Attempt, version, COLUMN_TEXT),
    COLUMN_OF(Attempt, commit, COLUMN_TEXT),
    COLUMN_OF(Attempt, cpu, COLUMN_TEXT),
    COLUMN_OF(Attempt, ranks, COLUMN_INTEGER),
    COLUMN_OF(Attempt, threads, COLUMN_INTEGER),
    COLUMN_OF(Attempt, slurm_job, COLUMN_TEXT),
    COLUMN_OF(Attempt, id, COLUMN_INTEGER),
    COLUMN_OF(Attempt, unit_threads, COLUMN_INTEGER),
};

static const Table attempts_table = {
    .name = "attempts",
    .columns = attempt_columns,
    .column_count = LENGTH_OF(attempt_columns),
    .row_size = sizeof(Attempt),
};

Entries entries_new(const Header *header, size_t count)
{
    return (Entries){
        .count = count,
        .units = alloc_zeroed(count, sizeof(uint64_t)),
        .outcomes = alloc_zeroed(count, sizeof(Outcome)),
        .counters = alloc_zeroed(count * counter_layout_length(&header->counters), sizeof(Count)),
        .row_counts = alloc_zeroed(count * header->table_count, sizeof(uint64_t)),
    };
}

void entries_free(Entries *entries)
{
    free(entries->units);
    free(entries->outcomes);
    free(entries->counters);
    free(entries->row_counts);
    free(entries->attempts);
}

static void transfer_counters(Hdf *hdf, hid_t units, const Header *header, const Entries *entries)
{
    static const char *const halves[] = {"low", "high"};
    size_t stride = counter_layout_length(&header->counters) * sizeof(Count);
    Count *first = entries->counters;
    for (size_t g = 0; g < header->counters.group_count; g++) {
        const CounterGroup *group = &header->counters.groups[g];
        Shape shape = {CELL_UNSIGNED, sizeof(uint64_t), entries->count, group->length};
        for (size_t half = 0; half < LENGTH_OF(halves); half++) {
            char *name = alloc_printf("%s_%s", group->name, halves[half]);
            Cells cells = {(uint64_t *)first + half, stride};
            hdf_whole(hdf, units, name, shape, cells, sizeof(Count));
            free(name);
        }
        first += group->length;
    }
}

static void transfer_row_counts(Hdf *hdf, hid_t units, const Header *header, const Entries *entries)
{
    for (size_t t = 0; t < header->table_count; t++) {
        if (!header->tables[t].from_units)
            continue;
        char *name = alloc_printf("%s_rows", header->tables[t].name);
        Cells cells = {entries->row_counts + t, header->table_count * sizeof(uint64_t)};
        hdf_numbers(hdf, units, name, CELL_UNSIGNED, entries->count, cells);
        free(name);
    }
}

static void transfer_units(Hdf *hdf, hid_t units, const Header *header, const Entries *entries)
{
    Outcome *outcomes = entries->outcomes;
    size_t count = entries->count;
    hdf_numbers(hdf, units, "unit", CELL_SIGNED, count, (Cells){entries->units, sizeof(uint64_t)});
    transfer_counters(hdf, units, header, entries);
    transfer_row_counts(hdf, units, header, entries);
    hdf_numbers(hdf, units, "rows_checksum", CELL_UNSIGNED, count, CELLS(outcomes, rows_checksum));
    hdf_numbers(hdf, units, "checksum", CELL_UNSIGNED, count, CELLS(outcomes, checksum));
    hdf_numbers(hdf, units, "seconds", CELL_REAL, count, CELLS(outcomes, seconds));
    hdf_numbers(hdf, units, "attempt", CELL_SIGNED, count, CELLS(outcomes, attempt));
    hdf_numbers(hdf, units, "rank", CELL_SIGNED, count, CELLS(outcomes, rank));
    Shape kernels = {.type = CELL_TEXT, .size = sizeof outcomes->kernel, .rows = count};
    hdf_whole(hdf, units, "kernel", kernels, CELLS(outcomes, kernel), 0);
}

void layout_write_entries(Hdf *hdf, hid_t units, const Header *header, const Entries *entries)
{
    transfer_units(hdf, units, header, entries);
    ColumnGroup columns =
        column_group_open(hdf, hdf->root, &attempts_table, entries->attempt_count);
    column_group_append(&columns, entries->attempts, entries->attempt_count);
    column_group_close(&columns);
}

static void read_attempts(Hdf *hdf, Entries *entries)
{
    uint64_t count = column_group_measure(hdf, hdf->root, &attempts_table);
    if (count > MAX_ATTEMPTS) {
        hdf_fail(hdf, "it lists too many attempts");
        return;
    }
    entries->attempts = alloc_zeroed(count, sizeof(Attempt));
    Table table = attempts_table;
    bool older = !hdf_has_member(hdf, hdf->root, "attempts/unit_threads");
    table.column_count -= older;
    ColumnGroup columns = column_group_open(hdf, hdf->root, &table, count);
    for (size_t batch; entries->attempt_count < count; entries->attempt_count += batch) {
        const void *rows = column_group_read(&columns, entries->attempt_count, &batch);
        if (!rows)
            break;
        memcpy(entries->attempts + entries->attempt_count, rows, batch * sizeof(Attempt));
    }
    for (size_t i = 0; older && i < entries->attempt_count; i++)
        entries->attempts[i].unit_threads = 1;
    column_group_close(&columns);
}

Entries layout_read_entries(Hdf *hdf, const Header *header)
{
    hid_t units = hdf_group(hdf, hdf->root, "units");
    uint64_t count = hdf_measure(hdf, units, "unit").rows;
    if (count > header->plan.unit_count)
        hdf_fail(hdf, "it has more units than the plan");
    Entries entries = entries_new(header, hdf->failed ? 0 : count);
    transfer_units(hdf, units, header, &entries);
    hdf_release(hdf, units);
    read_attempts(hdf, &entries);
    for (size_t i = 0; i < entries.count; i++) {
        int64_t attempt = entries.outcomes[i].attempt;
        if (entries.units[i] >= header->plan.unit_count ||
            (i && entries.units[i] <= entries.units[i - 1]))
            hdf_fail(hdf, "its units are out of order");
        if (attempt < -1 || attempt >= (int64_t)entries.attempt_count)
            hdf_fail(hdf, "a unit names an attempt that it does not list");
    }
    return entries;
}
