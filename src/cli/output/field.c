#include "cli/output/field.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/word.h"

const Field ROW_NUMBER = {"row", COLUMN_INTEGER, COMPUTED, 0, sizeof(Integer)};

Field field_of(const Column *column, FieldPlace place)
{
    if (!column)
        return (Field){0};
    return (Field){column->name, column->type, place, column->offset, column->size};
}

void field_sort_key(const Row *row, Field field, char *key)
{
    if (field_is_text(field)) {
        const char *text = field_bytes(row, field);
        size_t length = strlen(text);
        memset(key, 0, field.size);
        memcpy(key + (field.type == COLUMN_COUNT ? field.size - length - 1 : 0), text, length + 1);
        return;
    }
    unsigned __int128 bits = (unsigned __int128)field_integer(row, field);
    for (size_t i = field.size; i--; bits >>= 8)
        key[i] = (char)(i ? bits : bits ^ 0x80);
}

void scope_open(Scope *scope, const Table *table, const Table *summary)
{
    size_t joined = summary ? summary->column_count : 0;
    *scope =
        (Scope){table->name, .columns = alloc_zeroed(table->column_count + joined, sizeof(Field))};
    for (size_t i = 0; i < table->column_count; i++)
        scope->columns[scope->column_count++] = field_of(&table->columns[i], IN_TABLE);
    for (size_t i = 0; i < joined; i++)
        if (!column_named(table, summary->columns[i].name))
            scope->columns[scope->column_count++] = field_of(&summary->columns[i], IN_SUMMARY);
}

void scope_close(Scope *scope)
{
    for (size_t i = 0; i < scope->formula_count; i++)
        formula_free(&scope->formulas[i]);
    free(scope->formulas);
    free(scope->columns);
}

bool scope_column(const Scope *scope, const char *name, Field *field, Error *error)
{
    Guess guess = {.typed = name};
    for (size_t i = 0; i < scope->column_count; i++)
        if (guess_offer(&guess, scope->columns[i].name)) {
            *field = scope->columns[i];
            return true;
        }
    guess_explain(&guess, "column", error);
    return error_prefix(error, "in the table %s", scope->table_name);
}

static bool is_one_word(const char *text)
{
    bool word = isalpha((unsigned char)*text);
    for (; word && *text; text++)
        word = isalnum((unsigned char)*text) || *text == '_';
    return word;
}

bool scope_item(Scope *scope, const char *item, Field *field, Error *error)
{
    if (scope_column(scope, item, field, error))
        return true;
    if (!strcmp(item, ROW_NUMBER.name)) {
        *field = ROW_NUMBER;
        return true;
    }
    if (is_one_word(item))
        return false;
    scope->formulas = alloc_resize(scope->formulas, ++scope->formula_count, sizeof(Formula));
    Formula *formula = &scope->formulas[scope->formula_count - 1];
    if (!formula_parse(scope, item, formula, error))
        return false;
    *field = (Field){formula->text, COLUMN_INTEGER, COMPUTED,
                     scope->formula_count * sizeof(Integer), sizeof(Integer)};
    for (size_t i = 0; i < formula->operand_count; i++)
        if (formula->operands[i].type == COLUMN_COUNT)
            field->type = COLUMN_COUNT;
    return true;
}

const Formula *scope_formula(const Scope *scope, Field field)
{
    size_t number = field.place == COMPUTED ? field.offset / sizeof(Integer) : 0;
    return number ? &scope->formulas[number - 1] : NULL;
}

/* Adds to the error of an expression that seems to have been meant for a column of text. */
static void explain_text(const Scope *scope, const char *text, Error *error)
{
    for (const Field *column = scope->columns; column < scope->columns + scope->column_count;
         column++) {
        char *quoted = alloc_printf("'%s'", column->name);
        if (column->type == COLUMN_TEXT && strstr(text, column->name) &&
            strstr(error->message, quoted))
            error_prepend(error, "the column %s holds text, which only %s=VALUE can test",
                          column->name, column->name);
        free(quoted);
    }
}

bool formula_parse(const Scope *scope, const char *text, Formula *formula, Error *error)
{
    size_t most = scope->column_count, count = 0;
    *formula = (Formula){alloc_printf("%s", text), .operands = alloc_zeroed(most, sizeof(Field)),
                         .places = alloc_zeroed(most, sizeof(size_t))};
    const char **names = alloc_zeroed(most + 1, sizeof *names);
    for (size_t i = 0; i < most; i++)
        if (scope->columns[i].type != COLUMN_TEXT) {
            formula->operands[count] = scope->columns[i];
            names[count++] = scope->columns[i].name;
        }
    formula->expression = expression_parse(text, names, error);
    free((void *)names);
    if (!formula->expression) {
        explain_text(scope, text, error);
        return false;
    }
    for (size_t i = 0; i < count; i++)
        if (expression_reads(formula->expression, i)) {
            formula->operands[formula->operand_count] = formula->operands[i];
            formula->places[formula->operand_count++] = i;
        }
    return true;
}

void formula_free(Formula *formula)
{
    free(formula->text);
    expression_free(formula->expression);
    free(formula->operands);
    free(formula->places);
}

bool formula_reads(const Formula *formula, FieldPlace place)
{
    for (size_t i = 0; i < formula->operand_count; i++)
        if (formula->operands[i].place == place)
            return true;
    return false;
}

static bool read_count(const char *digits, Integer *value)
{
    for (*value = 0; *digits; digits++)
        if (__builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, *digits - '0', value))
            return false;
    return true;
}

bool formula_evaluate(const Formula *formula, const Row *row, Integer *values, Integer *result,
                      Error *error)
{
    for (size_t i = 0; i < formula->operand_count; i++) {
        Field operand = formula->operands[i];
        Integer *value = &values[formula->places[i]];
        if (!field_is_text(operand))
            *value = field_integer(row, operand);
        else if (!read_count(field_bytes(row, operand), value))
            return error_set(error, STATUS_FAILED,
                             "%s: %s = %s overflows, since an expression's values are below 2^127",
                             formula->text, operand.name, field_bytes(row, operand));
    }
    return expression_evaluate(formula->expression, values, result, error);
}
