/* What the user is told when an expression cannot be read, or has no value. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/count.h"
#include "base/expression/parser.h"

enum { SHOWN_EACH_SIDE = 40 }; /* bytes of the text around a fault */

__attribute__((format(printf, 2, 3))) static void append(Error *error, const char *format, ...)
{
    size_t length = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + length, sizeof error->message - length, format, arguments);
    va_end(arguments);
}

static bool starts_character(const char *at)
{
    return characters_between(at, at + 1);
}

static void append_place(const Parser *parser)
{
    const char *place = parser->next.start;
    const char *from =
        place - parser->start > SHOWN_EACH_SIDE ? place - SHOWN_EACH_SIDE : parser->start;
    const char *to = parser->end - place > SHOWN_EACH_SIDE ? place + SHOWN_EACH_SIDE : parser->end;
    while (from < place && !starts_character(from))
        from++;
    while (to > place && to < parser->end && !starts_character(to))
        to--;
    const char *cut = from > parser->start ? "..." : "";
    append(parser->error, ", at character %zu:\n    %s",
           characters_between(parser->start, place) + 1, cut);
    for (const char *at = from; at < to; at++)
        append(parser->error, "%c", (unsigned char)*at < ' ' ? ' ' : *at);
    append(parser->error, "%s\n    %*s^", to < parser->end ? "..." : "",
           (int)(strlen(cut) + characters_between(from, place)), "");
}

const Node *parser_fail(const Parser *parser, const char *format, ...)
{
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    Error *error = parser->error;
    error_format(error, STATUS_USAGE, "%s", cause);
    append_place(parser);
    for (size_t i = 0; parser->names[i]; i++)
        append(error, "%s%s", i ? ", " : "\n  names: ", parser->names[i]);
    for (size_t i = 0; expression_functions[i].name; i++)
        append(error, "%s%s", i ? ", " : "\n  functions: ", expression_functions[i].name);
    return NULL;
}

/* The signs of other languages, and what to write for them. */
static const char *const advice[][2] = {
    {"/", "'//', which divides and rounds down"},
    {"^", "'**' for a power"},
    {"=", "'==' to compare"},
    {"&&", "'and'"},
    {"&", "'and'"},
    {"||", "'or'"},
    {"|", "'or'"},
    {"!", "'not'"},
    {"?", "'a if c else b'"},
    {"mod", "'%'"},
};

const Node *parser_expected(const Parser *parser, const char *wanted)
{
    const Lexeme *next = &parser->next;
    for (size_t i = 0; i < LENGTH_OF(advice); i++)
        if (lexeme_is(next, advice[i][0]))
            return parser_fail(parser, "'%s' is not an operator here; write %s", advice[i][0],
                               advice[i][1]);
    if (next->type == LEXEME_END)
        return parser_fail(parser, "syntax error: expected %s, but the expression ends", wanted);
    return parser_fail(parser, "syntax error: expected %s, not '%.*s'", wanted,
                       next->length < 80 ? (int)next->length : 80, next->spelling);
}

char *integer_format(Integer value, char text[WIDE_INTEGER_TEXT_SIZE])
{
    text[0] = '-';
    count_format(value < 0 ? -(Count)value : (Count)value, text + (value < 0));
    return text;
}

static bool first_mention(const Expression *expression, const Node *name)
{
    const Node *node = expression->nodes;
    while (node->operation != OP_NAME || node->value != name->value)
        node++;
    return node == name;
}

bool expression_fail(const Expression *expression, const Integer *values, Operation operation,
                     ArithmeticFault fault, Error *error)
{
    static const char *const causes[] = {
        [FAULT_OVERFLOW] = "overflow of 128 bits",
        [FAULT_ZERO_DIVISOR] = "division by zero",
        [FAULT_NEGATIVE_POWER] = "negative power",
        [FAULT_NEGATIVE] = "an argument below 0, outside the domain",
        [FAULT_NOT_POSITIVE] = "an argument below 1, outside the domain",
        [FAULT_HARD_FACTORS] = "two prime factors above the limit of about 10^12 in the argument",
    };
    error_format(error, STATUS_FAILED, "%s", causes[fault]);
    for (const Function *function = expression_functions; function->name; function++)
        if (function->operation == operation && fault != FAULT_OVERFLOW)
            append(error, " of %s,", function->name);
    append(error, " in '%s'", expression->text);
    const char *separator = ", where ";
    for (size_t i = 0; i < expression->node_count; i++) {
        const Node *node = &expression->nodes[i];
        char digits[WIDE_INTEGER_TEXT_SIZE];
        if (node->operation != OP_NAME || !first_mention(expression, node))
            continue;
        append(error, "%s%.*s = %s", separator, node->spelling_length, node->spelling,
               integer_format(values[node->value], digits));
        separator = ", ";
    }
    return false;
}
