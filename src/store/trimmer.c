#include "store/trimmer.h"

static bool trim_rows(RowSink *sink, size_t table, const void *rows, size_t count, Error *error)
{
    const Trimmer *trimmer = (const Trimmer *)sink;
    RowSink *onward = trimmer->onward;
    if (table >= trimmer->kept_count || trimmer->dropped >> table & 1)
        return true;
    size_t size = trimmer->given[table].row_size;
    if (size == trimmer->kept[table].row_size)
        return onward->write(onward, table, rows, count, error);
    for (size_t i = 0; i < count; i++)
        if (!onward->write(onward, table, (const char *)rows + i * size, 1, error))
            return false;
    return true;
}

Trimmer trimmer_make(const Table *given, const Table *kept, size_t kept_count, RowSink *onward)
{
    return (Trimmer){{trim_rows}, given, kept, kept_count, .onward = onward};
}
