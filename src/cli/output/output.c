#include "cli/output/output.h"

#include "base/alloc.h"
#include "cli/load.h"
#include "cli/output/against.h"
#include "cli/output/formats.h"
#include "cli/output/printer.h"
#include "cli/output/sequence.h"
#include "job/stored.h"
#include "job/sweep.h"

static bool print_view(const RowSource *source, const View *view, Error *error)
{
    printer_begin();
    Scan scan = scan_of(source, view);
    bool done = view_is_sequence(view) ? sequence_print(&scan, error) : format_rows(&scan, error);
    scan_close(&scan);
    return done;
}

/* Goes by the file's own description of its tables. `format`, unless NULL, replaces the job's.
 * Call view_free after a failure too. */
static bool view_stored(const Job *job, const StoredJob *stored, const char *format, View *view,
                        Error *error)
{
    *view = (View){0};
    Job *copy = job_copy(job);
    if (format)
        job_clear(copy, "matrix");
    bool made = (!format || job_set(copy, "format", format, NULL, error)) &&
                view_make(copy, stored->header.tables, stored->header.table_count, view, error);
    job_free(copy);
    return made;
}

bool output_result(const Job *job, const StoredJob *stored, Error *error)
{
    View view;
    RowSource source = {.stored = stored, .job = job};
    bool done = view_stored(job, stored, NULL, &view, error) && print_view(&source, &view, error) &&
                reader_remark(&source, error);
    view_free(&view);
    return done;
}

bool output_against(const Job *job, const StoredJob *stored, const char *other, Error *error)
{
    if (load_is_result(other))
        return against_result(job, stored, other, error);
    RowSource source = {.stored = stored, .job = job};
    bool divide = !job_text(job, "index") && !job_leaves_table(job, "divide");
    View view;
    bool agrees = view_stored(job, stored, divide ? "table" : "bfile", &view, error) &&
                  (divide ? against_divide(&source, &view, other, error)
                          : against_bfile(&source, &view, other, error));
    view_free(&view);
    return agrees;
}

/* Prints tables that belong to no kind of game, as the flags alone ask. */
static bool print_plain(const Arguments *arguments, const RowSource *source, const Table *tables,
                        size_t table_count, Error *error)
{
    const Kind kind = {.name = arguments->command->name};
    Job *job = job_new(&kind);
    bool good = true;
    for (size_t i = 0; good && i < arguments->keys.count; i++) {
        const Pair *flag = &arguments->keys.items[i];
        const Key *key = kind_find_key(&kind, flag->name, error);
        if (key && (key->role == ROLE_OUTPUT || !strcmp(key->name, "memory")))
            good = job_set(job, key->name, flag->text, NULL, error);
    }
    View view = {0};
    if (good && job_prints_sequence(job))
        good = error_set(error, STATUS_USAGE,
                         "--format: this is no sequence; use table, csv or another format");
    good = good && view_make(job, tables, table_count, &view, error) &&
           print_view(source, &view, error);
    view_free(&view);
    job_free(job);
    return good;
}

bool output_rows(const Arguments *arguments, const Table *table, const void *rows, size_t count,
                 Error *error)
{
    RowSource source = {.table = table, .rows = rows, .count = count};
    return print_plain(arguments, &source, table, 1, error);
}

bool output_beside(const Arguments *arguments, const StoredJob *stored, const Table *table,
                   const void *rows, size_t count, Error *error)
{
    const Table *summary =
        table_named(stored->header.tables, stored->header.table_count, SWEEP_SUMMARY);
    const Table tables[] = {*table, *summary};
    RowSource source = {.stored = stored, .table = tables, .rows = rows, .count = count};
    return print_plain(arguments, &source, tables, LENGTH_OF(tables), error);
}

bool output_plain(const Arguments *arguments, const StoredJob *stored, Error *error)
{
    return print_plain(arguments, &(RowSource){.stored = stored}, stored->header.tables,
                       stored->header.table_count, error);
}
