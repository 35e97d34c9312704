/* The keys that every kind has. A default here, as in any kind, never changes once released: a
 * stored job that lacks a key is read with it. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/plan.h"
#include "base/word.h"
#include "job/job.h"

/* Far enough inside 64 bits that an index and its shift can be added. */
#define MOST_INDEX 1000000000000000000

static char *normalise_word(const char *text, Error *error)
{
    (void)error;
    return word_fold(text);
}

static bool is_name(const char *text, const char *others)
{
    while (isalnum((unsigned char)*text) || (*text && strchr(others, *text)))
        text++;
    return !*text;
}

static char *normalise_column(const char *text, Error *error)
{
    char *name = normalise_word(text, error);
    for (char *hyphen = name; (hyphen = strchr(hyphen, '-'));)
        *hyphen = '_';
    return name;
}

/* Only the table can tell whether b-a is a column or a difference, so that stays as it was typed.
 */
static char *normalise_item(const char *text, Error *error)
{
    return is_name(text, "_") ? normalise_column(text, error) : alloc_printf("%s", text);
}

const char *condition_value(const char *item)
{
    const char *equals = strchr(item, '=');
    if (!equals || equals[1] == '=')
        return NULL;
    char *name = word_trim(item, (size_t)(equals - item));
    bool plain = is_name(name, "_-");
    free(name);
    return plain ? equals + 1 : NULL;
}

static char *normalise_condition(const char *text, Error *error)
{
    const char *after = condition_value(text);
    if (!after)
        return normalise_item(text, error);
    if (after == text + 1 || !*after) {
        error_format(error, STATUS_USAGE, "'%.80s' is not COLUMN=VALUE, as in n=5", text);
        return NULL;
    }
    char *name = word_trim(text, (size_t)(after - 1 - text));
    char *column = normalise_column(name, error), *value = word_trim(after, strlen(after));
    char *condition = alloc_printf("%s=%s", column, value);
    free(name);
    free(column);
    free(value);
    return condition;
}

static bool shard_parse(const char *text, int64_t *index, int64_t *count, Error *error)
{
    const char *slash = strchr(text, '/');
    if (!slash)
        return error_set(error, STATUS_USAGE, "'%.80s' is not I/N, as in 0/4", text);
    char *before = word_trim(text, (size_t)(slash - text));
    bool read = parse_integer(slash + 1, 1, PLAN_MAX_UNITS, count, error) &&
                parse_integer(before, 0, *count - 1, index, error);
    free(before);
    return read || error_prefix(error, "in '%.80s', where I/N counts I from 0", text);
}

static char *normalise_shard(const char *text, Error *error)
{
    int64_t index, count;
    if (!shard_parse(text, &index, &count, error))
        return NULL;
    return alloc_printf("%" PRId64 "/%" PRId64, index, count);
}

RunOptions job_run_options(const Job *job)
{
    RunOptions options = {
        .units = job_text(job, "units") ? job_integer(job, "units") : 0,
        .threads = job_text(job, "threads") ? (int)job_integer(job, "threads") : 0,
        .memory = job_text(job, "memory") ? job_size(job, "memory") : 0,
        .checkpoint_every = job_duration(job, "checkpoint-every"),
        .time_limit = job_text(job, "time-limit") ? job_duration(job, "time-limit") : INFINITY,
        .kernel = job_text(job, "kernel"),
        .quiet = job_boolean(job, "quiet"),
    };
    Error unused;
    if (job_text(job, "shard"))
        shard_parse(job_text(job, "shard"), &options.shard_index, &options.shard_count, &unused);
    return options;
}

static const char *const formats[] = {"table",        "csv",   "json",     "bfile", "data",
                                      "json-strings", "latex", "markdown", NULL};
static const char *const orders[] = {"rows", "antidiagonals", NULL};

const Key common_keys[] = {
    {"units", KEY_INTEGER, ROLE_IDENTITY, .adopted = true, .min = 1, .max = PLAN_MAX_UNITS,
     .help = "ask for at least this many units of work, for a large cluster"},
    {"shard", KEY_TEXT, ROLE_IDENTITY, .normalise = normalise_shard,
     .help = "I/N: compute only the units whose number is I mod N, I from 0"},

    {"threads", KEY_INTEGER, ROLE_RUNNING, .min = 1, .max = 4096,
     .help = "threads in each rank (default: the cores that the rank was given)"},
    {"memory", KEY_SIZE, ROLE_RUNNING,
     .help = "memory for each rank, such as 4G (default: half of the rank's share)"},
    {"checkpoint-every", KEY_DURATION, ROLE_RUNNING, .fallback = "60s",
     .help = "time between checkpoints"},
    {"time-limit", KEY_DURATION, ROLE_RUNNING,
     .help = "checkpoint and exit 75 after this long, such as 90m or 01:30:00"},
    {"kernel", KEY_TEXT, ROLE_RUNNING, .fallback = "auto", .normalise = normalise_word,
     .help = "the code that computes: auto, portable, reference or another of the kind's"},
    {"quiet", KEY_BOOLEAN, ROLE_RUNNING, .fallback = "false", .help = "show no progress"},

    {"format", KEY_WORD, ROLE_OUTPUT, .fallback = "table", .choices = formats,
     .help = "how to print"},
    {"table", KEY_TEXT, ROLE_OUTPUT, .normalise = normalise_word,
     .help = "the table to print (default: the kind's first)"},
    {"column", KEY_TEXT_LIST, ROLE_OUTPUT, .normalise = normalise_item,
     .help = "the columns or expressions to print, or the one for a sequence's values"},
    {"where", KEY_TEXT_LIST, ROLE_OUTPUT, .normalise = normalise_condition,
     .help = "COLUMN=VALUE or an expression: keep only such rows; may repeat"},
    {"sort", KEY_TEXT_LIST, ROLE_OUTPUT, .normalise = normalise_item,
     .help = "the columns or expressions to order the rows by, least first"},
    {"unique", KEY_BOOLEAN, ROLE_OUTPUT, .help = "print equal rows once"},
    {"matrix", KEY_BOOLEAN, ROLE_OUTPUT,
     .help = "print three columns, such as x, y and value, as a matrix"},

    {"index", KEY_TEXT, ROLE_SEQUENCE, .normalise = normalise_column,
     .help = "the column of the indices, or row to count from 1 (default: n, else the swept one)"},
    {"shift", KEY_INTEGER, ROLE_SEQUENCE, .fallback = "0", .min = -MOST_INDEX, .max = MOST_INDEX,
     .help = "add this to each index"},
    {"offset", KEY_INTEGER, ROLE_SEQUENCE, .min = -MOST_INDEX, .max = MOST_INDEX,
     .help = "drop the terms before this index"},
    {"add", KEY_INTEGER, ROLE_SEQUENCE, .fallback = "0", .min = -MOST_INDEX, .max = MOST_INDEX,
     .help = "add this to each value"},
    {"order", KEY_WORD, ROLE_SEQUENCE, .fallback = "rows", .choices = orders,
     .help = "how to read an array"},
    {"assume-infinite", KEY_INTEGER_LIST, ROLE_SEQUENCE, .min = -MOST_INDEX, .max = MOST_INDEX,
     .help = "indices at which a row that hit its limit is printed as -1"},
    {"to", KEY_INTEGER, ROLE_SEQUENCE, .min = -MOST_INDEX, .max = MOST_INDEX,
     .help = "compute as far as this index, and drop later rows"},
};

const size_t common_key_count = LENGTH_OF(common_keys);
