#include "cli/output/filter.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/word.h"
#include "job/sweep.h"

static bool meets(const Row *row, const Condition *condition)
{
    if (!condition->text)
        return field_integer(row, condition->field) == condition->integer;
    return word_same(field_bytes(row, condition->field), condition->text);
}

static bool meets_one_on(const Filter *filter, Field field)
{
    const View *view = filter->view;
    for (size_t i = 0; i < view->condition_count; i++)
        if (field_same(view->conditions[i].field, field) &&
            meets(&filter->row, &view->conditions[i]))
            return true;
    return false;
}

static bool is_cut(const Filter *filter, FieldPlace place)
{
    const View *view = filter->view;
    return view->cut.name && view->cut.place == place &&
           !strcmp(field_bytes(&filter->row, view->cut), view->cut_word);
}

static bool reads_value(const View *view, const Field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const Column *column = column_named(view->described, fields[i].name);
        if (column && column->role == IS_VALUE)
            return true;
    }
    return false;
}

/* Whether a test was given values of a row that a limit cut short, and that might yet change. */
static bool judged_early(const Filter *filter, const Formula *test)
{
    return is_cut(filter, IN_TABLE) &&
           reads_value(filter->view, test->operands, test->operand_count);
}

/* Whether the row is sorted by such values, or is of a config whose later rows are missing. */
static bool sorted_early(const Filter *filter)
{
    const View *view = filter->view;
    if (!is_cut(filter, IN_TABLE))
        return view->sort_key_count && is_cut(filter, IN_SUMMARY);
    bool early = reads_value(view, view->sort_keys, view->sort_key_count);
    for (size_t i = 0; i < view->sort_key_count; i++) {
        const Formula *key = scope_formula(&view->scope, view->sort_keys[i]);
        early |= key && judged_early(filter, key);
    }
    return early;
}

/* Judges what reads the table's own row, or what reads only the summary row. A test is tried only
 * where all before it hold, so one can guard the next. */
static bool judge(Filter *filter, FieldPlace place, bool *wanted, Error *error)
{
    const View *view = filter->view;
    *wanted = true;
    for (size_t i = 0; *wanted && i < view->condition_count; i++)
        *wanted = view->conditions[i].field.place != place ||
                  meets_one_on(filter, view->conditions[i].field);
    for (const Formula *test = view->tests; *wanted && test < view->tests + view->test_count;
         test++) {
        bool own = !filter->config || formula_reads(test, IN_TABLE);
        Integer value = 1;
        if (own == (place == IN_TABLE) &&
            !formula_evaluate(test, &filter->row, filter->operands, &value, error))
            return false;
        *wanted = value != 0;
        filter->cut_rows_dropped += !*wanted && judged_early(filter, test);
    }
    return true;
}

/* Both tables are in the order of config, so the summary only ever moves forward. */
static bool join(Filter *filter, Error *error)
{
    int64_t config = row_integer(filter->rows.row, filter->config);
    const char *joined = filter->row.parts[IN_SUMMARY];
    if (joined && row_integer(joined, filter->summary_config) == config)
        return true;
    if (!reader_seek(&filter->summary, filter->summary_config, config, error))
        return false;
    joined = filter->row.parts[IN_SUMMARY] = filter->summary.row;
    if (!joined || row_integer(joined, filter->summary_config) != config)
        return error_set(error, STATUS_FAILED, "the summary has no row for config %" PRId64,
                         config);
    return judge(filter, IN_SUMMARY, &filter->summary_wanted, error);
}

static bool is_past_to(const Filter *filter)
{
    const View *view = filter->view;
    return view->index.name && view->index.place != COMPUTED &&
           field_integer(&filter->row, view->index) + view->shift > view->last;
}

static bool compute(Filter *filter, Error *error)
{
    const Scope *scope = &filter->view->scope;
    for (size_t i = 0; i < scope->formula_count; i++)
        if (!formula_evaluate(&scope->formulas[i], &filter->row, filter->operands,
                              &filter->computed[1 + i], error))
            return false;
    return true;
}

/* Stays at a wanted row, or moves on to the next. */
static bool settle(Filter *filter, Error *error)
{
    const View *view = filter->view;
    while ((filter->row.parts[IN_TABLE] = filter->rows.row)) {
        if (filter->config && !join(filter, error))
            return false;
        bool past = is_past_to(filter), wanted = false;
        if (!filter->summary_wanted ||
            (past && (view->index_rises || view->index.place == IN_SUMMARY)))
            reader_skip(&filter->rows);
        else if (!past && !judge(filter, IN_TABLE, &wanted, error))
            return false;
        if (wanted) {
            filter->order_unfinished |= sorted_early(filter);
            return compute(filter, error);
        }
        if (!reader_next(&filter->rows, error))
            return false;
    }
    return true;
}

static bool needs_join(const View *view)
{
    bool joined = view->cut.place == IN_SUMMARY || view->index.place == IN_SUMMARY;
    for (size_t i = 0; i < view->field_count; i++)
        joined |= view->fields[i].place == IN_SUMMARY;
    for (size_t i = 0; i < view->sort_key_count; i++)
        joined |= view->sort_keys[i].place == IN_SUMMARY;
    for (size_t i = 0; i < view->condition_count; i++)
        joined |= view->conditions[i].field.place == IN_SUMMARY;
    for (size_t i = 0; i < view->test_count; i++)
        joined |= formula_reads(&view->tests[i], IN_SUMMARY);
    for (size_t i = 0; i < view->scope.formula_count; i++)
        joined |= formula_reads(&view->scope.formulas[i], IN_SUMMARY);
    return joined;
}

bool filter_open(Filter *filter, const RowSource *source, const View *view, Error *error)
{
    *filter = (Filter){
        .view = view,
        .summary_wanted = true,
        .computed = alloc_zeroed(1 + view->scope.formula_count, sizeof(Integer)),
        .operands = alloc_zeroed(view->scope.column_count, sizeof(Integer)),
    };
    filter->row.parts[COMPUTED] = (const char *)filter->computed;
    if (needs_join(view)) {
        filter->config = column_named(view->table, SWEEP_CONFIG);
        filter->summary_config = column_named(view->summary, SWEEP_CONFIG);
        if (!reader_open(&filter->summary, source, view->summary, error))
            return false;
    }
    return reader_open(&filter->rows, source, view->table, error) && settle(filter, error);
}

bool filter_next(Filter *filter, Error *error)
{
    return reader_next(&filter->rows, error) && settle(filter, error);
}

void filter_close(Filter *filter)
{
    reader_close(&filter->rows);
    reader_close(&filter->summary);
    free(filter->computed);
    free(filter->operands);
    *filter = (Filter){.cut_rows_dropped = filter->cut_rows_dropped};
}
