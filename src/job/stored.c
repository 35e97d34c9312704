#include "job/stored.h"

#include <stdio.h>
#include <string.h>

#include "base/word.h"

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static bool at_fixed_default(const Key *key, const char *text)
{
    return !*or_empty(text) || !strcmp(text, or_empty(key->fallback));
}

Pairs job_to_pairs(const Job *job)
{
    Pairs pairs = {0};
    pairs_add(&pairs, "kind", job_kind(job)->name);
    for (size_t i = 0; i < job_key_count(job); i++) {
        const char *name = job_key(job, i)->name;
        pairs_add(&pairs, name, or_empty(job_text(job, name)));
    }
    return pairs;
}

Pairs job_identity(const Job *job)
{
    Pairs pairs = {0};
    pairs_add(&pairs, "kind", job_kind(job)->name);
    for (size_t i = 0; i < job_key_count(job); i++) {
        const Key *key = job_key(job, i);
        const char *text = job_text(job, key->name);
        if (key->role == ROLE_IDENTITY && strcmp(key->name, "shard") != 0 &&
            !at_fixed_default(key, text))
            pairs_add(&pairs, key->name, text);
    }
    return pairs;
}

static bool restore_key(Job *job, const Pair *pair, const char *origin, Error *error)
{
    if (!strcmp(pair->name, "kind") || !*pair->text)
        return true;
    const Key *key = kind_find_key(job_kind(job), pair->name, error);
    if (!key)
        return error_set(error, STATUS_USAGE,
                         "%s has the key '%s', which this release does not know; use a newer one",
                         origin ? origin : "the job", pair->name);
    return at_fixed_default(key, pair->text) || job_set(job, key->name, pair->text, origin, error);
}

Job *job_from_pairs(const Kind *kind, const Pairs *pairs, const char *origin, Error *error)
{
    if (!kind && !(kind = kind_find(or_empty(pairs_find(pairs, "kind")), error))) {
        if (origin)
            error_prepend(error, "%s", origin);
        return NULL;
    }
    Job *job = job_new(kind);
    for (size_t i = 0; i < pairs->count; i++)
        if (!restore_key(job, &pairs->items[i], origin, error)) {
            job_free(job);
            return NULL;
        }
    return job;
}

static const char *shown(const Job *job, const char *key)
{
    return *or_empty(job_text(job, key)) ? job_text(job, key) : "not set";
}

bool job_same(const Job *job, const Job *stored, Error *error)
{
    if (job_kind(job) != job_kind(stored))
        return error_set(error, STATUS_USAGE, "kind is %s there and %s here",
                         job_kind(stored)->name, job_kind(job)->name);
    char list[sizeof error->message] = "";
    for (size_t i = 0; i < job_key_count(job); i++) {
        const Key *key = job_key(job, i);
        const char *here = shown(job, key->name), *there = shown(stored, key->name);
        size_t used = strlen(list);
        if (key->role != ROLE_IDENTITY || strcmp(here, there) == 0)
            continue;
        if (key->names_file)
            snprintf(list + used, sizeof list - used, "%sthe %s differs", used ? "; " : "",
                     key->name);
        else
            snprintf(list + used, sizeof list - used, "%s%s is %.200s there and %.200s here",
                     used ? "; " : "", key->name, there, here);
    }
    return !*list || error_set(error, STATUS_USAGE, "%s", list);
}

bool job_prints_sequence(const Job *job)
{
    return !strcmp(job_text(job, "format"), "bfile") || !strcmp(job_text(job, "format"), "data");
}

/* The name of the table that a job prints. NULL for a job that cannot be prepared. */
static const char *table_printed(Job *job)
{
    if (job_text(job, "table"))
        return job_text(job, "table");
    Error unused;
    return job_prepare(job, &unused) ? kind_default_table(job_kind(job), job_setup(job)) : NULL;
}

bool job_leaves_table(const Job *job, const char *table)
{
    if (!table)
        return false;
    Job *copy = job_copy(job);
    const char *printed = table_printed(copy);
    bool leaves = printed && !word_same(table, printed);
    job_free(copy);
    return leaves;
}

void job_forget_table(Job *job)
{
    bool keep_format = !job_prints_sequence(job);
    for (size_t i = 0; i < job_key_count(job); i++) {
        const Key *key = job_key(job, i);
        if (key_shapes_output(key) && !(keep_format && !strcmp(key->name, "format")))
            job_clear(job, key->name);
    }
}

bool job_resume(Job *job, const Job *stored, Error *error)
{
    if (job_kind(job) != job_kind(stored))
        return job_same(job, stored, error);
    Job *heritage = job_copy(stored);
    if (job_leaves_table(stored, job_text(job, "table")))
        job_forget_table(heritage);
    for (size_t i = 0; i < job_key_count(job); i++) {
        const Key *key = job_key(job, i);
        if ((key->adopted || key_shapes_output(key)) && !job_given(job, key->name))
            job_take(job, heritage, key->name);
    }
    job_free(heritage);
    return job_same(job, stored, error) && job_prepare(job, error);
}
