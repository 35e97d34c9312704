/* The words, numbers and signs of an expression. */
#ifndef GAMECENSUS_BASE_EXPRESSION_LEXEME_H
#define GAMECENSUS_BASE_EXPRESSION_LEXEME_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { LEXEME_END, LEXEME_WORD, LEXEME_NUMBER, LEXEME_SIGN } LexemeType;

typedef struct {
    LexemeType type;
    const char *start, *end; /* within the text */
    const char *spelling;    /* `start`, unless it is a typeset sign with a plain twin */
    size_t length;           /* of the spelling */
} Lexeme;

/* The first token from `at` on, in a text that stops at `end`. A character that has no meaning in
 * the language is a sign of its own. */
Lexeme lexeme_read(const char *at, const char *end);

bool lexeme_is(const Lexeme *lexeme, const char *spelling);

/* The number of UTF-8 characters from `start` to `end`. */
size_t characters_between(const char *start, const char *end);

#endif
