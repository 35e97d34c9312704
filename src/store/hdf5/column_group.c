#include "store/hdf5/column_group.h"

#include <string.h>

#include "store/hash.h"

enum { BLOCK_BYTES = 1 << 20, MAX_CELL_SIZE = 1 << 16 };

size_t column_group_block_rows(const Table *table)
{
    return table->row_size < BLOCK_BYTES ? BLOCK_BYTES / table->row_size : 1;
}

static Shape column_shape(const Column *column, uint64_t row_count)
{
    CellType type = column->type == COLUMN_INTEGER ? CELL_SIGNED : CELL_TEXT;
    return (Shape){.type = type, .size = column->size, .rows = row_count};
}

uint64_t column_group_measure(Hdf *hdf, hid_t parent, const Table *table)
{
    hid_t group = hdf_group(hdf, parent, table->name);
    uint64_t row_count = hdf_measure(hdf, group, table->columns[0].name).rows;
    hdf_release(hdf, group);
    return row_count;
}

static Column describe_column(Hdf *hdf, hid_t group, const char *name, Arena *arena)
{
    Column column = {.name = arena_text(arena, name), .size = hdf_measure(hdf, group, name).size};
    hid_t array = hdf_member(hdf, group, name);
    const char *type = hdf_get_text(hdf, array, "type", arena);
    hdf_release(hdf, array);
    while (column.type < COLUMN_COUNT && strcmp(type, column_type_name(column.type)) != 0)
        column.type++;
    if (strcmp(type, column_type_name(column.type)) != 0 || column.size > MAX_CELL_SIZE ||
        (column.type == COLUMN_INTEGER && column.size != sizeof(int64_t)))
        hdf_fail(hdf, "the column %s has an unknown type", name);
    return column;
}

Table column_group_describe(Hdf *hdf, hid_t parent, const char *name, Arena *arena)
{
    hid_t group = hdf_group(hdf, parent, name);
    Arena names = hdf_members(hdf, group);
    Column *columns = arena_zeroed(arena, names.count, sizeof *columns);
    Table table = {
        .name = arena_text(arena, name), .columns = columns, .column_count = names.count};
    table.from_units = hdf_get_integer(hdf, group, "from_units");
    for (size_t c = 0; c < names.count; c++) {
        columns[c] = describe_column(hdf, group, names.blocks[c], arena);
        columns[c].offset = table.row_size;
        table.row_size += columns[c].size;
    }
    if (!table.row_size)
        hdf_fail(hdf, "the table %s has no columns", name);
    arena_free(&names);
    hdf_release(hdf, group);
    return table;
}

ColumnGroup column_group_open(Hdf *hdf, hid_t parent, const Table *table, uint64_t row_count)
{
    ColumnGroup columns = {.hdf = hdf, .table = table, .row_count = row_count};
    columns.group = hdf_group(hdf, parent, table->name);
    columns.arrays = alloc_zeroed(table->column_count, sizeof *columns.arrays);
    for (size_t c = 0; c < table->column_count; c++) {
        const Column *column = &table->columns[c];
        columns.arrays[c] =
            hdf_array(hdf, columns.group, column->name, column_shape(column, row_count),
                      column_group_block_rows(table));
        if (hdf->writing)
            hdf_put_text(hdf, columns.arrays[c], "type", column_type_name(column->type));
    }
    size_t block_rows = column_group_block_rows(table);
    columns.block =
        alloc_resize(NULL, row_count < block_rows ? row_count : block_rows, table->row_size);
    return columns;
}

void column_group_close(ColumnGroup *columns)
{
    for (size_t c = 0; c < columns->table->column_count; c++)
        hdf_release(columns->hdf, columns->arrays[c]);
    hdf_release(columns->hdf, columns->group);
    free(columns->arrays);
    free(columns->block);
}

/* The length of the block that begins at grid->first. */
static size_t block_length(const ColumnGroup *columns)
{
    uint64_t left = columns->row_count - columns->first;
    return left < column_group_block_rows(columns->table) ? left
                                                          : column_group_block_rows(columns->table);
}

static void transfer_block(ColumnGroup *columns)
{
    const Table *table = columns->table;
    for (size_t c = 0; c < table->column_count; c++) {
        const Column *column = &table->columns[c];
        hdf_transfer(columns->hdf, columns->arrays[c], column_shape(column, columns->row_count),
                     columns->first, columns->filled, 0,
                     (Cells){columns->block + column->offset, table->row_size});
    }
}

void column_group_append(ColumnGroup *columns, const void *rows, size_t count)
{
    size_t row_size = columns->table->row_size;
    for (const char *next = rows; count;) {
        size_t room = block_length(columns) - columns->filled, taken = count < room ? count : room;
        memcpy(columns->block + columns->filled * row_size, next, taken * row_size);
        columns->filled += taken;
        next += taken * row_size;
        count -= taken;
        if (taken == room) {
            transfer_block(columns);
            columns->first += columns->filled;
            columns->filled = 0;
        }
    }
}

const void *column_group_read(ColumnGroup *columns, uint64_t first, size_t *count)
{
    if (first < columns->first || first >= columns->first + columns->filled) {
        columns->first = first - first % column_group_block_rows(columns->table);
        columns->filled = block_length(columns);
        transfer_block(columns);
    }
    *count = columns->first + columns->filled - first;
    return columns->hdf->failed
               ? NULL
               : columns->block + (first - columns->first) * columns->table->row_size;
}
