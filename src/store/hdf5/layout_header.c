/* A Header in a file: root attributes, /job, the plan's columns of /units, and the tables' shapes.
 */
#include "store/hdf5/layout.h"

#include <inttypes.h>
#include <string.h>

#include "store/hdf5/column_group.h"

enum { MAX_COUNTERS = 1 << 20 };

/* Lists of names are stored joined by commas. */
static void list_append(char **list, const char *name)
{
    char *longer = alloc_printf("%s%s%s", *list ? *list : "", *list ? "," : "", name);
    free(*list);
    *list = longer;
}

/* Takes the list. */
static void list_put(Hdf *hdf, hid_t object, const char *name, char *list)
{
    hdf_put_text(hdf, object, name, list ? list : "");
    free(list);
}

static size_t list_get(Hdf *hdf, hid_t object, const char *name, const char **items, size_t most,
                       Arena *arena)
{
    size_t count = 0;
    char *rest = hdf_get_text(hdf, object, name, arena);
    for (; rest && *rest && count < most; count++)
        items[count] = strsep(&rest, ",");
    if (rest && *rest)
        hdf_fail(hdf, "the attribute %s lists too many names", name);
    return count;
}

void layout_write_job(Hdf *hdf, const Header *header)
{
    char *identity = NULL;
    hid_t job = hdf_group(hdf, hdf->root, "job");
    for (size_t i = 0; i < header->attribute_count; i++) {
        const Attribute *key = &header->attributes[i];
        if (key->integer)
            hdf_put_integer(hdf, job, key->name, strtoll(key->text, NULL, 10));
        else
            hdf_put_text(hdf, job, key->name, key->text);
        if (key->identity)
            list_append(&identity, key->name);
    }
    hdf_release(hdf, job);
    hdf_put_text(hdf, hdf->root, "kind", header->kind);
    list_put(hdf, hdf->root, "identity", identity);
    hdf_put_text(hdf, hdf->root, "unit_scheme", header->plan.format->scheme);
    hdf_put_integer(hdf, hdf->root, "shard_index", header->shard.index);
    hdf_put_integer(hdf, hdf->root, "shard_count", header->shard.count);
}

static void read_keys(Hdf *hdf, Header *header, Arena *arena)
{
    hid_t job = hdf_group(hdf, hdf->root, "job");
    Arena names = hdf_attributes(hdf, job);
    const char **identity = arena_zeroed(arena, names.count, sizeof *identity);
    size_t identity_count = list_get(hdf, hdf->root, "identity", identity, names.count, arena);
    Attribute *keys = arena_zeroed(arena, names.count, sizeof *keys);
    for (size_t i = 0; i < names.count; i++) {
        Attribute *key = &keys[i];
        key->name = arena_text(arena, names.blocks[i]);
        key->integer = hdf_has(hdf, job, key->name, H5T_INTEGER);
        if (key->integer)
            key->text =
                arena_keep(arena, alloc_printf("%" PRId64, hdf_get_integer(hdf, job, key->name)));
        else
            key->text = hdf_get_text(hdf, job, key->name, arena);
        for (size_t k = 0; k < identity_count; k++)
            key->identity |= !strcmp(identity[k], key->name);
    }
    header->attributes = keys;
    header->attribute_count = names.count;
    arena_free(&names);
    hdf_release(hdf, job);
}

static void transfer_plan(Hdf *hdf, hid_t group, const Plan *plan)
{
    Unit *units = plan->units;
    size_t count = plan->unit_count;
    for (size_t w = 0; w < plan->format->word_count; w++)
        hdf_numbers(hdf, group, plan->format->words[w], CELL_SIGNED, count, CELLS(units, words[w]));
    hdf_numbers(hdf, group, "cost", CELL_REAL, count, CELLS(units, cost));
    hdf_numbers(hdf, group, "memory", CELL_UNSIGNED, count, CELLS(units, memory));
    hdf_numbers(hdf, group, "row_bytes", CELL_UNSIGNED, count, CELLS(units, row_bytes));
}

void layout_write_plan(Hdf *hdf, hid_t units, const Header *header)
{
    char *words = NULL, *counters = NULL;
    for (size_t w = 0; w < header->plan.format->word_count; w++)
        list_append(&words, header->plan.format->words[w]);
    for (size_t g = 0; g < header->counters.group_count; g++)
        list_append(&counters, header->counters.groups[g].name);
    list_put(hdf, units, "words", words);
    list_put(hdf, units, "counters", counters);
    transfer_plan(hdf, units, &header->plan);
}

static Plan read_plan(Hdf *hdf, hid_t units, Arena *arena)
{
    UnitFormat *format = arena_zeroed(arena, 1, sizeof *format);
    format->scheme = hdf_get_text(hdf, hdf->root, "unit_scheme", arena);
    format->word_count = list_get(hdf, units, "words", format->words, UNIT_MAX_WORDS, arena);
    uint64_t count = hdf_measure(hdf, units, "unit").rows;
    if (!count || count > PLAN_MAX_UNITS) {
        hdf_fail(hdf, "its plan has %" PRIu64 " units", count);
        count = 0;
    }
    Plan plan = {format, arena_zeroed(arena, count, sizeof(Unit)), count, count};
    transfer_plan(hdf, units, &plan);
    return plan;
}

static CounterLayout read_counter_layout(Hdf *hdf, hid_t units, Arena *arena)
{
    CounterLayout layout = {0};
    const char *names[MAX_COUNTER_GROUPS];
    layout.group_count = list_get(hdf, units, "counters", names, LENGTH_OF(names), arena);
    for (size_t g = 0; g < layout.group_count; g++) {
        const char *low = arena_keep(arena, alloc_printf("%s_low", names[g]));
        layout.groups[g] = (CounterGroup){names[g], hdf_measure(hdf, units, low).lanes};
        if (layout.groups[g].length > MAX_COUNTERS)
            hdf_fail(hdf, "the dataset %s is too wide", low);
    }
    return layout;
}

void layout_read_tables(Hdf *hdf, bool complete, Header *header, Arena *arena)
{
    hid_t group = hdf_group(hdf, hdf->root, layout_tables_group(complete));
    Arena names = hdf_members(hdf, group);
    Table *tables = arena_zeroed(arena, names.count, sizeof *tables);
    for (size_t t = 0; t < names.count; t++)
        tables[t] = column_group_describe(hdf, group, names.blocks[t], arena);
    header->tables = tables;
    header->table_count = names.count;
    arena_free(&names);
    hdf_release(hdf, group);
}

Header layout_read_header(Hdf *hdf, bool complete, Arena *arena)
{
    Header header = {.kind = hdf_get_text(hdf, hdf->root, "kind", arena)};
    Shard *shard = &header.shard;
    shard->index = hdf_get_integer(hdf, hdf->root, "shard_index");
    shard->count = hdf_get_integer(hdf, hdf->root, "shard_count");
    if (shard->index < 0 || shard->index >= (shard->count ? shard->count : 1))
        hdf_fail(hdf, "its shard number is out of range");
    read_keys(hdf, &header, arena);
    hid_t units = hdf_group(hdf, hdf->root, "units");
    header.plan = read_plan(hdf, units, arena);
    header.counters = read_counter_layout(hdf, units, arena);
    hdf_release(hdf, units);
    layout_read_tables(hdf, complete, &header, arena);
    return header;
}
