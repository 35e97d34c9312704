#include "cli/job_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "base/alloc.h"
#include "base/pairs.h"
#include "base/word.h"
#include "cli/job_file_text.h"

enum { MOST_ENTRIES = 1000 };

typedef struct {
    const char *path;
    const char *text;
    yaml_parser_t parser;
    yaml_event_t event; /* the latest */
    Pairs entries;
    size_t lines[MOST_ENTRIES]; /* of the entries */
} Reading;

static bool refuse(const Reading *reading, const char *cause, Error *error)
{
    return error_set(error, STATUS_USAGE, "%s:%zu: %s", reading->path,
                     reading->event.start_mark.line + 1, cause);
}

static bool refuse_syntax(const Reading *reading, Error *error)
{
    const yaml_parser_t *parser = &reading->parser;
    if (parser->error == YAML_READER_ERROR)
        return error_set(error, STATUS_USAGE, "%s:%zu: %s; a job file is text, saved as UTF-8",
                         reading->path, job_file_line(reading->text, parser->problem_offset),
                         parser->problem);
    /* An open quote or bracket, or a missing colon, is noticed some lines after its cause. */
    bool began_earlier = parser->context && !strstr(parser->context, "block");
    return error_set(
        error, STATUS_USAGE,
        "%s:%zu: %s%s%s; each line is 'key: value', with a space after the colon and "
        "none before the key",
        reading->path, (began_earlier ? parser->context_mark : parser->problem_mark).line + 1,
        parser->problem, parser->context ? " " : "", parser->context ? parser->context : "");
}

static bool advance(Reading *reading, Error *error)
{
    yaml_event_delete(&reading->event);
    return yaml_parser_parse(&reading->parser, &reading->event) || refuse_syntax(reading, error);
}

/* The text of the latest event, which must be a scalar. NULL on failure. */
static const char *scalar_text(const Reading *reading, Error *error)
{
    const yaml_event_t *event = &reading->event;
    if (event->type == YAML_ALIAS_EVENT)
        refuse(reading, "a job file cannot hold an alias; write the value out", error);
    else if (event->type != YAML_SCALAR_EVENT)
        refuse(reading, "nesting is not allowed: a job file is a flat list of 'key: value'", error);
    else if (strlen((const char *)event->data.scalar.value) != event->data.scalar.length)
        refuse(reading, "a job file cannot hold a NUL character", error);
    else
        return (const char *)event->data.scalar.value;
    return NULL;
}

/* What a program writes for a value that it does not have, as PyYAML does for None. */
static bool is_null(const yaml_event_t *event)
{
    static const char *const spellings[] = {"null", "Null", "NULL", "~"};
    for (size_t i = 0; event->type == YAML_SCALAR_EVENT && i < LENGTH_OF(spellings); i++)
        if (event->data.scalar.plain_implicit &&
            !strcmp((const char *)event->data.scalar.value, spellings[i]))
            return true;
    return false;
}

/* YAML joins the lines of most values with spaces. In a list of moves, a comment that begins with
 * ';' would then hide all the lines below it. */
static bool hides_lines(const yaml_event_t *event, const char *key)
{
    if (event->type != YAML_SCALAR_EVENT || !word_same(key, "moves"))
        return false;
    const char *text = (const char *)event->data.scalar.value;
    yaml_scalar_style_t style = event->data.scalar.style;
    size_t breaks = event->end_mark.line - event->start_mark.line;
    /* Where the program that wrote it had a line end, it quoted the value and kept the line end. */
    if (style == YAML_SINGLE_QUOTED_SCALAR_STYLE || style == YAML_DOUBLE_QUOTED_SCALAR_STYLE)
        return breaks && strchr(text, ';') && !strchr(text, '\n');
    return style != YAML_LITERAL_SCALAR_STYLE && strchr(text, ';') &&
           breaks > (style == YAML_FOLDED_SCALAR_STYLE ? 2 : 0);
}

/* Writes a scalar as it is, and a list with commas between its items. */
static bool read_value(Reading *reading, const char *key, FILE *value, Error *error)
{
    const yaml_event_t *event = &reading->event;
    if (event->type == YAML_SCALAR_EVENT && event->data.scalar.plain_implicit &&
        !event->data.scalar.length)
        return error_set(error, STATUS_USAGE, "%s:%zu: the key '%.80s' has no value", reading->path,
                         event->start_mark.line + 1, key);
    if (hides_lines(event, key))
        return refuse(reading,
                      "the lines of 'moves' are joined, so a ';' comment would hide the rest; "
                      "write 'moves: |' above them, or put comments in {braces}",
                      error);
    if (event->type != YAML_SEQUENCE_START_EVENT) {
        const char *text = scalar_text(reading, error);
        return text && fputs(text, value) >= 0;
    }
    for (const char *comma = ""; advance(reading, error); comma = ",") {
        if (event->type == YAML_SEQUENCE_END_EVENT)
            return true;
        const char *item = scalar_text(reading, error);
        if (!item)
            return false;
        fprintf(value, "%s%s", comma, item);
    }
    return false;
}

static bool read_entry(Reading *reading, Error *error)
{
    const char *scalar = scalar_text(reading, error);
    if (!scalar)
        return false;
    if (reading->entries.count == MOST_ENTRIES)
        return refuse(reading, "there are more keys than the limit of 1000", error);
    reading->lines[reading->entries.count] = reading->event.start_mark.line + 1;
    char *key = alloc_printf("%s", scalar), *text = NULL;
    size_t size;
    FILE *value = open_memstream(&text, &size);
    bool done = value ? advance(reading, error) && read_value(reading, key, value, error)
                      : error_set(error, STATUS_FAILED, "out of memory");
    if (value)
        fclose(value);
    if (done && !is_null(&reading->event))
        pairs_add(&reading->entries, key, text);
    free(key);
    free(text);
    return done;
}

static bool skip_to_node(Reading *reading, Error *error)
{
    do {
        if (!advance(reading, error))
            return false;
    } while (reading->event.type == YAML_STREAM_START_EVENT ||
             reading->event.type == YAML_DOCUMENT_START_EVENT);
    return true;
}

static bool read_entries(Reading *reading, Error *error)
{
    const yaml_event_t *event = &reading->event;
    if (!skip_to_node(reading, error))
        return false;
    if (event->type == YAML_STREAM_END_EVENT)
        return refuse(reading, "the job file is empty; begin with a line such as 'kind: mirror'",
                      error);
    if (event->type != YAML_MAPPING_START_EVENT)
        return refuse(reading,
                      "this is not a job file, which is a mapping: each line is 'key: value', with "
                      "a space after the colon",
                      error);
    while (advance(reading, error)) {
        if (event->type != YAML_MAPPING_END_EVENT) {
            if (!read_entry(reading, error))
                return false;
            continue;
        }
        while (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_DOCUMENT_END_EVENT)
            if (!advance(reading, error))
                return false;
        return event->type == YAML_STREAM_END_EVENT ||
               refuse(reading, "there are several documents; a job file holds one job", error);
    }
    return false;
}

/* The first entry with that key, or the number of entries. */
static size_t find_entry(const Reading *reading, const char *key)
{
    size_t i = 0;
    while (i < reading->entries.count && !word_same(reading->entries.items[i].name, key))
        i++;
    return i;
}

static bool apply_entry(const Reading *reading, size_t i, Job *job, const char *origin,
                        Error *error)
{
    const Pair *entry = &reading->entries.items[i];
    size_t first = find_entry(reading, entry->name);
    if (first == i)
        return word_same(entry->name, "kind") ||
               job_set(job, entry->name, entry->text, origin, error);
    if (!word_same(entry->name, "where") || !job_text(job, "where"))
        return error_set(error, STATUS_USAGE, "%s: the key '%s' is repeated from line %zu", origin,
                         entry->name, reading->lines[first]);
    char *both = alloc_printf("%s,%s", job_text(job, "where"), entry->text);
    bool done = job_set(job, "where", both, origin, error);
    free(both);
    return done;
}

static Job *make_job(const Reading *reading, Error *error)
{
    size_t named = find_entry(reading, "kind");
    if (named == reading->entries.count) {
        error_format(error, STATUS_USAGE,
                     "%s:1: the key 'kind' is missing; add a line such as 'kind: mirror'",
                     reading->path);
        return NULL;
    }
    const Kind *kind = kind_find(reading->entries.items[named].text, error);
    if (!kind) {
        error_prepend(error, "%s:%zu", reading->path, reading->lines[named]);
        return NULL;
    }
    Job *job = job_new(kind);
    for (size_t i = 0; job && i < reading->entries.count; i++) {
        char *origin = alloc_printf("%s:%zu", reading->path, reading->lines[i]);
        if (!apply_entry(reading, i, job, origin, error)) {
            job_free(job);
            job = NULL;
        }
        free(origin);
    }
    return job;
}

Job *job_file_parse(const unsigned char *bytes, size_t size, const char *path, Error *error)
{
    char *text = job_file_text(bytes, size, path, error);
    if (!text)
        return NULL;
    Reading reading = {.path = path, .text = text};
    if (!yaml_parser_initialize(&reading.parser)) {
        error_format(error, STATUS_FAILED, "out of memory");
        free(text);
        return NULL;
    }
    yaml_parser_set_input_string(&reading.parser, (const unsigned char *)text, strlen(text));
    Job *job = read_entries(&reading, error) ? make_job(&reading, error) : NULL;
    pairs_free(&reading.entries);
    yaml_event_delete(&reading.event);
    yaml_parser_delete(&reading.parser);
    free(text);
    return job;
}

Job *job_file_read(const char *path, Error *error)
{
    unsigned char *bytes = alloc_zeroed(JOB_FILE_MAX_BYTES + 1, 1);
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(bytes, 1, JOB_FILE_MAX_BYTES + 1, file) : 0;
    Job *job = NULL;
    if (!file || ferror(file))
        error_format(error, STATUS_USAGE, "%s: cannot read it: %s", path, strerror(errno));
    else if (size > JOB_FILE_MAX_BYTES)
        error_format(error, STATUS_USAGE, "%s: too large: the limit for a job file is 1 MiB", path);
    else
        job = job_file_parse(bytes, size, path, error);
    if (file)
        fclose(file);
    free(bytes);
    return job;
}
