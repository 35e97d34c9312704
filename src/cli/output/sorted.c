/* A row becomes a record of four parts:
 *
 *     what is printed | sort keys | its place in the table | what is only carried
 *
 * Sorting by the middle two gives the order. For `unique`, a first sort by the first three brings
 * equal rows together, with the one to keep in front. */
#include "cli/output/sorted.h"

#include <endian.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "cli/output/sorter.h"

struct SortedRows {
    const View *view;
    Field *printed;   /* with the row's own cut, and without its number */
    Field carried[2]; /* the index, and the cut of its summary row, which make no row differ */
    size_t printed_count, carried_count;
    size_t keys_at, place_at, carried_at, record_size;
    Sorter *sorter;
    char *record;
    char *parts[PLACE_COUNT]; /* of the row that is handed out */
};

static SortedRows *sorted_new(const View *view)
{
    SortedRows *rows = alloc_zeroed(1, sizeof *rows);
    *rows = (SortedRows){view, .printed = alloc_zeroed(view->field_count + 1, sizeof(Field))};
    for (size_t i = 0; i < view->field_count; i++)
        if (!field_same(view->fields[i], ROW_NUMBER))
            rows->printed[rows->printed_count++] = view->fields[i];
    if (view->cut.name && view->cut.place == IN_TABLE)
        rows->printed[rows->printed_count++] = view->cut;
    else if (view->cut.name)
        rows->carried[rows->carried_count++] = view->cut;
    if (view->index.name && view->index.place != COMPUTED)
        rows->carried[rows->carried_count++] = view->index;
    for (size_t i = 0; i < rows->printed_count; i++)
        rows->keys_at += rows->printed[i].size;
    rows->place_at = rows->keys_at;
    for (size_t i = 0; i < view->sort_key_count; i++)
        rows->place_at += view->sort_keys[i].size;
    rows->record_size = rows->carried_at = rows->place_at + sizeof(uint64_t);
    for (size_t i = 0; i < rows->carried_count; i++)
        rows->record_size += rows->carried[i].size;
    rows->record = alloc_zeroed(rows->record_size, 1);
    rows->parts[IN_TABLE] = alloc_zeroed(view->table->row_size, 1);
    rows->parts[IN_SUMMARY] = alloc_zeroed(view->summary ? view->summary->row_size : 1, 1);
    rows->parts[COMPUTED] = alloc_zeroed(1 + view->scope.formula_count, sizeof(Integer));
    return rows;
}

void sorted_free(SortedRows *rows)
{
    if (!rows)
        return;
    sorter_free(rows->sorter);
    for (int place = 0; place < PLACE_COUNT; place++)
        free(rows->parts[place]);
    free(rows->record);
    free(rows->printed);
    free(rows);
}

static void pack(const SortedRows *rows, const Row *row, uint64_t place)
{
    const View *view = rows->view;
    char *at = rows->record;
    for (size_t i = 0; i < rows->printed_count; i++)
        at = mempcpy(at, field_bytes(row, rows->printed[i]), rows->printed[i].size);
    for (size_t i = 0; i < view->sort_key_count; at += view->sort_keys[i++].size)
        field_sort_key(row, view->sort_keys[i], at);
    place = htobe64(place);
    at = mempcpy(at, &place, sizeof place);
    for (size_t i = 0; i < rows->carried_count; i++)
        at = mempcpy(at, field_bytes(row, rows->carried[i]), rows->carried[i].size);
}

static const char *unpack(const SortedRows *rows, Field field, const char *at)
{
    memcpy(rows->parts[field.place] + field.offset, at, field.size);
    return at + field.size;
}

static bool add_rows(const SortedRows *rows, Filter *filter, Sorter *sorter, Error *error)
{
    for (uint64_t place = 0; filter->row.parts[IN_TABLE]; place++) {
        pack(rows, &filter->row, place);
        if (!sorter_add(sorter, rows->record, error) || !filter_next(filter, error))
            return false;
    }
    return true;
}

static bool add_unique_rows(const SortedRows *rows, Filter *filter, uint64_t memory, Error *error)
{
    Sorter *together = sorter_new(rows->record_size, 0, rows->carried_at, memory);
    bool good = add_rows(rows, filter, together, error) && sorter_start(together, error);
    const char *record;
    for (bool first = true; good && (good = sorter_next(together, &record, error)) && record;
         first = false)
        if (first || memcmp(record, rows->record, rows->keys_at) != 0)
            good = sorter_add(rows->sorter, memcpy(rows->record, record, rows->record_size), error);
    sorter_free(together);
    return good;
}

SortedRows *sorted_gather(Filter *filter, Error *error)
{
    const View *view = filter->view;
    SortedRows *rows = sorted_new(view);
    uint64_t memory = view->memory / (view->unique ? 2 : 1);
    rows->sorter =
        sorter_new(rows->record_size, rows->keys_at, rows->carried_at - rows->keys_at, memory);
    if (view->unique ? add_unique_rows(rows, filter, memory, error)
                     : add_rows(rows, filter, rows->sorter, error))
        return rows;
    sorted_free(rows);
    return NULL;
}

bool sorted_start(SortedRows *rows, Error *error)
{
    return sorter_start(rows->sorter, error);
}

bool sorted_next(SortedRows *rows, Row *row, Error *error)
{
    const char *record;
    if (!sorter_next(rows->sorter, &record, error))
        return false;
    *row = (Row){0};
    if (!record)
        return true;
    const char *at = record;
    for (size_t i = 0; i < rows->printed_count; i++)
        at = unpack(rows, rows->printed[i], at);
    at = record + rows->carried_at;
    for (size_t i = 0; i < rows->carried_count; i++)
        at = unpack(rows, rows->carried[i], at);
    for (int place = 0; place < PLACE_COUNT; place++)
        row->parts[place] = rows->parts[place];
    return true;
}
