/* Numbers, sizes, durations and ranges as people type them. Each call ignores surrounding spaces
 * and letter case, and fails with STATUS_USAGE and a message that quotes the text. */
#ifndef GAMECENSUS_BASE_PARSE_H
#define GAMECENSUS_BASE_PARSE_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct {
    int64_t first, last; /* inclusive */
} Range;

/* Integers in the order they were listed. */
typedef struct {
    Range *ranges; /* owned */
    size_t range_count;
} Ranges;

/* 12, 1_000_000 or 1e6, within [min, max]. */
bool parse_integer(const char *text, int64_t min, int64_t max, int64_t *value, Error *error);
/* The same within 128 bits, of a text with no spaces around it. */
bool parse_wide_integer(const char *text, __int128 *value, Error *error);
/* true, false, yes or no. */
bool parse_boolean(const char *text, bool *value, Error *error);
/* 4G or 4GiB. A unit is required. */
bool parse_size(const char *text, uint64_t *bytes, Error *error);
/* 90m, 1h30m, 0.5s or [D-]HH:MM:SS. */
bool parse_duration(const char *text, double *seconds, Error *error);
/* 3 or 1..100. */
bool parse_range(const char *text, int64_t min, int64_t max, Range *range, Error *error);
/* 3, or 1,2,5, or 1..100, or a mixture. The number of values fits an int64_t. */
bool parse_ranges(const char *text, int64_t min, int64_t max, Ranges *ranges, Error *error);

/* The bytes of `text` before its first comma outside brackets, or all of them. */
size_t parse_item_length(const char *text);

/* The items of a list, split at such commas and trimmed. */
typedef struct {
    char **items; /* owned */
    size_t count;
} Items;

/* a,b or [a, b]. Refuses an empty item, and 1,000, which could be a thousand. */
bool parse_items(const char *text, Items *items, Error *error);
void items_free(Items *items);

bool ranges_contain(const Ranges *ranges, int64_t value);
int64_t ranges_length(const Ranges *ranges);
int64_t ranges_at(const Ranges *ranges, int64_t index);
void ranges_free(Ranges *ranges);

/* For messages: "1.5G" and "2h05m". Both return `text`. */
enum { QUANTITY_TEXT_SIZE = 32 };
char *format_size(uint64_t bytes, char text[QUANTITY_TEXT_SIZE]);
char *format_duration(double seconds, char text[QUANTITY_TEXT_SIZE]);

#endif
