#include "kinds/walk/tuples.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/word.h"
#include "job/sweep.h"

enum { PART_TEXT_SIZE = 48 }; /* two numbers, the dots, a separator and a NUL */

static size_t count_parts(const char *text, const char *separators)
{
    size_t count = 1;
    for (; *text; text++)
        count += strchr(separators, *text) != NULL;
    return count;
}

/* Reads the part at *text and steps past it. `dotted` says whether it was written as a range. */
static bool read_part(const char **text, const char *separators, Range limits, Range *range,
                      bool *dotted, Error *error)
{
    size_t length = strcspn(*text, separators);
    char *part = word_trim(*text, length);
    bool ok = parse_range(part, limits.first, limits.last, range, error);
    *dotted = strstr(part, "..") != NULL;
    *text += length + 1;
    free(part);
    return ok;
}

/* Writes a part and the character after it, and returns the new end of the text. */
static char *write_part(char *end, Range range, bool dotted, char after)
{
    end += sprintf(end, "%" PRId64, range.first);
    if (dotted)
        end += sprintf(end, "..%" PRId64, range.last);
    *end = after;
    return end + 1;
}

char *tuple_normalise(const char *text, char separator, int64_t min, int64_t max, Error *error)
{
    const char separators[] = {separator, '\0'};
    size_t count = count_parts(text, separators);
    char *canonical = alloc_zeroed(count, PART_TEXT_SIZE), *end = canonical;
    for (size_t i = 0; i < count; i++) {
        Range range;
        bool dotted;
        if (!read_part(&text, separators, (Range){min, max}, &range, &dotted, error)) {
            free(canonical);
            return NULL;
        }
        end = write_part(end, range, dotted, separator);
    }
    end[-1] = '\0';
    return canonical;
}

static void append_item(Tuples *tuples, const char *text)
{
    static const char separators[] = ":+";
    const TupleItem *first = &tuples->items[0];
    TupleItem *item = &tuples->items[tuples->item_count++];
    item->part_count = count_parts(text, separators);
    item->parts = alloc_zeroed(item->part_count, sizeof *item->parts);
    double length = 1; /* exact while a sweep could hold it */
    for (size_t i = 0; i < item->part_count; i++) {
        Range *range = &item->parts[i];
        bool dotted;
        read_part(&text, separators, (Range){INT64_MIN, INT64_MAX}, range, &dotted, &(Error){0});
        length *= (double)(range->last - range->first + 1);
        if (dotted || i >= first->part_count || range->first != first->parts[i].first)
            *(i ? &tuples->rest_swept : &tuples->first_swept) = true;
    }
    item->end = tuples->length += (int64_t)fmin(length, SWEEP_MAX_CONFIGS + 1);
    if (item->part_count > tuples->most_parts)
        tuples->most_parts = item->part_count;
}

Tuples tuples_of(const Job *job, const char *key)
{
    size_t count = job_item_count(job, key);
    Tuples tuples = {.items = alloc_zeroed(count, sizeof *tuples.items)};
    for (size_t i = 0; i < count; i++)
        append_item(&tuples, job_item(job, key, i));
    return tuples;
}

void tuples_free(Tuples *tuples)
{
    for (size_t i = 0; i < tuples->item_count; i++)
        free(tuples->items[i].parts);
    free(tuples->items);
    *tuples = (Tuples){0};
}

size_t tuples_at(const Tuples *tuples, int64_t place, int64_t *values)
{
    size_t low = 0, high = tuples->item_count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (tuples->items[middle].end <= place)
            low = middle + 1;
        else
            high = middle;
    }
    const TupleItem *item = &tuples->items[low];
    int64_t rest = place - (low ? item[-1].end : 0);
    for (size_t i = item->part_count; i-- > 0;) {
        int64_t length = item->parts[i].last - item->parts[i].first + 1;
        int64_t beyond =
            rest < length ? 0 : rest / length; /* dividing is slow, and seldom needed */
        values[i] = item->parts[i].first + rest - beyond * length;
        rest = beyond;
    }
    return item->part_count;
}

char *tuples_ending_at(const Tuples *tuples, char separator, size_t part, int64_t last)
{
    size_t kept = 0;
    while (kept < tuples->item_count && tuples->items[kept].parts[part].first <= last)
        kept++;
    if (kept == 0)
        return NULL;
    char *text = alloc_zeroed(kept * tuples->most_parts, PART_TEXT_SIZE), *end = text;
    for (size_t i = 0; i < kept; i++) {
        const TupleItem *item = &tuples->items[i];
        for (size_t j = 0; j < item->part_count; j++) {
            bool ends_run = i + 1 == kept && j == part;
            Range range = {item->parts[j].first, ends_run ? last : item->parts[j].last};
            end = write_part(end, range, ends_run || range.last > range.first, separator);
        }
        end[-1] = ',';
    }
    end[-1] = '\0';
    return text;
}
