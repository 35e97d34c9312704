/* Inside the module: the state of a parse, and its messages. */
#ifndef GAMECENSUS_BASE_EXPRESSION_PARSER_H
#define GAMECENSUS_BASE_EXPRESSION_PARSER_H

#include "base/expression/lexeme.h"
#include "base/expression/tree.h"

typedef struct {
    const char *start, *end; /* the text as it was typed */
    const char *const *names;
    Lexeme next; /* the first token that has not been taken */
    LexemeType previous_type;
    int level;
    Expression *expression;
    size_t text_length;
    Error *error;
} Parser;

/* As expression_parse, of the text from `start` to `end`. */
Expression *expression_parse_part(const char *start, const char *end, const char *const *names,
                                  Error *error);

/* These set STATUS_USAGE and a message that points at the next token, and return NULL. */
const Node *parser_fail(const Parser *parser, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
const Node *parser_expected(const Parser *parser, const char *wanted);

#endif
