/* Expressions: an accepted one has one spelling, and both evaluators give it the same outcome. */
#include "fuzz.h"

#include "base/expression/expression.h"

static const char *const names[] = {"x", "y", "z", NULL};

/* Factoring a number of 128 bits may take either evaluator seconds, and they give up at different
 * points. So a function that factors is fuzzed through the parser and the instructions alone. */
static bool factors(const char *text)
{
    return strstr(text, "divisors") || strstr(text, "sigma") || strstr(text, "omega") ||
           strstr(text, "pf(");
}

static void check_values(const Expression *expression, const Expression *again)
{
    static const Integer values[][3] = {
        {0, 1, -1}, {12, -7, 1000003}, {INT64_MIN, INT64_MAX, -((Integer)1 << 126) * 2}};
    for (size_t i = 0; i < LENGTH_OF(values); i++) {
        Integer fast, literal;
        Error error, literal_error;
        bool valued = expression_evaluate(expression, values[i], &fast, &error);
        if (factors(expression_text(expression)))
            return;
        assert(valued == expression_evaluate_reference(again, values[i], &literal, &literal_error));
        assert(valued ? fast == literal : !strcmp(error.message, literal_error.message));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = fuzz_text(bytes, size);
    Expressions list, again;
    Error error;
    if (fuzz_accepted(expressions_parse(text, names, &list, &error), &error)) {
        char *spelling = expressions_text(&list, &error);
        assert(expressions_parse(spelling, names, &again, &error) && again.count == list.count);
        for (size_t i = 0; i < list.count; i++) {
            assert(!strcmp(expression_text(list.items[i]), expression_text(again.items[i])));
            check_values(list.items[i], again.items[i]);
        }
        free(spelling);
        expressions_free(&list);
        expressions_free(&again);
    }
    free(text);
    return 0;
}
