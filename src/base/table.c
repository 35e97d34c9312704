#include "base/table.h"

#include <string.h>

const Table *table_named(const Table *tables, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (!strcmp(tables[i].name, name))
            return &tables[i];
    return NULL;
}

const Column *column_named(const Table *table, const char *name)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (!strcmp(table->columns[i].name, name))
            return &table->columns[i];
    return NULL;
}

const Column *column_with_role(const Table *table, ColumnRole role)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].role == role)
            return &table->columns[i];
    return NULL;
}

bool table_extends(const Table *table, const Table *older)
{
    if (strcmp(table->name, older->name) != 0 || table->from_units != older->from_units ||
        table->column_count < older->column_count)
        return false;
    for (size_t c = 0; c < older->column_count; c++) {
        const Column *a = &table->columns[c], *b = &older->columns[c];
        if (strcmp(a->name, b->name) != 0 || a->type != b->type || a->offset != b->offset ||
            a->size != b->size)
            return false;
    }
    return true;
}
