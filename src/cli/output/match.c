#include "cli/output/match.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/word.h"
#include "cli/output/printer.h"
#include "cli/output/scan.h"

typedef struct {
    char *parameters; /* their values, each ended by a newline */
    int64_t config;
} Entry;

typedef struct {
    Entry *items;
    size_t count;
} Entries;

/* A summary column is a parameter if it is named after a key, as s and leaper_n are. */
static bool is_parameter(const Kind *kind, const char *column)
{
    char *stem = word_trim(column, strcspn(column, "_"));
    bool found = false;
    for (size_t i = 0; i < kind->key_count; i++)
        found |= word_same(kind->keys[i].name, column) || word_same(kind->keys[i].name, stem);
    free(stem);
    return found;
}

static char *parameters_of(const char *row, const Column *const *columns)
{
    size_t size = 1;
    for (const Column *const *column = columns; *column; column++)
        size += (*column)->size + INTEGER_TEXT_SIZE;
    char *text = alloc_zeroed(size, 1), *end = text;
    for (; *columns; columns++) {
        char digits[INTEGER_TEXT_SIZE];
        bool integer = (*columns)->type == COLUMN_INTEGER;
        end = stpcpy(end, integer ? integer_text(row_integer(row, *columns), digits)
                                  : row + (*columns)->offset);
        *end++ = '\n';
    }
    char *fitted = word_trim(text, (size_t)(end - text));
    free(text);
    return fitted;
}

static bool read_entries(const Kind *kind, const Record *record, bool without_size,
                         Entries *entries, Error *error)
{
    const Header *header = &record->header;
    const Table *summary = table_named(header->tables, header->table_count, "summary");
    if (!summary)
        return true;
    const Column **columns = alloc_zeroed(summary->column_count + 1, sizeof(const Column *));
    for (size_t i = 0, count = 0; i < summary->column_count; i++)
        if (is_parameter(kind, summary->columns[i].name) &&
            !(without_size && !strcmp(summary->columns[i].name, "size")))
            columns[count++] = &summary->columns[i];
    entries->items =
        alloc_zeroed(record_row_count(record, (size_t)(summary - header->tables)), sizeof(Entry));
    Reader reader;
    bool good = reader_open(&reader, &(Source){.record = record}, summary, error);
    for (; good && reader.row; good = reader_next(&reader, error), entries->count++)
        entries->items[entries->count] =
            (Entry){parameters_of(reader.row, columns), (int64_t)entries->count};
    reader_close(&reader);
    free(columns);
    return good;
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

static bool match_entries(const Kind *kind, const Record *first, const Record *second,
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

bool match_configurations(const Kind *kind, const Record *first, const Record *second,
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
