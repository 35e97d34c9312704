#include "base/expression/lexeme.h"

#include <ctype.h>
#include <string.h>

#include "base/alloc.h"

static const char *const spaces[] = {" ", "\t", "\n", "\r", "\u00a0", "\u2009", "\u202f"};

/* The signs of more than one byte, as they are typed and as they are read. */
static const char *const signs[][2] = {
    {"**", "**"},    {"//", "//"},    {"<=", "<="},     {">=", ">="},     {"==", "=="},
    {"!=", "!="},    {"&&", "&&"},    {"||", "||"},     {"<<", "<<"},     {">>", ">>"},
    {"\u2212", "-"}, {"\u00d7", "*"}, {"\u2264", "<="}, {"\u2265", ">="}, {"\u2260", "!="},
};

static bool begins_with(const char *at, const char *end, const char *prefix)
{
    return (size_t)(end - at) >= strlen(prefix) && !memcmp(at, prefix, strlen(prefix));
}

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static const char *skip_spaces(const char *at, const char *end)
{
    for (size_t i = 0; i < LENGTH_OF(spaces);)
        if (begins_with(at, end, spaces[i])) {
            at += strlen(spaces[i]);
            i = 0;
        } else {
            i++;
        }
    return at;
}

static bool continues_word(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

/* A number takes in whatever clings to it, so that 2x and 1.5 are refused whole. */
static bool continues_number(const char *at)
{
    bool signs_exponent = (*at == '+' || *at == '-') && tolower((unsigned char)at[-1]) == 'e';
    return continues_word(*at) || *at == '.' || signs_exponent;
}

Lexeme lexeme_read(const char *at, const char *end)
{
    const char *start = at = skip_spaces(at, end);
    if (at == end)
        return (Lexeme){LEXEME_END, at, at, at, 0};
    for (size_t i = 0; i < LENGTH_OF(signs); i++)
        if (begins_with(at, end, signs[i][0]))
            return (Lexeme){LEXEME_SIGN, at, at + strlen(signs[i][0]), signs[i][1],
                            strlen(signs[i][1])};
    LexemeType type = isdigit((unsigned char)*at) ? LEXEME_NUMBER
                      : continues_word(*at)       ? LEXEME_WORD
                                                  : LEXEME_SIGN;
    do
        at++;
    while (at < end && (type == LEXEME_NUMBER ? continues_number(at)
                        : type == LEXEME_WORD ? continues_word(*at)
                                              : continues_character(*at)));
    return (Lexeme){type, start, at, start, (size_t)(at - start)};
}

bool lexeme_is(const Lexeme *lexeme, const char *spelling)
{
    return lexeme->length == strlen(spelling) &&
           !memcmp(lexeme->spelling, spelling, lexeme->length);
}

size_t characters_between(const char *start, const char *end)
{
    size_t count = 0;
    for (; start < end; start++)
        count += !continues_character(*start);
    return count;
}
