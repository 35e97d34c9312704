#include "cli/output/view.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/word.h"
#include "job/stored.h"
#include "job/sweep.h"

enum { DEFAULT_SORT_MEMORY = 128 << 20 };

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
    view->described = kind_table(kind, view->table->name);
    if (kind->keeps_table && view->described &&
        !kind->keeps_table(job_setup(job), view->table->name, error))
        return false;
    const Table *summary = table_named(tables, table_count, SWEEP_SUMMARY);
    if (summary && summary != view->table && column_named(summary, SWEEP_CONFIG) &&
        column_named(view->table, SWEEP_CONFIG))
        view->summary = summary;
    view->derived = kind_derived_table(kind, view->table->name);
    scope_open(&view->scope, view->table, view->summary);
    return true;
}

static bool read_condition(View *view, const char *text, Error *error)
{
    const char *value = condition_value(text);
    if (!value)
        return formula_parse(&view->scope, text, &view->tests[view->test_count++], error);
    Condition *condition = &view->conditions[view->condition_count++];
    char *name = word_trim(text, (size_t)(value - 1 - text));
    bool found = scope_column(&view->scope, name, &condition->field, error);
    free(name);
    if (!found)
        return false;
    if (condition->field.type == COLUMN_INTEGER)
        return parse_integer(value, INT64_MIN, INT64_MAX, &condition->integer, error) ||
               error_prefix(error, "in '%.80s', where an expression would need ==", text);
    if (condition->field.type == COLUMN_COUNT && value[strspn(value, "0123456789")])
        return error_set(error, STATUS_USAGE,
                         "'%.80s' is not a count; write its digits, or == for an expression",
                         value);
    condition->text = alloc_printf("%s", value);
    return true;
}

static bool choose_rows(const Job *job, View *view, Error *error)
{
    size_t count = job_item_count(job, "where");
    view->conditions = alloc_zeroed(count, sizeof *view->conditions);
    view->tests = alloc_zeroed(count, sizeof *view->tests);
    for (size_t i = 0; i < count; i++)
        if (!read_condition(view, job_item(job, "where", i), error))
            return job_blame(job, "where", error);
    return true;
}

static bool is_set(const Job *job, const char *key)
{
    return job_text(job, key) && job_boolean(job, key);
}

static bool counts_rows(const Job *job)
{
    return job_text(job, "index") && !strcmp(job_text(job, "index"), ROW_NUMBER.name);
}

static bool read_items(const Job *job, const char *key, Scope *scope, Field *fields, Error *error)
{
    for (size_t i = 0; i < job_item_count(job, key); i++)
        if (!scope_item(scope, job_item(job, key, i), &fields[i], error))
            return job_blame(job, key, error);
    return true;
}

/* Whether the table is an array: two coordinates, which go to `axes`, say where each row lies. */
static bool find_axes(const View *view, Field axes[2])
{
    const Table *own = view->described;
    size_t count = 0;
    for (size_t i = 0; own && i < own->column_count; i++)
        if (own->columns[i].role == IS_COORDINATE && count++ < 2)
            axes[count - 1] = field_of(column_named(view->table, own->columns[i].name), IN_TABLE);
    return count == 2;
}

static bool find_values(const View *view, Field *values)
{
    const Table *own = view->described;
    Error unused;
    return own && own->value_column &&
           scope_column(&view->scope, own->value_column, values, &unused);
}

static bool choose_columns(const Job *job, View *view, Error *error)
{
    size_t named = job_item_count(job, "column");
    view->fields = alloc_zeroed(named + view->table->column_count + 3, sizeof *view->fields);
    if (named) {
        view->field_count = named;
        return read_items(job, "column", &view->scope, view->fields, error);
    }
    if (view_is_sequence(view)) {
        view->field_count = 1;
        return find_values(view, view->fields) ||
               error_set(error, STATUS_USAGE,
                         "a sequence from the table %s needs --column, to name its values",
                         view->table->name);
    }
    if (view->matrix) {
        if (find_axes(view, view->fields) && find_values(view, &view->fields[2]))
            view->field_count = 3;
        return true;
    }
    if (counts_rows(job))
        view->fields[view->field_count++] = ROW_NUMBER;
    for (size_t i = 0; i < view->table->column_count; i++)
        view->fields[view->field_count++] = field_of(&view->table->columns[i], IN_TABLE);
    return true;
}

static bool refuse(const Job *job, const char *key, const char *reason, Error *error)
{
    error_format(error, STATUS_USAGE, "%s", reason);
    return job_blame(job, key, error);
}

/* A matrix is printed from its cells in order, and an array of one config has them so already. */
static bool order_matrix(const Job *job, View *view, Error *error)
{
    if (view_is_sequence(view))
        return refuse(job, "matrix", "a matrix is no sequence; choose another --format", error);
    if (view->field_count != 3 || field_same(view->fields[0], ROW_NUMBER) ||
        field_same(view->fields[1], ROW_NUMBER))
        return refuse(job, "matrix",
                      "name the matrix's rows, columns and values, as in --column x,y,value",
                      error);
    if (view->sort_key_count)
        return refuse(job, "sort", "a matrix is in the order of its rows and columns", error);
    Field axes[2];
    if (!find_axes(view, axes) || !field_same(axes[0], view->fields[0]) ||
        !field_same(axes[1], view->fields[1]))
        for (; view->sort_key_count < 2; view->sort_key_count++)
            view->sort_keys[view->sort_key_count] = view->fields[view->sort_key_count];
    return true;
}

static bool choose_order(const Job *job, View *view, Error *error)
{
    view->sort_key_count = job_item_count(job, "sort");
    view->sort_keys = alloc_zeroed(view->sort_key_count + 2, sizeof *view->sort_keys);
    if (!read_items(job, "sort", &view->scope, view->sort_keys, error))
        return false;
    for (size_t i = 0; i < view->sort_key_count; i++)
        if (field_same(view->sort_keys[i], ROW_NUMBER))
            return refuse(job, "sort", "the rows are numbered after they are sorted", error);
    return !view->matrix || order_matrix(job, view, error);
}

/* Returns whether the table tells which of its rows a limit cut short. */
static bool choose_cut(const Kind *kind, const Table *table, FieldPlace place, View *view)
{
    const Table *own = table ? kind_table(kind, table->name) : NULL;
    if (!own || !own->cut_column)
        return false;
    view->cut = field_of(column_named(table, own->cut_column), place);
    view->cut_word = own->cut_word;
    return view->cut.name;
}

static bool check_values(const Job *job, View *view, Error *error)
{
    if (!choose_cut(job_kind(job), view->table, IN_TABLE, view))
        choose_cut(job_kind(job), view->summary, IN_SUMMARY, view);
    if (view->field_count == 1 && view->fields->type != COLUMN_TEXT)
        return true;
    error_format(error, STATUS_USAGE, "a sequence takes one column of numbers, not '%.200s'",
                 job_text(job, "column"));
    return job_blame(job, "column", error);
}

static bool choose_antidiagonals(const Job *job, View *view, Error *error)
{
    view->antidiagonals = true;
    if (view->sort_key_count || view->unique)
        return refuse(job, "order", "an array's terms cannot be sorted or made unique", error);
    if (find_axes(view, view->axes) && !column_named(view->table, "n") &&
        view->fields->type == COLUMN_INTEGER)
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
    if (counts_rows(job)) {
        view->index = ROW_NUMBER;
        return true;
    }
    const char *name = job_text(job, "index");
    if (!name && column_named(view->table, "n"))
        name = "n";
    if (!name && job_kind(job)->swept_column)
        name = job_kind(job)->swept_column(job_setup(job));
    if (!name)
        return !job_prints_sequence(job) || refuse_without_index(job, view, error);
    if (!scope_column(&view->scope, name, &view->index, error))
        return job_blame(job, "index", error);
    if (view->index.type == COLUMN_INTEGER) {
        const Table *own = view->described;
        const Column *first = own ? column_with_role(own, IS_COORDINATE) : NULL;
        view->index_rises = first && !strcmp(first->name, view->index.name);
        return true;
    }
    view->index = (Field){0};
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
        .unique = is_set(job, "unique"),
        .memory = job_text(job, "memory") ? job_size(job, "memory") : DEFAULT_SORT_MEMORY,
        .matrix = is_set(job, "matrix"),
        .shift = job_integer(job, "shift"),
        .add = job_integer(job, "add"),
        .first = job_text(job, "offset") ? job_integer(job, "offset") : INT64_MIN,
        .last = job_text(job, "to") ? job_integer(job, "to") : INT64_MAX,
        .infinite =
            job_text(job, "assume-infinite") ? job_ranges(job, "assume-infinite") : (Ranges){0},
    };
    bool sequence = job_prints_sequence(job);
    if (!choose_table(job, tables, table_count, view, error) || !choose_rows(job, view, error) ||
        !choose_columns(job, view, error) || !choose_order(job, view, error) ||
        (sequence && !check_values(job, view, error)))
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
    for (size_t i = 0; i < view->test_count; i++)
        formula_free(&view->tests[i]);
    free(view->tests);
    free(view->fields);
    free(view->sort_keys);
    scope_close(&view->scope);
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
    if (!job_prints_sequence(job) || !view->index.name || view_has_where(view) ||
        job_text(job, "offset") || job_text(job, "to"))
        return true;
    for (size_t i = 0; i < job_kind(job)->key_count; i++) {
        const Key *key = job_key(job, i);
        bool swept = key->type == KEY_INTEGER_LIST && job_text(job, key->name);
        if (swept && word_same(key->name, view->index.name))
            return foresee_gap(job, key->name, error);
    }
    return true;
}
