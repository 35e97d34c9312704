#include "games/chess/epd.h"

#include <ctype.h>
#include <stdlib.h>

#include "games/chess/token.h"

#define refuse(...) error_set(error, STATUS_USAGE, __VA_ARGS__)

static Token next_word(const char **text)
{
    return token_next(text, ";#");
}

static bool is_number(Token word)
{
    return word.length && strspn(word.start, "0123456789") >= (size_t)word.length;
}

static bool read_count(Token word, Count *count)
{
    *count = 0;
    for (int i = 0; i < word.length; i++) {
        Count tens = *count;
        *count = (Count)(word.start[i] - '0');
        if (!count_add_product(count, tens, 10))
            return false;
    }
    return is_number(word);
}

/* Leaves `text` at the semicolon or comment that ends an operation, outside any quotes. */
static bool skip_operands(const char **text, Error *error)
{
    while (*(*text += strcspn(*text, ";#\""))) {
        if (**text == ';' || (**text == '#' && isspace((unsigned char)(*text)[-1])))
            break;
        const char *end = **text == '"' ? strchr(*text + 1, '"') : *text;
        if (!end)
            return refuse("the quote in '%.80s' is never closed", *text);
        *text = end + 1;
    }
    return true;
}

static bool read_operation(const char **text, EpdCounts *counts, Error *error)
{
    Token opcode = next_word(text);
    if (!opcode.length)
        return true;
    int letter = toupper((unsigned char)*opcode.start);
    if (!isalpha(letter))
        return refuse("'%.*s' is no EPD operation; a count is written as in ';D3 8902'",
                      TOKEN_QUOTE(opcode));
    if ((letter != 'D' && letter != 'M') || !isdigit((unsigned char)opcode.start[1]))
        return skip_operands(text, error);
    Token operand = next_word(text);
    Count depth, count;
    if (!read_count((Token){opcode.start + 1, opcode.length - 1}, &depth) ||
        !read_count(operand, &count) || next_word(text).length)
        return refuse("'%.*s' needs one count after it, in plain digits, as in ';D3 8902'",
                      TOKEN_QUOTE(opcode));
    if (depth > EPD_MAX_DEPTH)
        return refuse("'%.*s' is beyond the greatest depth, %d", TOKEN_QUOTE(opcode),
                      EPD_MAX_DEPTH);
    bool *has = letter == 'D' ? &counts->has_lines[depth] : &counts->has_mates[depth];
    Count *stated = letter == 'D' ? &counts->lines[depth] : &counts->mates[depth];
    if (*has && *stated != count)
        return refuse("'%.*s' is given twice, with different counts", TOKEN_QUOTE(opcode));
    *has = true;
    *stated = count;
    return true;
}

/* Passes whatever comes before the board, the FEN's four fields, and its two counters. */
static const char *skip_position(const char *text)
{
    Token word;
    do
        word = next_word(&text);
    while (word.length && !token_is(word, "startpos") && !memchr(word.start, '/', word.length));
    for (int field = 1; field < 4 && !token_is(word, "startpos"); field++)
        next_word(&text);
    for (const char *rest = text; is_number(next_word(&rest));)
        text = rest;
    return text;
}

bool epd_read_counts(const char *line, EpdCounts *counts, Error *error)
{
    memset(counts, 0, sizeof *counts);
    for (const char *text = skip_position(line); read_operation(&text, counts, error); text++)
        if (*text != ';')
            return true;
    return false;
}
