/* Lists of expressions, separated by commas. */
#include <stdlib.h>
#include <string.h>

#include "base/expression/parser.h"
#include "base/parse.h"

static void drop_square_brackets(const char **start, const char **end)
{
    Lexeme first = lexeme_read(*start, *end), last = first;
    for (Lexeme next = first; next.type != LEXEME_END; next = lexeme_read(next.end, *end))
        last = next;
    if (lexeme_is(&first, "[") && lexeme_is(&last, "]")) {
        *start = first.end;
        *end = last.start;
    }
}

static bool add_item(Expressions *list, const char *start, const char *end,
                     const char *const *names, Error *error)
{
    if (list->count == EXPRESSIONS_MAX_COUNT)
        return error_set(error, STATUS_USAGE, "the list has more than the limit of %d expressions",
                         EXPRESSIONS_MAX_COUNT);
    list->items[list->count] = expression_parse_part(start, end, names, error);
    if (!list->items[list->count])
        return false;
    list->count++;
    return true;
}

bool expressions_parse(const char *text, const char *const *names, Expressions *list, Error *error)
{
    *list = (Expressions){0};
    const char *end = text + strlen(text);
    drop_square_brackets(&text, &end);
    for (;;) {
        const char *comma = text + parse_item_length(text);
        if (!add_item(list, text, comma < end ? comma : end, names, error)) {
            expressions_free(list);
            return false;
        }
        if (comma >= end)
            return true;
        text = comma + 1;
    }
}

void expressions_free(Expressions *list)
{
    for (size_t i = 0; i < list->count; i++)
        expression_free(list->items[i]);
    *list = (Expressions){0};
}

char *expressions_text(const Expressions *list, Error *error)
{
    char *text = calloc(list->count + 1, EXPRESSION_MAX_LENGTH + 1), *end = text;
    if (!text) {
        error_format(error, STATUS_FAILED, "out of memory");
        return NULL;
    }
    for (size_t i = 0; i < list->count; i++)
        end = stpcpy(stpcpy(end, i ? "," : ""), list->items[i]->text);
    return text;
}
