#include "cli/output/match.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/word.h"
#include "cli/output/scan.h"

typedef struct {
    char *parameters; /* their values, each ended by a newline */
    size_t length;
    int64_t config;
} Entry;

typedef struct {
    Entry *items;
    size_t count;
} Entries;

/* A column is a parameter if it is named after a key, as s and leaper_n are. */
static bool is_parameter(const Kind *kind, const char *column)
{
    char *stem = word_trim(column, strcspn(column, "_"));
    bool found = false;
    for (size_t i = 0; i < kind->key_count; i++)
        found |= word_same(kind->keys[i].name, column) || word_same(kind->keys[i].name, stem);
    free(stem);
    return found;
}

static void entry_append(Entry *entry, const char *row, const Column *column)
{
    char digits[INTEGER_TEXT_SIZE];
    const char *text = row_text(row, column, digits);
    size_t added = strlen(text) + 1;
    entry->parameters = alloc_resize(entry->parameters, entry->length + added + 1, 1);
    stpcpy(stpcpy(entry->parameters + entry->length, text), "\n");
    entry->length += added;
}

/* Appends the parameters in one table's rows to their configurations' entries. */
static bool read_parameters(const Kind *kind, const StoredJob *stored, const Table *table,
                            bool without_size, Entries *entries, Error *error)
{
    const Column *config = column_named(table, "config");
    const Column **columns = alloc_zeroed(table->column_count, sizeof(const Column *));
    size_t count = 0;
    for (size_t i = 0; config && i < table->column_count; i++)
        if (is_parameter(kind, table->columns[i].name) &&
            !(without_size && !strcmp(table->columns[i].name, "size")))
            columns[count++] = &table->columns[i];
    Reader reader = {0};
    bool good = !count || reader_open(&reader, &(RowSource){.stored = stored}, table, error);
    for (; good && reader.row; good = reader_next(&reader, error)) {
        uint64_t number = (uint64_t)row_integer(reader.row, config);
        for (size_t i = 0; number < entries->count && i < count; i++)
            entry_append(&entries->items[number], reader.row, columns[i]);
    }
    reader_close(&reader);
    free(columns);
    return good;
}

/* The summary does not tell all: only the table of pieces has the start of each. */
static bool read_entries(const Kind *kind, const StoredJob *stored, bool without_size,
                         Entries *entries, Error *error)
{
    const Header *header = &stored->header;
    const Table *summary = table_named(header->tables, header->table_count, "summary");
    entries->count = summary ? stored_row_count(stored, (size_t)(summary - header->tables)) : 0;
    entries->items = alloc_zeroed(entries->count, sizeof(Entry));
    for (size_t i = 0; i < entries->count; i++)
        entries->items[i] = (Entry){alloc_zeroed(1, 1), .config = (int64_t)i};
    for (size_t i = 0; i < header->table_count; i++)
        if (!read_parameters(kind, stored, &header->tables[i], without_size, entries, error))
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
    bool good = read_entries(kind, first, matches->sizes_differ, &mine, error) &&
                read_entries(kind, second, matches->sizes_differ, &theirs, error);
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
    if (!table_named(kind->tables, kind->table_count, "summary")) {
        *matches = (Matches){alloc_zeroed(1, sizeof(Match)), .count = 1};
        return true;
    }
    if (!match_entries(kind, first, second, matches, error))
        return false;
    matches->sizes_differ = !matches->count;
    return matches->count || match_entries(kind, first, second, matches, error);
}
