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

/* Skips spaces, and takes what comes before the next space or one of `stops`, which is left in
 * place. The word is empty at a stop and at the end. */
static inline Token token_next(const char **text, const char *stops)
{
    static const char spaces[] = " \t\r\n\v\f";
    *text += strspn(*text, spaces);
    const char *start = *text;
    while (**text && !strchr(spaces, **text) && !strchr(stops, **text))
        ++*text;
    return (Token){start, (int)(*text - start)};
}

/* Ignores letter case. */
static inline bool token_is(Token word, const char *text)
{
    return strlen(text) == (size_t)word.length && strncasecmp(word.start, text, word.length) == 0;
}

#endif
