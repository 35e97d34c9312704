/* Sizes and durations, read and written. */
#include "base/parse.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/word.h"

#define DIGITS "0123456789"

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, MOST_DAYS = 10000 };

typedef struct {
    const char *names; /* each between spaces */
    double factor;
} Measure;

/* As in Slurm, every multiple is a power of 1024. */
static const Measure size_measures[] = {
    {" b ", 1},
    {" k kb kib ", 0x1p10},
    {" m mb mib ", 0x1p20},
    {" g gb gib ", 0x1p30},
    {" t tb tib ", 0x1p40},
    {" p pb pib ", 0x1p50},
    {NULL, 0},
};

static const Measure time_measures[] = {
    {" d day days ", DAY},
    {" h hr hrs hour hours ", HOUR},
    {" m min mins minute minutes ", MINUTE},
    {" s sec secs second seconds ", 1},
    {" ms ", 0.001},
    {NULL, 0},
};

/* Reads a number and its measure in any letter case. Returns the measure, or NULL if either is
 * missing. */
static const Measure *term_read(const char **text, const Measure *measures, double *amount)
{
    const char *at = *text;
    char number[40], name[16];
    size_t length = 0;
    for (; *at && strchr(DIGITS ".", *at) && length + 1 < sizeof number; at++) {
        number[length++] = *at;
        at += at[1] == '_' && isdigit((unsigned char)at[2]);
    }
    number[length] = '\0';
    char *end;
    *amount = strtod(number, &end);
    at += strspn(at, " ");
    size_t letters = 0;
    while (isalpha((unsigned char)at[letters]))
        letters++;
    if (!length || *end || !letters || letters + 3 > sizeof name)
        return NULL;
    snprintf(name, sizeof name, " %.*s ", (int)letters, at);
    *text = at + letters + strspn(at + letters, " ");
    for (; measures->names; measures++)
        if (strcasestr(measures->names, name))
            return measures;
    return NULL;
}

bool parse_size(const char *text, uint64_t *bytes, Error *error)
{
    char *trimmed = word_trim(text, strlen(text));
    const char *at = trimmed;
    double amount;
    const Measure *measure = term_read(&at, size_measures, &amount);
    bool whole = measure && !*at;
    free(trimmed);
    if (!whole)
        return error_set(error, STATUS_USAGE,
                         "'%.80s' is not a size: it needs a number and a unit, as in 512M or 4G",
                         text);
    amount *= measure->factor;
    if (amount < 1 || amount > 0x1p60)
        return error_set(error, STATUS_USAGE, "'%.80s' is out of range: a size is from 1B to 1024P",
                         text);
    *bytes = (uint64_t)amount;
    return true;
}

/* 1h30m: each measure at most once, the largest first. */
static bool terms_read(const char *text, double *seconds)
{
    *seconds = 0;
    const Measure *measures = time_measures;
    do {
        double amount;
        const Measure *measure = term_read(&text, measures, &amount);
        if (!measure)
            return false;
        *seconds += amount * measure->factor;
        measures = measure + 1;
    } while (*text);
    return true;
}

/* Reads digits and the character `end` after them, if both are there. */
static bool field_read(const char **text, char end, double *value)
{
    size_t length = strspn(*text, DIGITS);
    if (!length || (*text)[length] != end)
        return false;
    *value = strtod(*text, NULL);
    *text += length + (end != '\0');
    return true;
}

static bool clock_read(const char *text, double *seconds)
{
    double days = 0, hours, minutes;
    field_read(&text, '-', &days);
    if (!field_read(&text, ':', &hours) || !field_read(&text, ':', &minutes) ||
        !field_read(&text, '\0', seconds) || minutes >= 60 || *seconds >= 60)
        return false;
    *seconds += days * DAY + hours * HOUR + minutes * MINUTE;
    return true;
}

static bool duration_read(const char *trimmed, const char *text, double *seconds, Error *error)
{
    const char *at = trimmed;
    double first, second;
    if (field_read(&at, ':', &first) && field_read(&at, '\0', &second))
        return error_set(
            error, STATUS_USAGE,
            "'%.80s' is ambiguous: it could be hours or minutes. Write %.9gh%02.0fm or "
            "%.9gm%02.0fs",
            text, first, second, first, second);
    if (!terms_read(trimmed, seconds) && !clock_read(trimmed, seconds))
        return error_set(error, STATUS_USAGE,
                         "'%.80s' is not a duration: it needs a unit, as in 45s, 90m or 1h30m, or "
                         "the form [D-]HH:MM:SS",
                         text);
    if (*seconds > (double)MOST_DAYS * DAY)
        return error_set(error, STATUS_USAGE, "'%.80s' is out of range: the limit is %d days", text,
                         MOST_DAYS);
    return true;
}

bool parse_duration(const char *text, double *seconds, Error *error)
{
    char *trimmed = word_trim(text, strlen(text));
    bool read = duration_read(trimmed, text, seconds, error);
    free(trimmed);
    return read;
}

char *format_size(uint64_t bytes, char text[QUANTITY_TEXT_SIZE])
{
    const char *letter = "BKMGTPE";
    double amount = (double)bytes;
    for (; amount >= 1024; letter++)
        amount /= 1024;
    snprintf(text, QUANTITY_TEXT_SIZE, "%g%c",
             amount < 100 ? round(amount * 10) / 10 : round(amount), *letter);
    return text;
}

char *format_duration(double seconds, char text[QUANTITY_TEXT_SIZE])
{
    double whole = round(seconds), minutes = round(seconds / MINUTE), hours = round(seconds / HOUR);
    if (seconds < 10)
        snprintf(text, QUANTITY_TEXT_SIZE, "%gs", round(seconds * 10) / 10);
    else if (whole < MINUTE)
        snprintf(text, QUANTITY_TEXT_SIZE, "%.0fs", whole);
    else if (whole < HOUR)
        snprintf(text, QUANTITY_TEXT_SIZE, "%.0fm%02.0fs", floor(whole / 60), fmod(whole, 60));
    else if (minutes < 24 * 60)
        snprintf(text, QUANTITY_TEXT_SIZE, "%.0fh%02.0fm", floor(minutes / 60), fmod(minutes, 60));
    else if (hours < 24.0 * MOST_DAYS)
        snprintf(text, QUANTITY_TEXT_SIZE, "%.0fd%02.0fh", floor(hours / 24), fmod(hours, 24));
    else
        snprintf(text, QUANTITY_TEXT_SIZE, "%.3g years", seconds / (365.25 * DAY));
    return text;
}
