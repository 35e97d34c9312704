#include "store/header.h"

#include <string.h>

const Attribute *header_attribute(const Header *header, const char *name)
{
    for (size_t i = 0; i < header->attribute_count; i++)
        if (!strcmp(header->attributes[i].name, name))
            return &header->attributes[i];
    return NULL;
}

static bool same_table(const Table *a, const Table *b)
{
    if (strcmp(a->name, b->name) != 0 || a->from_units != b->from_units ||
        a->column_count != b->column_count || a->row_size != b->row_size)
        return false;
    for (size_t c = 0; c < a->column_count; c++) {
        const Column *x = &a->columns[c], *y = &b->columns[c];
        if (strcmp(x->name, y->name) != 0 || x->type != y->type || x->offset != y->offset)
            return false;
    }
    return true;
}

static bool same_counters(const CounterLayout *a, const CounterLayout *b)
{
    if (a->group_count != b->group_count)
        return false;
    for (size_t g = 0; g < a->group_count; g++)
        if (strcmp(a->groups[g].name, b->groups[g].name) != 0 ||
            a->groups[g].length != b->groups[g].length)
            return false;
    return true;
}

bool header_expect(const Header *header, const Table *tables, size_t table_count,
                   const CounterLayout *counters, Error *error)
{
    bool same = header->table_count == table_count && same_counters(&header->counters, counters);
    for (size_t t = 0; same && t < table_count; t++)
        same = same_table(&header->tables[t], &tables[t]);
    return same || error_set(error, STATUS_USAGE,
                             "the stored tables or counters are not those of a %s job in this "
                             "version; use the version that wrote the file",
                             header->kind);
}
