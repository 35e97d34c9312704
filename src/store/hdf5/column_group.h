/* A Table in a file: a group with one dataset a column, moved a block of rows at a time.
 * Failures stick to the Hdf. */
#ifndef GAMECENSUS_STORE_HDF5_COLUMN_GROUP_H
#define GAMECENSUS_STORE_HDF5_COLUMN_GROUP_H

#include "base/table.h"
#include "store/hdf5/hdf.h"

typedef struct {
    Hdf *hdf;
    const Table *table;
    hid_t group, *arrays;
    uint64_t row_count;
    char *block; /* the rows [first, first + filled) */
    uint64_t first;
    size_t filled;
} ColumnGroup;

/* How many of a table's rows make a block: about a megabyte. */
size_t column_group_block_rows(const Table *table);

/* The number of rows of a stored table. */
uint64_t column_group_measure(Hdf *hdf, hid_t parent, const Table *table);

/* Reads a table's name and columns from its group. The arena owns them. */
Table column_group_describe(Hdf *hdf, hid_t parent, const char *name, Arena *arena);

/* Creates or opens the table. It borrows both pointers, and needs column_group_close whatever
 * happens. */
ColumnGroup column_group_open(Hdf *hdf, hid_t parent, const Table *table, uint64_t row_count);
void column_group_close(ColumnGroup *columns);

/* The calls together must bring exactly row_count rows. */
void column_group_append(ColumnGroup *columns, const void *rows, size_t count);

/* The rows from `first` to the end of their block, which hold until the next call; sets *count.
 * NULL on failure. */
const void *column_group_read(ColumnGroup *columns, uint64_t first, size_t *count);

#endif
