#include "job/job.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/word.h"

typedef struct {
    char *text, *origin, *typed; /* any may be NULL */
    Items items;                 /* of a list */
    bool given;
} Value;

/* Shared by a job and its copies, which belong to one thread. */
typedef struct {
    Setup *setup;
    size_t users;
} Parsed;

struct Job {
    const Kind *kind;
    Value *values;  /* one for each key */
    Parsed *parsed; /* NULL until prepared */
    char *source;
};

const Kind *kind_find(const char *name, Error *error)
{
    Guess guess = {.typed = name};
    for (const Kind *const *kind = kinds; *kind; kind++)
        if (guess_offer(&guess, (*kind)->name))
            return *kind;
    guess_explain(&guess, "kind", error);
    return NULL;
}

static size_t kind_key_count(const Kind *kind)
{
    return kind->key_count + common_key_count;
}

static const Key *kind_key(const Kind *kind, size_t index)
{
    return index < kind->key_count ? &kind->keys[index] : &common_keys[index - kind->key_count];
}

/* The kind's key of that name, or NULL. */
static const Key *offer_keys(const Kind *kind, Guess *guess)
{
    for (size_t i = 0; i < kind_key_count(kind); i++)
        if (guess_offer(guess, kind_key(kind, i)->name))
            return kind_key(kind, i);
    return NULL;
}

const Key *kind_find_key(const Kind *kind, const char *name, Error *error)
{
    Guess guess = {.typed = name};
    const Key *key = offer_keys(kind, &guess);
    if (key)
        return key;
    guess_explain(&guess, "key", error);
    for (const Kind *const *other = kinds; *other; other++)
        if (offer_keys(*other, &guess)) {
            error_format(error, STATUS_USAGE, "'%s' is a key of the kind %s, not of %s", name,
                         (*other)->name, kind->name);
            break;
        }
    return NULL;
}

const Kind *job_kind(const Job *job)
{
    return job->kind;
}

size_t job_key_count(const Job *job)
{
    return kind_key_count(job->kind);
}

const Key *job_key(const Job *job, size_t index)
{
    return kind_key(job->kind, index);
}

static size_t key_index(const Job *job, const char *name)
{
    for (size_t i = 0; i < job_key_count(job); i++)
        if (!strcmp(job_key(job, i)->name, name))
            return i;
    abort(); /* the caller named a key that the kind lacks */
}

static Value *value_of(const Job *job, const char *name)
{
    return &job->values[key_index(job, name)];
}

static char *copy_or_null(const char *text)
{
    return text ? alloc_printf("%s", text) : NULL;
}

static void value_free(Value *value)
{
    free(value->text);
    free(value->origin);
    free(value->typed);
    items_free(&value->items);
}

static void drop_setup(Job *job)
{
    if (job->parsed && !--job->parsed->users) {
        job->kind->free_setup(job->parsed->setup);
        free(job->parsed);
    }
    job->parsed = NULL;
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? !strcmp(a, b) : a == b;
}

/* `text` is canonical, and may point into the old value. */
static void value_store(Job *job, size_t index, const char *text, const char *origin, bool given)
{
    Value value = {copy_or_null(text), copy_or_null(origin), .given = given};
    Error unused;
    if (text && key_is_list(job_key(job, index)))
        parse_items(text, &value.items, &unused);
    if (job_key(job, index)->role == ROLE_IDENTITY && !same_text(text, job->values[index].text))
        drop_setup(job);
    value_free(&job->values[index]);
    job->values[index] = value;
}

Job *job_new(const Kind *kind)
{
    Job *job = alloc_zeroed(1, sizeof *job);
    *job = (Job){kind, .values = alloc_zeroed(kind_key_count(kind), sizeof(Value))};
    for (size_t i = 0; i < job_key_count(job); i++)
        value_store(job, i, job_key(job, i)->fallback, NULL, false);
    return job;
}

Job *job_copy(const Job *job)
{
    Job *copy = job_new(job->kind);
    for (size_t i = 0; i < job_key_count(job); i++)
        job_take(copy, job, job_key(job, i)->name);
    job_set_source(copy, job->source);
    if ((copy->parsed = job->parsed))
        copy->parsed->users++;
    return copy;
}

void job_free(Job *job)
{
    if (!job)
        return;
    for (size_t i = 0; i < job_key_count(job); i++)
        value_free(&job->values[i]);
    drop_setup(job);
    free(job->source);
    free(job->values);
    free(job);
}

const char *job_source(const Job *job)
{
    return job->source;
}

void job_set_source(Job *job, const char *path)
{
    free(job->source);
    job->source = copy_or_null(path);
}

static bool blame(const char *key, const char *origin, bool given, Error *error)
{
    if (origin)
        return error_prefix(error, "%s: %s", origin, key);
    return error_prefix(error, "%s%s", given ? "--" : "", key);
}

bool job_blame(const Job *job, const char *key, Error *error)
{
    const Value *value = value_of(job, key);
    return blame(key, value->origin, value->given, error);
}

bool job_set(Job *job, const char *key, const char *text, const char *origin, Error *error)
{
    const Key *found = kind_find_key(job->kind, key, error);
    if (!found)
        return origin ? error_prefix(error, "%s", origin) : false;
    size_t index = key_index(job, found->name);
    if (!*text && key_shapes_output(found)) {
        value_store(job, index, found->fallback, origin, true);
        return true;
    }
    char *canonical = key_canonical(found, text, error);
    if (!canonical)
        return blame(found->name, origin, true, error);
    char *typed = copy_or_null(text);
    value_store(job, index, canonical, origin, true);
    job->values[index].typed = typed;
    free(canonical);
    return true;
}

void job_respell(Job *job, const char *key, const char *text)
{
    Value *value = value_of(job, key);
    char *spelling = copy_or_null(text);
    free(value->text);
    value->text = spelling;
}

const char *job_typed(const Job *job, const char *key)
{
    return value_of(job, key)->typed;
}

void job_default(Job *job, const char *key, const char *text)
{
    if (!job_given(job, key))
        value_store(job, key_index(job, key), text, NULL, false);
}

void job_clear(Job *job, const char *key)
{
    size_t index = key_index(job, key);
    value_store(job, index, job_key(job, index)->fallback, NULL, false);
}

void job_take(Job *job, const Job *from, const char *key)
{
    const Value *value = value_of(from, key);
    char *typed = copy_or_null(value->typed);
    value_store(job, key_index(job, key), value->text, value->origin, value->given);
    value_of(job, key)->typed = typed;
}

bool job_prepare(Job *job, Error *error)
{
    if (job->parsed)
        return true;
    for (size_t i = 0; i < job_key_count(job); i++) {
        const Key *key = job_key(job, i);
        if (key->required && !job->values[i].text)
            return error_set(error, STATUS_USAGE, "%s needs the key '%s' (--%s): %s",
                             job->kind->name, key->name, key->name, key->help);
    }
    Setup *setup = job->kind->prepare(job, error);
    if (!setup)
        return false;
    job->parsed = alloc_zeroed(1, sizeof *job->parsed);
    *job->parsed = (Parsed){setup, 1};
    return true;
}

const Setup *job_setup(const Job *job)
{
    return job->parsed ? job->parsed->setup : NULL;
}

bool job_given(const Job *job, const char *key)
{
    return value_of(job, key)->given;
}

const char *job_text(const Job *job, const char *key)
{
    return value_of(job, key)->text;
}

int64_t job_integer(const Job *job, const char *key)
{
    return strtoll(job_text(job, key), NULL, 10);
}

bool job_boolean(const Job *job, const char *key)
{
    return !strcmp(job_text(job, key), "true");
}

int job_choice(const Job *job, const char *key)
{
    const char *const *choices = job_key(job, key_index(job, key))->choices;
    int choice = 0;
    while (strcmp(choices[choice], job_text(job, key)) != 0)
        choice++;
    return choice;
}

uint64_t job_size(const Job *job, const char *key)
{
    uint64_t bytes = 0;
    Error unused;
    parse_size(job_text(job, key), &bytes, &unused);
    return bytes;
}

double job_duration(const Job *job, const char *key)
{
    return strtod(job_text(job, key), NULL);
}

Ranges job_ranges(const Job *job, const char *key)
{
    Ranges ranges;
    Error unused;
    parse_ranges(job_text(job, key), INT64_MIN, INT64_MAX, &ranges, &unused);
    return ranges;
}

size_t job_item_count(const Job *job, const char *key)
{
    return value_of(job, key)->items.count;
}

const char *job_item(const Job *job, const char *key, size_t index)
{
    return value_of(job, key)->items.items[index];
}
