#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const Replacement text_spaces[] = {
    {"\u00a0", " "}, {"\u2000", " "},
    {"\u2001", " "}, {"\u2002", " "},
    {"\u2003", " "}, {"\u2004", " "},
    {"\u2005", " "}, {"\u2006", " "},
    {"\u2007", " "}, {"\u2008", " "},
    {"\u2009", " "}, {"\u200a", " "},
    {"\u202f", " "}, {"\u205f", " "},
    {"\u3000", " "}, {"\u00ad", ""},
    {"\u200b", ""},  {"\u200c", ""},
    {"\u200d", ""},  {"\u200e", ""},
    {"\u200f", ""},  {"\u2060", ""},
    {"\ufe0e", ""},  {"\ufe0f", ""},
    {"\ufeff", ""},  {0},
};

const Replacement text_punctuation[] = {
    {"\u2010", "-"},
    {"\u2011", "-"},
    {"\u2012", "-"},
    {"\u2013", "-"},
    {"\u2014", "-"},
    {"\u2212", "-"},
    {"\u2018", "'"},
    {"\u2019", "'"},
    {"\u201c", "\""},
    {"\u201d", "\""},
    {"\u201e", "\""},
    {"\u2026", "..."},
    {0},
};

static const Replacement *replacement_at(const char *text, const Replacement *const lists[])
{
    for (; *lists; lists++)
        for (const Replacement *next = *lists; next->from; next++)
            if (tolower((unsigned char)*text) == tolower((unsigned char)*next->from) &&
                !strncasecmp(text, next->from, strlen(next->from)))
                return next;
    return NULL;
}

/* Returns the length of the new text, and writes it unless `out` is NULL. */
static size_t write_replaced(const char *text, const Replacement *const lists[], char *out)
{
    size_t length = 0;
    while (*text) {
        const Replacement *found = replacement_at(text, lists);
        size_t added = found ? strlen(found->to) : 1;
        if (out)
            memcpy(out + length, found ? found->to : text, added);
        length += added;
        text += found ? strlen(found->from) : 1;
    }
    return length;
}

char *text_replace(const char *text, const Replacement *const lists[])
{
    char *copy = calloc(write_replaced(text, lists, NULL) + 1, 1);
    if (copy)
        write_replaced(text, lists, copy);
    return copy;
}
