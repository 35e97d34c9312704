/* The language of rules: Python's expressions, over exact integers of 128 bits. docs/expressions.md
 * describes it. A parsed expression is never changed, so any number of threads may evaluate it.
 * No call here prints or exits; want of memory is STATUS_FAILED. */
#ifndef GAMECENSUS_BASE_EXPRESSION_EXPRESSION_H
#define GAMECENSUS_BASE_EXPRESSION_EXPRESSION_H

#include <stddef.h>

#include "base/error.h"

typedef __int128 Integer;

enum { EXPRESSION_MAX_LENGTH = 1000, EXPRESSION_MAX_LEVELS = 50, EXPRESSIONS_MAX_COUNT = 32 };

typedef struct Expression Expression;

/* `names` ends with NULL, and is needed only during the call. A name's place in it is the place of
 * its value in every evaluation. Returns NULL with STATUS_USAGE and a message of several lines,
 * which shows the place of the fault and lists the names. */
Expression *expression_parse(const char *text, const char *const *names, Error *error);
void expression_free(Expression *expression); /* takes NULL too */

/* The text without its needless spaces, which parses to the same expression. */
const char *expression_text(const Expression *expression);

/* Whether the name at this place occurs. The values of those that do not are never read. */
bool expression_reads(const Expression *expression, size_t name);

/* The place of the name that is the whole expression, or -1. A hot loop can then read it itself. */
int expression_sole_name(const Expression *expression);

/* Fails with STATUS_FAILED on an overflow, a division by zero, a negative power or an argument
 * outside a function's domain. The message gives the expression and its values. */
typedef bool Evaluator(const Expression *expression, const Integer *values, Integer *result,
                       Error *error);

/* The first runs compiled instructions. The second, for the `reference` kernels, follows the syntax
 * tree, and has arithmetic and number theory of its own. */
Evaluator expression_evaluate, expression_evaluate_reference;

/* Expressions that are separated by commas. */
typedef struct {
    Expression *items[EXPRESSIONS_MAX_COUNT]; /* owned */
    size_t count;
} Expressions;

/* Reads `a, b` or `[a, b]`. Leaves the list empty on failure. */
bool expressions_parse(const char *text, const char *const *names, Expressions *list, Error *error);
void expressions_free(Expressions *list);

/* The one spelling of a list, or of a single expression: its items' expression_text, joined by
 * commas. Free it. NULL on failure. */
char *expressions_text(const Expressions *list, Error *error);

/* Writes the decimal digits, after a sign if it is negative, and returns `text`. */
enum { WIDE_INTEGER_TEXT_SIZE = 41 };
char *integer_format(Integer value, char text[WIDE_INTEGER_TEXT_SIZE]);

#endif
