#include "cli/output/output.h"

#include "cli/load.h"
#include "cli/output/against.h"
#include "cli/output/formats.h"
#include "cli/output/printer.h"
#include "cli/output/sequence.h"
#include "job/stored.h"

static bool print_view(const RowSource *source, const View *view, Error *error)
{
    printer_begin();
    if (view->format == FORMAT_BFILE || view->format == FORMAT_DATA)
        return sequence_print(source, view, error);
    return format_rows(source, view, error);
}

/* Goes by the file's own description of its tables. Call view_free after a failure too. */
static bool view_stored(const Job *job, const StoredJob *stored, bool as_sequence, View *view,
                        Error *error)
{
    *view = (View){0};
    Job *copy = job_copy(job);
    bool made = (!as_sequence || job_set(copy, "format", "bfile", NULL, error)) &&
                view_make(copy, stored->header.tables, stored->header.table_count, view, error);
    job_free(copy);
    return made;
}

bool output_result(const Job *job, const StoredJob *stored, Error *error)
{
    View view;
    bool done = view_stored(job, stored, false, &view, error) &&
                print_view(&(RowSource){.stored = stored, .job = job}, &view, error);
    view_free(&view);
    return done;
}

bool output_against(const Job *job, const StoredJob *stored, const char *other, Error *error)
{
    if (load_is_result(other))
        return against_result(job, stored, other, error);
    View view;
    bool agrees = view_stored(job, stored, true, &view, error) &&
                  against_bfile(&(RowSource){.stored = stored, .job = job}, &view, other, error);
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
        good = !key || key->role != ROLE_OUTPUT || job_set(job, key->name, flag->text, NULL, error);
    }
    View view = {0};
    if (good && job_prints_sequence(job))
        good =
            error_set(error, STATUS_USAGE, "--format: this is no sequence; use table, csv or json");
    good = good && view_make(job, tables, table_count, &view, error) &&
           print_view(source, &view, error);
    view_free(&view);
    job_free(job);
    return good;
}

bool output_rows(const Arguments *arguments, const Table *table, const void *rows, size_t count,
                 Error *error)
{
    return print_plain(arguments, &(RowSource){.rows = rows, .count = count}, table, 1, error);
}

bool output_plain(const Arguments *arguments, const StoredJob *stored, Error *error)
{
    return print_plain(arguments, &(RowSource){.stored = stored}, stored->header.tables,
                       stored->header.table_count, error);
}
