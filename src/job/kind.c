#include "job/kind.h"

#include <string.h>

const Scheme *kind_new_scheme(const Kind *kind, const Setup *setup)
{
    return kind->choose_scheme ? kind->choose_scheme(setup) : kind->schemes[0];
}

const Scheme *kind_scheme(const Kind *kind, const char *name)
{
    const Scheme *const *scheme = kind->schemes;
    while (*scheme && strcmp((*scheme)->format.scheme, name) != 0)
        scheme++;
    return *scheme;
}

const DerivedTable *kind_derived_table(const Kind *kind, const char *name)
{
    for (size_t i = 0; i < kind->derived_table_count; i++)
        if (!strcmp(kind->derived_tables[i].table.name, name))
            return &kind->derived_tables[i];
    return NULL;
}

const Table *kind_table(const Kind *kind, const char *name)
{
    for (const Scheme *const *scheme = kind->schemes; scheme && *scheme; scheme++) {
        const Table *table = table_named((*scheme)->tables, (*scheme)->table_count, name);
        if (table)
            return table;
    }
    const DerivedTable *derived = kind_derived_table(kind, name);
    return derived ? &derived->table : NULL;
}

const char *kind_default_table(const Kind *kind, const Setup *setup)
{
    return kind->default_table ? kind->default_table(setup)
                               : kind_new_scheme(kind, setup)->tables->name;
}
