/* Cutting a FEN or a list of moves into words. */
#ifndef GAMECENSUS_GAMES_CHESS_TOKEN_H
#define GAMECENSUS_GAMES_CHESS_TOKEN_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

/* Part of a longer text. */
typedef struct {
    const char *start;
    int length;
} Token;

/* For printf's "%.*s"; a long word is cut, so that the rest of the message survives. */
#define TOKEN_QUOTE(word) ((word).length < 80 ? (word).length : 80), (word).start

/* The bytes of the space at `text`, or 0. Text copied from the web has no-break spaces. */
static inline int token_space(const char *text)
{
    if (*text && strchr(" \t\r\n", *text))
        return 1;
    return strncmp(text, "\u00a0", 2) == 0 ? 2 : 0;
}

/* Skips spaces, and takes what comes before the next space or one of `stops`, which is left in
 * place. The word is empty at a stop and at the end. */
static inline Token token_next(const char **text, const char *stops)
{
    while (token_space(*text))
        *text += token_space(*text);
    const char *start = *text;
    while (**text && !token_space(*text) && !strchr(stops, **text))
        ++*text;
    return (Token){start, (int)(*text - start)};
}

/* Ignores letter case. */
static inline bool token_is(Token word, const char *text)
{
    return strlen(text) == (size_t)word.length && strncasecmp(word.start, text, word.length) == 0;
}

#endif
