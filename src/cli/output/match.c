#include "cli/output/match.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "cli/output/reader.h"
#include "job/sweep.h"

typedef struct {
    char *parameters; /* their values, each ended by a newline */
    size_t length;
    int64_t config;
} Entry;

typedef struct {
    Entry *items;
    size_t count;
} Entries;

/* A parameter of a table, as one of the results has it. */
typedef struct {
    const Column *column; /* NULL where the result is older than it */
    const char *if_absent;
} Parameter;

/* One side's view of the comparison. */
typedef struct {
    const Kind *kind;
    const StoredJob *stored, *other;
    bool without_extent;
} Side;

static const Table *stored_table(const StoredJob *stored, const char *name)
{
    return table_named(stored->header.tables, stored->header.table_count, name);
}

/* Lists the parameters of a table that both results can give, and returns their number. */
static size_t list_parameters(const Side *side, const Table *own, Parameter *parameters)
{
    const Table *mine = stored_table(side->stored, own->name);
    const Table *theirs = stored_table(side->other, own->name);
    size_t count = 0;
    for (size_t i = 0; theirs && i < own->column_count; i++) {
        const Column *column = &own->columns[i], *found = column_named(mine, column->name);
        bool counts =
            column->role == IS_PARAMETER || (column->role == IS_EXTENT && !side->without_extent);
        if (counts && (column->if_absent || (found && column_named(theirs, column->name))))
            parameters[count++] = (Parameter){found, column->if_absent};
    }
    return count;
}

static void entry_append(Entry *entry, const char *row, Parameter parameter)
{
    char digits[INTEGER_TEXT_SIZE];
    const char *text =
        parameter.column ? row_text(row, parameter.column, digits) : parameter.if_absent;
    size_t added = strlen(text) + 1;
    entry->parameters = alloc_resize(entry->parameters, entry->length + added + 1, 1);
    stpcpy(stpcpy(entry->parameters + entry->length, text), "\n");
    entry->length += added;
}

/* Appends the parameters in one table's rows to their configurations' entries. */
static bool read_parameters(const Side *side, const Table *table, Entries *entries, Error *error)
{
    const Table *own = kind_table(side->kind, table->name);
    const Column *config = column_named(table, SWEEP_CONFIG);
    if (!own || !config)
        return true;
    Parameter *parameters = alloc_zeroed(own->column_count, sizeof *parameters);
    size_t count = list_parameters(side, own, parameters);
    Reader reader = {0};
    bool good = !count || reader_open(&reader, &(RowSource){.stored = side->stored}, table, error);
    for (; good && reader.row; good = reader_next(&reader, error)) {
        uint64_t number = (uint64_t)row_integer(reader.row, config);
        for (size_t i = 0; number < entries->count && i < count; i++)
            entry_append(&entries->items[number], reader.row, parameters[i]);
    }
    reader_close(&reader);
    free(parameters);
    return good;
}

/* Any table may have parameters: that of a walk's pieces has the start of each. */
static bool read_entries(const Side *side, Entries *entries, Error *error)
{
    const Header *header = &side->stored->header;
    const Table *summary = stored_table(side->stored, SWEEP_SUMMARY);
    entries->count =
        summary ? stored_row_count(side->stored, (size_t)(summary - header->tables)) : 0;
    entries->items = alloc_zeroed(entries->count, sizeof(Entry));
    for (size_t i = 0; i < entries->count; i++)
        entries->items[i] = (Entry){alloc_zeroed(1, 1), .config = (int64_t)i};
    for (size_t i = 0; i < header->table_count; i++)
        if (!read_parameters(side, &header->tables[i], entries, error))
            return false;
    return true;
}

static void entries_free(Entries *entries)
{
    for (size_t i = 0; i < entries->count; i++)
        free(entries->items[i].parameters);
    free(entries->items);
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const Entry *)a)->parameters, ((const Entry *)b)->parameters);
}

static bool match_entries(const Kind *kind, const StoredJob *first, const StoredJob *second,
                          Matches *matches, Error *error)
{
    Entries mine = {0}, theirs = {0};
    bool good = read_entries(&(Side){kind, first, second, matches->extents_differ}, &mine, error) &&
                read_entries(&(Side){kind, second, first, matches->extents_differ}, &theirs, error);
    if (good && theirs.count) {
        qsort(theirs.items, theirs.count, sizeof(Entry), compare_entries);
        matches->items = alloc_resize(matches->items, mine.count, sizeof(Match));
        for (size_t i = 0; i < mine.count; i++) {
            const Entry *same =
                bsearch(&mine.items[i], theirs.items, theirs.count, sizeof(Entry), compare_entries);
            if (same)
                matches->items[matches->count++] = (Match){{mine.items[i].config, same->config}};
        }
    }
    entries_free(&mine);
    entries_free(&theirs);
    return good;
}

bool match_configurations(const Kind *kind, const StoredJob *first, const StoredJob *second,
                          Matches *matches, Error *error)
{
    *matches = (Matches){0};
    if (!kind_table(kind, SWEEP_SUMMARY)) {
        *matches = (Matches){alloc_zeroed(1, sizeof(Match)), .count = 1};
        return true;
    }
    if (!match_entries(kind, first, second, matches, error))
        return false;
    matches->extents_differ = !matches->count;
    return matches->count || match_entries(kind, first, second, matches, error);
}
