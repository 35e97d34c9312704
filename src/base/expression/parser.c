/* From text to a syntax tree, by recursive descent through Python's levels of precedence. Each
 * function returns the node that it read, or NULL with the error set. */
#include "base/expression/parser.h"

#include <stdlib.h>
#include <string.h>

#include "base/parse.h"

const Function expression_functions[] = {
    {"abs", OP_ABS},
    {"min", OP_MIN},
    {"max", OP_MAX},
    {"gcd", OP_GCD},
    {"isqrt", OP_ISQRT},
    {"isprime", OP_ISPRIME},
    {"divisors", OP_DIVISORS},
    {"sigma", OP_SIGMA},
    {"omega", OP_OMEGA},
    {"bigomega", OP_BIGOMEGA},
    {"lpf", OP_LPF},
    {"gpf", OP_GPF},
    {"digitsum", OP_DIGITSUM},
    {"digitproduct", OP_DIGITPRODUCT},
    {0},
};

static const Function products[] = {{"*", OP_MULTIPLY}, {"//", OP_DIVIDE}, {"%", OP_MODULO}, {0}};
static const Function sums[] = {{"+", OP_ADD}, {"-", OP_SUBTRACT}, {0}};
static const Function unary_signs[] = {{"+", OP_PLUS}, {"-", OP_NEGATE}, {0}};
static const Function conjunctions[] = {{"and", OP_AND}, {0}};
static const Function disjunctions[] = {{"or", OP_OR}, {0}};
static const Function comparisons[] = {
    {"<", OP_LESS},
    {"<=", OP_AT_MOST},
    {">", OP_GREATER},
    {">=", OP_AT_LEAST},
    {"==", OP_EQUAL},
    {"!=", OP_UNEQUAL},
    {0},
};

typedef const Node *Reader(Parser *parser);
static Reader read_expression, read_signed;

/* Adds the next token to the expression's own text, and returns its place there. */
static const char *take(Parser *parser)
{
    const Lexeme *next = &parser->next;
    char *text = parser->expression->text;
    if (next->type != LEXEME_SIGN && parser->previous_type != LEXEME_SIGN)
        text[parser->text_length++] = ' ';
    const char *place = memcpy(text + parser->text_length, next->spelling, next->length);
    parser->text_length += next->length;
    parser->previous_type = next->type;
    parser->next = lexeme_read(next->end, parser->end);
    return place;
}

static bool take_if(Parser *parser, const char *spelling)
{
    return lexeme_is(&parser->next, spelling) && take(parser);
}

static const Function *take_one_of(Parser *parser, const Function *choices)
{
    for (; choices->name; choices++)
        if (take_if(parser, choices->name))
            return choices;
    return NULL;
}

static Node *add_node(Parser *parser, Node node)
{
    Node *added = &parser->expression->nodes[parser->expression->node_count++];
    *added = node;
    return added;
}

static const Node *add_unary(Parser *parser, Operation operation, const Node *operand)
{
    return operand ? add_node(parser, (Node){operation, .first = operand}) : NULL;
}

static Node *add_binary(Parser *parser, Operation operation, const Node *first, const Node *second)
{
    return second ? add_node(parser, (Node){operation, first, .second = second}) : NULL;
}

static const Node *read_nested(Parser *parser, Reader *read)
{
    if (parser->level == EXPRESSION_MAX_LEVELS)
        return parser_fail(parser, "the expression has more than the limit of %d levels",
                           EXPRESSION_MAX_LEVELS);
    parser->level++;
    const Node *node = read(parser);
    parser->level--;
    return node;
}

static const Node *read_number(Parser *parser)
{
    char digits[EXPRESSION_MAX_LENGTH + 1] = {0};
    memcpy(digits, parser->next.spelling, parser->next.length);
    Integer value;
    if (!parse_wide_integer(digits, &value, parser->error))
        return parser_fail(parser, "%s", parser->error->message);
    take(parser);
    return add_node(parser, (Node){OP_LITERAL, .value = value});
}

static const Node *read_call(Parser *parser, const Function *function)
{
    bool several = function->operation >= OP_MIN;
    if (!take_if(parser, "("))
        return parser_expected(parser, "'(' after the name of a function");
    const Node *node = read_nested(parser, read_expression);
    size_t count = 1;
    for (; node && take_if(parser, ",") && !lexeme_is(&parser->next, ")"); count++) {
        if (!several)
            return parser_fail(parser, "%s takes one argument", function->name);
        node = add_binary(parser, function->operation, node, read_nested(parser, read_expression));
    }
    if (!node)
        return NULL;
    if (!lexeme_is(&parser->next, ")"))
        return parser_expected(parser, "')'");
    if (several && count == 1)
        return parser_fail(parser, "%s takes two or more arguments", function->name);
    take(parser);
    return several ? node : add_unary(parser, function->operation, node);
}

static const Node *read_word(Parser *parser)
{
    Lexeme word = parser->next, after = lexeme_read(word.end, parser->end);
    bool called = lexeme_is(&after, "(");
    for (size_t i = 0; !called && parser->names[i]; i++)
        if (take_if(parser, parser->names[i])) {
            const char *spelling = parser->expression->text + parser->text_length - word.length;
            return add_node(parser,
                            (Node){OP_NAME, .value = (Integer)i, spelling, (int)word.length});
        }
    const Function *function = take_one_of(parser, expression_functions);
    if (function)
        return read_call(parser, function);
    bool truth = take_if(parser, "True") || take_if(parser, "true");
    if (truth || take_if(parser, "False") || take_if(parser, "false"))
        return add_node(parser, (Node){OP_LITERAL, .value = truth});
    const char *const keywords[] = {"and", "or", "not", "if", "else", NULL};
    for (const char *const *keyword = keywords; *keyword; keyword++)
        if (lexeme_is(&word, *keyword))
            return parser_expected(parser, "a value");
    return parser_fail(parser, "unknown %s '%.*s'", called ? "function" : "name",
                       word.length < 80 ? (int)word.length : 80, word.spelling);
}

static const Node *read_atom(Parser *parser)
{
    if (parser->next.type == LEXEME_NUMBER)
        return read_number(parser);
    if (parser->next.type == LEXEME_WORD)
        return read_word(parser);
    if (!take_if(parser, "("))
        return parser_expected(parser, "a value");
    const Node *node = read_nested(parser, read_expression);
    return !node || take_if(parser, ")") ? node : parser_expected(parser, "')'");
}

/* A power binds more tightly than a sign on its left, and less tightly than one on its right. */
static const Node *read_signed(Parser *parser)
{
    const Function *sign = take_one_of(parser, unary_signs);
    if (sign)
        return add_unary(parser, sign->operation, read_nested(parser, read_signed));
    const Node *base = read_atom(parser);
    if (base && take_if(parser, "**"))
        return add_binary(parser, OP_POWER, base, read_nested(parser, read_signed));
    return base;
}

static const Node *read_left_to_right(Parser *parser, const Function *operators, Reader *read)
{
    const Node *node = read(parser);
    for (const Function *sign; node && (sign = take_one_of(parser, operators));)
        node = add_binary(parser, sign->operation, node, read(parser));
    return node;
}

static const Node *read_product(Parser *parser)
{
    return read_left_to_right(parser, products, read_signed);
}

static const Node *read_sum(Parser *parser)
{
    return read_left_to_right(parser, sums, read_product);
}

static const Node *read_comparison(Parser *parser)
{
    const Node *chain = read_sum(parser);
    Node *last = NULL;
    for (const Function *sign; chain && (sign = take_one_of(parser, comparisons));) {
        Node *link =
            add_binary(parser, sign->operation, last ? last->second : chain, read_sum(parser));
        if (!link)
            return NULL;
        *(last ? &last->third : &chain) = link;
        last = link;
    }
    return chain;
}

static const Node *read_negation(Parser *parser)
{
    if (take_if(parser, "not"))
        return add_unary(parser, OP_NOT, read_nested(parser, read_negation));
    return read_comparison(parser);
}

/* `a and b and c` is read as `a and (b and c)`, so that a false `a` ends it at once. */
static const Node *read_right_to_left(Parser *parser, const Function *operators, Reader *read)
{
    const Node *node = read(parser);
    const Function *sign = node ? take_one_of(parser, operators) : NULL;
    if (!sign)
        return node;
    return add_binary(parser, sign->operation, node, read_right_to_left(parser, operators, read));
}

static const Node *read_conjunction(Parser *parser)
{
    return read_right_to_left(parser, conjunctions, read_negation);
}

static const Node *read_expression(Parser *parser)
{
    const Node *chosen = read_right_to_left(parser, disjunctions, read_conjunction);
    if (!chosen || !take_if(parser, "if"))
        return chosen;
    const Node *condition = read_right_to_left(parser, disjunctions, read_conjunction);
    if (!condition)
        return NULL;
    if (!take_if(parser, "else"))
        return parser_expected(parser, "'else'");
    const Node *otherwise = read_nested(parser, read_expression);
    return otherwise ? add_node(parser, (Node){OP_IF, condition, chosen, .third = otherwise})
                     : NULL;
}

static const Node *read_whole(Parser *parser)
{
    const Node *root = read_expression(parser);
    if (root && parser->next.type != LEXEME_END)
        return parser_expected(parser, "an operator or the end");
    return root;
}

/* The characters from the first token to the last, with typeset signs as they are read. */
static size_t length_of(Lexeme first, const char *end)
{
    size_t length = 0;
    const char *previous = first.start;
    for (Lexeme next = first; next.type != LEXEME_END; next = lexeme_read(next.end, end)) {
        length += characters_between(previous, next.start) + next.length;
        previous = next.end;
    }
    return length;
}

Expression *expression_parse_part(const char *start, const char *end, const char *const *names,
                                  Error *error)
{
    Lexeme first = lexeme_read(start, end);
    size_t length = length_of(first, end);
    if (length > EXPRESSION_MAX_LENGTH) {
        error_format(error, STATUS_USAGE,
                     "the expression '%.40s...' has %zu characters; the limit is %d", first.start,
                     length, EXPRESSION_MAX_LENGTH);
        return NULL;
    }
    Expression *expression = calloc(1, sizeof *expression);
    if (!expression) {
        error_format(error, STATUS_FAILED, "out of memory");
        return NULL;
    }
    Parser parser = {first.start,   end, names, first, LEXEME_SIGN, .expression = expression,
                     .error = error};
    expression->root = read_whole(&parser);
    if (!expression->root) {
        free(expression);
        return NULL;
    }
    expression_compile(expression);
    return expression;
}

Expression *expression_parse(const char *text, const char *const *names, Error *error)
{
    return expression_parse_part(text, text + strlen(text), names, error);
}
