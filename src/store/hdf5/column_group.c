#include "store/hdf5/column_group.h"

#include <string.h>

#include "store/hash.h"

enum { BLOCK_BYTES = 1 << 20, MAX_CELL_SIZE = 1 << 16 };

size_t grid_block_rows(const Table *table)
{
    return table->row_size < BLOCK_BYTES ? BLOCK_BYTES / table->row_size : 1;
}

static Shape column_shape(const Column *column, uint64_t row_count)
{
    CellType type = column->type == COLUMN_INTEGER ? CELL_SIGNED : CELL_TEXT;
    return (Shape){.type = type, .size = column->size, .rows = row_count};
}

uint64_t grid_measure(Hdf *hdf, hid_t parent, const Table *table)
{
    hid_t group = hdf_group(hdf, parent, table->name);
    uint64_t row_count = hdf_measure(hdf, group, table->columns[0].name).rows;
    hdf_release(hdf, group);
    return row_count;
}

static Column describe_column(Hdf *hdf, hid_t group, const char *name, Pool *pool)
{
    Column column = {.name = pool_text(pool, name), .size = hdf_measure(hdf, group, name).size};
    hid_t array = hdf_member(hdf, group, name);
    const char *type = hdf_get_text(hdf, array, "type", pool);
    hdf_release(hdf, array);
    while (column.type < COLUMN_COUNT && strcmp(type, column_type_name(column.type)) != 0)
        column.type++;
    if (strcmp(type, column_type_name(column.type)) != 0 || column.size > MAX_CELL_SIZE ||
        (column.type == COLUMN_INTEGER && column.size != sizeof(int64_t)))
        hdf_fail(hdf, "the column %s has an unknown type", name);
    return column;
}

Table grid_describe(Hdf *hdf, hid_t parent, const char *name, Pool *pool)
{
    hid_t group = hdf_group(hdf, parent, name);
    Pool names = hdf_members(hdf, group);
    Column *columns = pool_zeroed(pool, names.count, sizeof *columns);
    Table table = {.name = pool_text(pool, name), .columns = columns, .column_count = names.count};
    table.from_units = hdf_get_integer(hdf, group, "from_units");
    for (size_t c = 0; c < names.count; c++) {
        columns[c] = describe_column(hdf, group, names.blocks[c], pool);
        columns[c].offset = table.row_size;
        table.row_size += columns[c].size;
    }
    if (!table.row_size)
        hdf_fail(hdf, "the table %s has no columns", name);
    pool_free(&names);
    hdf_release(hdf, group);
    return table;
}

Grid grid_open(Hdf *hdf, hid_t parent, const Table *table, uint64_t row_count)
{
    Grid grid = {.hdf = hdf, .table = table, .row_count = row_count};
    grid.group = hdf_group(hdf, parent, table->name);
    grid.arrays = alloc_zeroed(table->column_count, sizeof *grid.arrays);
    for (size_t c = 0; c < table->column_count; c++) {
        const Column *column = &table->columns[c];
        grid.arrays[c] = hdf_array(hdf, grid.group, column->name, column_shape(column, row_count),
                                   grid_block_rows(table));
        if (hdf->writing)
            hdf_put_text(hdf, grid.arrays[c], "type", column_type_name(column->type));
    }
    size_t block_rows = grid_block_rows(table);
    grid.block =
        alloc_resize(NULL, row_count < block_rows ? row_count : block_rows, table->row_size);
    return grid;
}

void grid_close(Grid *grid)
{
    for (size_t c = 0; c < grid->table->column_count; c++)
        hdf_release(grid->hdf, grid->arrays[c]);
    hdf_release(grid->hdf, grid->group);
    free(grid->arrays);
    free(grid->block);
}

/* The length of the block that begins at grid->first. */
static size_t block_length(const Grid *grid)
{
    uint64_t left = grid->row_count - grid->first;
    return left < grid_block_rows(grid->table) ? left : grid_block_rows(grid->table);
}

static void transfer_block(Grid *grid)
{
    const Table *table = grid->table;
    for (size_t c = 0; c < table->column_count; c++) {
        const Column *column = &table->columns[c];
        hdf_transfer(grid->hdf, grid->arrays[c], column_shape(column, grid->row_count), grid->first,
                     grid->filled, 0, (Cells){grid->block + column->offset, table->row_size});
    }
}

void grid_append(Grid *grid, const void *rows, size_t count)
{
    size_t row_size = grid->table->row_size;
    for (const char *next = rows; count;) {
        size_t room = block_length(grid) - grid->filled, taken = count < room ? count : room;
        memcpy(grid->block + grid->filled * row_size, next, taken * row_size);
        grid->filled += taken;
        next += taken * row_size;
        count -= taken;
        if (taken == room) {
            transfer_block(grid);
            grid->first += grid->filled;
            grid->filled = 0;
        }
    }
}

const void *grid_read(Grid *grid, uint64_t first, size_t *count)
{
    if (first < grid->first || first >= grid->first + grid->filled) {
        grid->first = first - first % grid_block_rows(grid->table);
        grid->filled = block_length(grid);
        transfer_block(grid);
    }
    *count = grid->first + grid->filled - first;
    return grid->hdf->failed ? NULL : grid->block + (first - grid->first) * grid->table->row_size;
}
