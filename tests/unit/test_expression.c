/* The language of rules: both evaluators against Python, against each other and against known
 * primes; and the parser's messages and limits. */
#include "testing.h"

#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/expression/expression.h"
#include "base/random.h"

static const char *const names[] = {"x", "y", "z", NULL};
static Evaluator *const evaluators[] = {expression_evaluate, expression_evaluate_reference};

static Expression *parsed(const char *text)
{
    Error error;
    Expression *expression = expression_parse(text, names, &error);
    if (!expression)
        fail_msg("%s", error.message);
    return expression;
}

/* `outcome` is "=VALUE", or a part of the message of a fault. */
static void check_expression(const Expression *expression, const Integer *values,
                             const char *outcome)
{
    for (size_t i = 0; i < LENGTH_OF(evaluators); i++) {
        Error error = {0};
        Integer value;
        char digits[WIDE_INTEGER_TEXT_SIZE];
        bool valued = evaluators[i](expression, values, &value, &error);
        const char *got = valued ? integer_format(value, digits) : error.message;
        if (*outcome == '=' ? strcmp(got, outcome + 1) != 0
                            : error.status != STATUS_FAILED || !strstr(got, outcome))
            fail_msg("evaluator %zu on %s: %s, not %s", i, expression_text(expression), got,
                     outcome);
    }
}

static void check(const char *text, const Integer *values, const char *outcome)
{
    Expression *expression = parsed(text), *again = parsed(expression_text(expression));
    assert_string_equal(expression_text(again), expression_text(expression));
    check_expression(expression, values, outcome);
    check_expression(again, values, outcome);
    expression_free(expression);
    expression_free(again);
}

static void check_refusal(const char *text, const char *cause)
{
    Error error;
    if (expression_parse(text, names, &error))
        fail_msg("%s was accepted", text);
    assert_int_equal(error.status, STATUS_USAGE);
    if (!strstr(error.message, cause))
        fail_msg("%s: '%s' lacks '%s'", text, error.message, cause);
}

static Integer read_integer(const char *text)
{
    Integer value = 0;
    for (const char *digit = text + (*text == '-'); *digit; digit++)
        value = 10 * value + (*text == '-' ? '0' - *digit : *digit - '0');
    return value;
}

static void test_random_expressions_have_pythons_values(void **state)
{
    (void)state;
    long count = 6000 * testing_effort(), seen = 0, valued = 0;
    char *command = alloc_printf("python3 '%s/unit/expression_cases.py' %ld", TESTS_FOLDER, count);
    FILE *cases = popen(command, "r");
    assert_non_null(cases);
    for (char line[2048]; fgets(line, sizeof line, cases); seen++) {
        char *rest = line;
        Integer values[3];
        for (size_t i = 0; i < LENGTH_OF(values); i++)
            values[i] = read_integer(strsep(&rest, "\t"));
        const char *outcome = strsep(&rest, "\t");
        valued += *outcome == '=';
        if (strcmp(outcome, "syntax error") == 0)
            check_refusal(rest, outcome);
        else
            check(rest, values, outcome);
    }
    assert_int_equal(pclose(cases), 0);
    assert_int_equal(seen, count);
    assert_true(valued > count / 2);
    free(command);
}

static void test_the_edges_of_128_bits(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"(-2)**127", "=-170141183460469231731687303715884105728"},
        {"170141183460469231731687303715884105727", "=170141183460469231731687303715884105727"},
        {"2**127", "overflow"},
        {"-(-2)**127", "overflow"},
        {"abs((-2)**127)", "overflow"},
        {"(-2)**127 // -1", "overflow"},
        {"(-2)**127 % -1", "=0"},
        {"(-2)**127 * -1", "overflow"},
        {"gcd((-2)**127, 0)", "overflow"},
        {"gcd((-2)**127, -1)", "=1"},
        {"(-2**63) // -1", "=9223372036854775808"},
        {"(-1)**(1e30 + 1)", "=-1"},
        {"0**0 + 0**1e30", "=1"},
        {"isqrt(2**126 - 1 + 2**126)", "=13043817825332782212"},
        {"sigma(2**126)", "=170141183460469231731687303715884105727"},
        {"sigma(3 * 2**125)", "overflow"},
        {"divisors(3 * 2**125)", "=252"},
        {"lpf(1) + gpf(1) + omega(1) + digitproduct(0)", "=2"},
        {"2.5e3 + 1_000 + 1E+2", "=3600"},
        {"\u22123 \u00d7 2\u00a0\u2264 -6", "=1"},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        check(cases[i][0], NULL, cases[i][1]);
}

static void test_large_primes_and_pseudoprimes(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"isprime(2**61 - 1) + isprime(2**89 - 1) + isprime(2**126 - 1 + 2**126)", "=3"},
        {"isprime(2**64 - 59) + isprime(2**64 + 13)", "=2"},
        {"lpf(2**67 - 1)", "=193707721"},
        {"gpf(2**64 + 1)", "=67280421310721"},
        {"bigomega((2**31 - 1)**2 * 257**3)", "=5"},
        {"isprime((2**61 - 1)**2)", "=0"},
        /* Strong pseudoprimes to base 2, and to the first 9, 12 and 13 prime bases (A014233). */
        {"isprime(1093**2) + isprime(1373653) + isprime(25326001)", "=0"},
        {"isprime(3825123056546413051) + isprime(318665857834031151167461)", "=0"},
        {"isprime(3317044064679887385961981)", "=0"},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        check(cases[i][0], NULL, cases[i][1]);
}

static void test_the_evaluators_agree_on_factors(void **state)
{
    (void)state;
    Expression *primality = parsed("isprime(x)");
    Expression *factors = parsed("sigma(x) + 3*lpf(x) + 5*gpf(x) + divisors(x)*omega(x)");
    Random random = {1};
    for (long i = 0; i < 1500 * testing_effort(); i++) {
        int bits = 1 + (int)random_below(&random, 127);
        unsigned __int128 wide = random_next(&random);
        Integer x = (Integer)((wide << 64 | random_next(&random)) >> (128 - bits)) | 1;
        const Expression *expression = bits < 60 ? factors : primality;
        Integer fast, literal;
        assert_true(expression_evaluate(expression, &x, &fast, &(Error){0}));
        assert_true(expression_evaluate_reference(expression, &x, &literal, &(Error){0}));
        assert_true(fast == literal);
    }
    Integer primes = 0, prime;
    for (Integer x = 0; x < 1000000; x++, primes += prime)
        assert_true(expression_evaluate(primality, &x, &prime, &(Error){0}));
    assert_int_equal(primes, 78498);
    expression_free(primality);
    expression_free(factors);
}

static void test_a_fault_gives_the_expression_and_its_values(void **state)
{
    (void)state;
    const Integer values[] = {-7, 1, 0};
    check("x // z + x", values, "division by zero in 'x//z+x', where x = -7, z = 0");
    check("sigma(z)", values, "an argument below 1, outside the domain of sigma, in 'sigma(z)'");
    check("z and x // z", values, "=0");
    check("y < z < x // z", values, "=0");
}

static void test_refusals_show_the_place_and_the_names(void **state)
{
    (void)state;
    check_refusal("x + lable", "unknown name 'lable', at character 5:\n    x + lable\n        ^\n"
                               "  names: x, y, z\n  functions: abs, min,");
    static const char *const cases[][2] = {
        {"x / 2", "write '//'"},
        {"x ^ 2", "write '**'"},
        {"x = 2", "write '=='"},
        {"", "the expression ends"},
        {"(x", "expected ')'"},
        {"x y", "expected an operator"},
        {"x * * y", "expected a value"},
        {"x if y", "expected 'else'"},
        {"x, y", "not ','"},
        {"sqrt(x)", "unknown function 'sqrt'"},
        {"abs", "expected '('"},
        {"abs(x, y)", "takes one argument"},
        {"max(x)", "two or more"},
        {"1.5", "fractional"},
        {"007", "leading zero"},
        {"2x", "not a whole number"},
        {"170141183460469231731687303715884105728", "out of range"},
        {"1e999999999", "out of range"},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        check_refusal(cases[i][0], cases[i][1]);
}

/* `before` and `after`, each `count` times, around 1. */
static const char *repeated(const char *before, const char *after, int count)
{
    static char text[4096];
    char *end = text;
    for (int i = 0; i <= 2 * count; i++)
        end = stpcpy(end, i < count ? before : i == count ? "1" : after);
    return text;
}

static void test_limits_of_length_and_levels(void **state)
{
    (void)state;
    static const char *const nestings[][2] = {{"(", ")"},   {"abs(", ")"}, {"-", ""},
                                              {"not ", ""}, {"1**", ""},   {"0 if 0 else ", ""}};
    for (size_t i = 0; i < LENGTH_OF(nestings); i++) {
        check(repeated(nestings[i][0], nestings[i][1], 50), NULL, "=1");
        check_refusal(repeated(nestings[i][0], nestings[i][1], 51), "limit of 50 levels");
    }
    check(repeated("", "+11", 333), NULL, "=3664");
    check(repeated("1<", "", 499), NULL, "=0");
    check(repeated("0 or ", "", 199), NULL, "=1");
    check_refusal(repeated("1+", "", 500), "1001 characters; the limit is 1000");
}

static void test_lists_and_spelling(void **state)
{
    (void)state;
    Expressions list;
    Error error;
    assert_true(expressions_parse(" [ max( x , 7 ), not  z  or - 1 ] ", names, &list, &error));
    assert_int_equal(list.count, 2);
    assert_true(expression_reads(list.items[0], 0));
    assert_false(expression_reads(list.items[0], 2));
    char *text = expressions_text(&list, &error);
    assert_string_equal(text, "max(x,7),not z or-1");
    free(text);
    expressions_free(&list);
    assert_false(expressions_parse("x,,y", names, &list, &error));
    assert_false(
        expressions_parse(repeated("1,", "", EXPRESSIONS_MAX_COUNT), names, &list, &error));
    assert_int_equal(list.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_expressions_have_pythons_values),
        cmocka_unit_test(test_the_edges_of_128_bits),
        cmocka_unit_test(test_large_primes_and_pseudoprimes),
        cmocka_unit_test(test_the_evaluators_agree_on_factors),
        cmocka_unit_test(test_a_fault_gives_the_expression_and_its_values),
        cmocka_unit_test(test_refusals_show_the_place_and_the_names),
        cmocka_unit_test(test_limits_of_length_and_levels),
        cmocka_unit_test(test_lists_and_spelling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
