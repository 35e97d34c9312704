#include "base/word.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"

const char *word_span(const char *text, size_t *length)
{
    for (; *length && isspace((unsigned char)*text); --*length)
        text++;
    while (*length && isspace((unsigned char)text[*length - 1]))
        --*length;
    return text;
}

char *word_trim(const char *text, size_t length)
{
    text = word_span(text, &length);
    return memcpy(alloc_zeroed(length + 1, 1), text, length);
}

/* The length of the e with a grave accent at the start of `text`, or 0. */
static size_t accent_length(const char *text)
{
    static const char *const spellings[] = {"\u00e8", "\u00c8", "e\u0300", "E\u0300"};
    for (size_t i = 0; i < LENGTH_OF(spellings); i++)
        if (!strncmp(text, spellings[i], strlen(spellings[i])))
            return strlen(spellings[i]);
    return 0;
}

/* Reads a word in its folded form, which takes no memory. */
typedef struct {
    const char *next, *end;
} Folding;

static Folding folding_start(const char *text)
{
    size_t length = strlen(text);
    text = word_span(text, &length);
    return (Folding){text, text + length};
}

/* NUL at the end. */
static char folding_next(Folding *folding)
{
    if (folding->next == folding->end)
        return '\0';
    char letter = *folding->next;
    size_t accent = accent_length(folding->next);
    folding->next += accent ? accent : 1;
    return accent ? 'e' : letter == '_' ? '-' : (char)tolower((unsigned char)letter);
}

/* Cuts the word short where it does not fit. */
static char *fold_into(const char *text, char *word, size_t size)
{
    Folding folding = folding_start(text);
    for (size_t i = 0; i + 1 < size; i++)
        word[i] = folding_next(&folding);
    word[size - 1] = '\0';
    return word;
}

char *word_fold(const char *text)
{
    size_t size = strlen(text) + 1;
    return fold_into(text, alloc_zeroed(size, 1), size);
}

bool word_same(const char *a, const char *b)
{
    Folding first = folding_start(a), second = folding_start(b);
    for (char letter; (letter = folding_next(&first)) == folding_next(&second);)
        if (!letter)
            return true;
    return false;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The insertions, deletions, changes and swaps of neighbours between two short words. */
static size_t edit_distance(const char *a, const char *b)
{
    enum { LONGEST = 32 };
    size_t rows = strlen(a), columns = strlen(b), cost[LONGEST + 1][LONGEST + 1];
    if (rows > LONGEST || columns > LONGEST)
        return SIZE_MAX;
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            cost[i][j] = i + j;
            if (i && j)
                cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                                   cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[rows][columns];
}

bool guess_offer(Guess *guess, const char *word)
{
    char typed[128], offered[sizeof typed];
    fold_into(guess->typed, typed, sizeof typed);
    fold_into(word, offered, sizeof offered);
    size_t length = strlen(typed), distance = edit_distance(typed, offered);
    bool close = distance <= (length + 1) / 3 || (length >= 3 && strstr(offered, typed));
    if (close && (!guess->closest || distance < guess->distance)) {
        guess->closest = word;
        guess->distance = distance;
    }
    size_t used = strlen(guess->all);
    snprintf(guess->all + used, sizeof guess->all - used, "%s%s", used ? ", " : "", word);
    return word_same(guess->typed, word);
}

void guess_explain(const Guess *guess, const char *noun, Error *error)
{
    if (guess->closest)
        error_format(error, STATUS_USAGE, "unknown %s '%.80s' (did you mean '%s'?)", noun,
                     guess->typed, guess->closest);
    else
        error_format(error, STATUS_USAGE, "unknown %s '%.80s' (choose from: %s)", noun,
                     guess->typed, guess->all);
}
