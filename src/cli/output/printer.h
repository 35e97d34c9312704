/* Standard output for millions of short cells. printf would spend most of an export parsing its
 * format, so integers are spelt here, and everything goes through stdio's unlocked calls. */
#ifndef GAMECENSUS_CLI_OUTPUT_PRINTER_H
#define GAMECENSUS_CLI_OUTPUT_PRINTER_H

#include <stdint.h>
#include <stdio.h>

#include "base/expression/expression.h"

enum { INTEGER_TEXT_SIZE = WIDE_INTEGER_TEXT_SIZE };

/* Writes the digits at the end of `text`, and returns where they begin. */
static inline const char *integer_text(int64_t value, char text[INTEGER_TEXT_SIZE])
{
    char *at = text + INTEGER_TEXT_SIZE - 1;
    *at = '\0';
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        *--at = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        *--at = '-';
    return at;
}

static inline void print_text(const char *text)
{
    for (; *text; text++)
        putchar_unlocked(*text);
}

/* Whether it is worth going on. */
static inline bool printer_is_open(void)
{
    return !ferror_unlocked(stdout);
}

/* From here on, a closed pipe or `ulimit -f` fails a write, and does not kill the process. */
void printer_begin(void);
/* Flushes. A closed pipe is no failure. */
bool printer_end(Error *error);

#endif
