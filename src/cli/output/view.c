#include "cli/output/view.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/word.h"
#include "job/stored.h"
#include "job/sweep.h"

/* Finds a column of the table, or else of the summary. */
static bool find_field(const View *view, const char *name, Field *field, Error *error)
{
    Guess guess = {.typed = name};
    for (int joined = 0; joined <= (view->summary != NULL); joined++) {
        const Table *table = joined ? view->summary : view->table;
        for (const Column *column = table->columns; column < table->columns + table->column_count;
             column++)
            if (!(joined && column_named(view->table, column->name)) &&
                guess_offer(&guess, column->name)) {
                *field = (Field){column, joined};
                return true;
            }
    }
    guess_explain(&guess, "column", error);
    return error_prefix(error, "in the table %s", view->table->name);
}

static bool choose_table(const Job *job, const Table *tables, size_t table_count, View *view,
                         Error *error)
{
    const Kind *kind = job_kind(job);
    Guess guess = {.typed = job_text(job, "table")};
    if (!guess.typed)
        guess.typed = kind->default_table ? kind->default_table(job_setup(job)) : tables->name;
    for (size_t i = 0; !view->table && i < table_count + kind->derived_table_count; i++) {
        const Table *table =
            i < table_count ? &tables[i] : &kind->derived_tables[i - table_count].table;
        if (guess_offer(&guess, table->name))
            view->table = table;
    }
    if (!view->table) {
        guess_explain(&guess, "table", error);
        return job_blame(job, "table", error);
    }
    if (kind->keeps_table && kind_table(kind, view->table->name) &&
        !kind->keeps_table(job_setup(job), view->table->name, error))
        return false;
    const Table *summary = table_named(tables, table_count, SWEEP_SUMMARY);
    if (summary && summary != view->table && column_named(summary, SWEEP_CONFIG) &&
        column_named(view->table, SWEEP_CONFIG))
        view->summary = summary;
    return true;
}

static bool read_condition(const View *view, const char *text, Condition *condition, Error *error)
{
    const char *value = strchr(text, '=') + 1;
    char *name = word_trim(text, (size_t)(value - 1 - text));
    bool found = find_field(view, name, &condition->field, error);
    free(name);
    if (!found)
        return false;
    if (condition->field.column->type == COLUMN_INTEGER)
        return parse_integer(value, INT64_MIN, INT64_MAX, &condition->integer, error);
    if (condition->field.column->type == COLUMN_COUNT && value[strspn(value, "0123456789")])
        return error_set(error, STATUS_USAGE, "'%.80s' is not a count; write its digits", value);
    condition->text = alloc_printf("%s", value);
    return true;
}

static bool choose_rows(const Job *job, View *view, Error *error)
{
    view->condition_count = job_item_count(job, "where");
    view->conditions = alloc_zeroed(view->condition_count, sizeof *view->conditions);
    for (size_t i = 0; i < view->condition_count; i++)
        if (!read_condition(view, job_item(job, "where", i), &view->conditions[i], error))
            return job_blame(job, "where", error);
    return true;
}

static bool choose_columns(const Job *job, View *view, Error *error)
{
    size_t named = job_item_count(job, "column");
    view->field_count = named ? named : view->table->column_count;
    view->fields = alloc_zeroed(view->field_count, sizeof *view->fields);
    for (size_t i = 0; i < view->field_count; i++) {
        if (!named)
            view->fields[i].column = &view->table->columns[i];
        else if (!find_field(view, job_item(job, "column", i), &view->fields[i], error))
            return job_blame(job, "column", error);
    }
    return true;
}

/* Returns whether the table tells which of its rows a limit cut short. */
static bool choose_cut(const Kind *kind, const Table *table, View *view)
{
    const Table *own = kind_table(kind, table->name);
    if (!own || !own->cut_column)
        return false;
    view->cut.column = column_named(table, own->cut_column);
    view->cut_word = own->cut_word;
    return view->cut.column;
}

static bool choose_values(const Job *job, View *view, Error *error)
{
    const Kind *kind = job_kind(job);
    const Table *own = kind_table(kind, view->table->name);
    if (!choose_cut(kind, view->table, view))
        view->cut.joined = view->summary && choose_cut(kind, view->summary, view);
    if (!job_text(job, "column")) {
        if (!own || !own->value_column)
            return error_set(error, STATUS_USAGE,
                             "a sequence from the table %s needs --column, to name its values",
                             view->table->name);
        view->field_count = 1;
        return find_field(view, own->value_column, view->fields, error);
    }
    if (view->field_count == 1 && view->fields->column->type != COLUMN_TEXT)
        return true;
    error_format(error, STATUS_USAGE, "a sequence takes one column of numbers, not '%.200s'",
                 job_text(job, "column"));
    return job_blame(job, "column", error);
}

static bool choose_antidiagonals(const Job *job, View *view, Error *error)
{
    view->antidiagonals = true;
    const Table *own = kind_table(job_kind(job), view->table->name);
    size_t axes = 0;
    for (size_t i = 0; own && i < own->column_count; i++)
        if (own->columns[i].role == IS_COORDINATE && axes++ < LENGTH_OF(view->axes))
            view->axes[axes - 1] = column_named(view->table, own->columns[i].name);
    if (axes == LENGTH_OF(view->axes) && !column_named(view->table, "n") &&
        view->fields->column->type == COLUMN_INTEGER)
        return true;
    error_format(error, STATUS_USAGE, "the table %s is not an array, as grundy is",
                 view->table->name);
    return job_blame(job, "order", error);
}

static bool refuse_without_index(const Job *job, const View *view, Error *error)
{
    error_format(error, STATUS_USAGE,
                 "a sequence needs an index, but the table %s has no column n and the job does not "
                 "sweep exactly one key; give --index",
                 view->table->name);
    const Scheme *scheme = kind_new_scheme(job_kind(job), job_setup(job));
    for (size_t i = 0; i < scheme->table_count; i++)
        if (column_named(&scheme->tables[i], "n"))
            error_format(error, STATUS_USAGE, "%s, or --table %s", error->message,
                         scheme->tables[i].name);
    return false;
}

/* A sequence must have an index. Another format uses it, where there is one, to obey `to`. */
static bool choose_index(const Job *job, View *view, Error *error)
{
    const char *name = job_text(job, "index");
    if (!name && column_named(view->table, "n"))
        name = "n";
    if (!name && job_kind(job)->swept_column)
        name = job_kind(job)->swept_column(job_setup(job));
    if (!name)
        return !job_prints_sequence(job) || refuse_without_index(job, view, error);
    if (!find_field(view, name, &view->index, error))
        return job_blame(job, "index", error);
    if (view->index.column->type == COLUMN_INTEGER)
        return true;
    view->index.column = NULL;
    if (!job_prints_sequence(job) && !job_text(job, "index"))
        return true;
    error_format(error, STATUS_USAGE, "the column %s holds no integers, so it cannot be an index",
                 name);
    return job_blame(job, "index", error);
}

bool view_make(const Job *job, const Table *tables, size_t table_count, View *view, Error *error)
{
    *view = (View){
        .format = (Format)job_choice(job, "format"),
        .shift = job_integer(job, "shift"),
        .add = job_integer(job, "add"),
        .first = job_text(job, "offset") ? job_integer(job, "offset") : INT64_MIN,
        .last = job_text(job, "to") ? job_integer(job, "to") : INT64_MAX,
        .infinite =
            job_text(job, "assume-infinite") ? job_ranges(job, "assume-infinite") : (Ranges){0},
    };
    bool sequence = job_prints_sequence(job);
    if (!choose_table(job, tables, table_count, view, error) || !choose_rows(job, view, error) ||
        !choose_columns(job, view, error) || (sequence && !choose_values(job, view, error)))
        return false;
    if (!strcmp(job_text(job, "order"), "antidiagonals"))
        return !sequence || choose_antidiagonals(job, view, error);
    return choose_index(job, view, error);
}

void view_free(View *view)
{
    for (size_t i = 0; i < view->condition_count; i++)
        free(view->conditions[i].text);
    free(view->conditions);
    free(view->fields);
    ranges_free(&view->infinite);
}

static bool foresee_gap(const Job *job, const char *key, Error *error)
{
    Ranges ranges = job_ranges(job, key);
    size_t i = 1;
    while (i < ranges.range_count && ranges.ranges[i].first - 1 == ranges.ranges[i - 1].last)
        i++;
    bool gap = i < ranges.range_count;
    if (gap)
        error_format(error, STATUS_USAGE,
                     "the indices of a sequence must be consecutive, but %" PRId64
                     " follows %" PRId64 "; sweep a range, or choose another --format",
                     ranges.ranges[i].first, ranges.ranges[i - 1].last);
    ranges_free(&ranges);
    return !gap || job_blame(job, key, error);
}

bool view_foresee(const Job *job, const View *view, Error *error)
{
    if (!job_prints_sequence(job) || !view->index.column || view->condition_count ||
        job_text(job, "offset") || job_text(job, "to"))
        return true;
    for (size_t i = 0; i < job_kind(job)->key_count; i++) {
        const Key *key = job_key(job, i);
        bool swept = key->type == KEY_INTEGER_LIST && job_text(job, key->name);
        if (swept && word_same(key->name, view->index.column->name))
            return foresee_gap(job, key->name, error);
    }
    return true;
}
