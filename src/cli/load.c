#include "cli/load.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/word.h"
#include "cli/catalogue.h"
#include "cli/job_file.h"
#include "cli/key_file.h"
#include "cli/output/view.h"
#include "job/stored.h"
#include "run/stored.h"

/* Where a job came from before its flags, and what for. */
typedef enum {
    FROM_TEXT,          /* a job file, or nothing */
    FROM_STORE,         /* to compute */
    FROM_STORE_TO_READ, /* so `to` sets no key */
} JobOrigin;

/* The job if all went well; otherwise frees it. */
static Job *kept_if(bool good, Job *job)
{
    if (!good)
        job_free(job);
    return good ? job : NULL;
}

/* Applies the flags that shape the output, or the others. */
static bool apply_flags(Job *job, const Pairs *flags, bool shaping, Error *error)
{
    for (size_t i = 0; i < flags->count; i++) {
        const Key *key = kind_find_key(job_kind(job), flags->items[i].name, error);
        if (!key)
            return false;
        const char *text = flags->items[i].text;
        if (key_shapes_output(key) == shaping &&
            !(key->names_file ? key_file_set(job, key, text, NULL, error)
                              : job_set(job, key->name, text, NULL, error)))
            return false;
    }
    return true;
}

/* The key and value with which the job's sequence reaches its `to`. */
static bool reach(const Job *job, const char **key, char **value, Error *error)
{
    const char *order = job_text(job, "order");
    const char *index = !strcmp(order, "antidiagonals") ? order : job_text(job, "index");
    int64_t last = job_integer(job, "to") - job_integer(job, "shift");
    return job_kind(job)->reach(job, job_text(job, "table"), index, last, key, value, error);
}

/* With `index: row`, `to` only drops rows. */
static bool to_sets_a_key(const Job *job)
{
    const char *index = job_text(job, "index");
    return job_text(job, "to") && !(index && !strcmp(index, "row"));
}

/* A flag for the key that an inherited `to` would set cancels it. */
static void cancel_to(Job *job, const Pairs *flags)
{
    const char *key;
    char *value;
    Error unused; /* apply_to reports it */
    if (!to_sets_a_key(job) || pairs_find(flags, "to") || !reach(job, &key, &value, &unused))
        return;
    free(value);
    if (pairs_find(flags, key))
        job_clear(job, "to");
}

/* Warns if that replaces a value that was given beside `to`: as a flag, or in the same job file. */
static bool apply_to(Job *job, const Pairs *flags, Error *error)
{
    const char *key;
    char *value = NULL;
    if (!to_sets_a_key(job))
        return true;
    if (!reach(job, &key, &value, error))
        return job_blame(job, "to", error);
    bool rival = pairs_find(flags, key) || (job_given(job, key) && !pairs_find(flags, "to"));
    char *given = rival ? alloc_printf("%s", job_text(job, key)) : NULL;
    bool done = job_set(job, key, value, "it sets", error);
    if (done && given && strcmp(given, job_text(job, key)) != 0)
        cli_note("warning: 'to' sets %s to %s, and the %s that you gave is not used", key,
                 job_text(job, key), given);
    free(given);
    free(value);
    return done || job_blame(job, "to", error);
}

/* `to` is part of how a job file says what to compute, so it is applied to the file's own table
 * even when a flag asks to print another. A stored job has had its `to` applied already. */
static bool override(Job *job, JobOrigin source, const Pairs *flags, Error *error)
{
    bool leaves = (source != FROM_TEXT || job_text(job, "table")) &&
                  job_leaves_table(job, pairs_find(flags, "table"));
    cancel_to(job, flags);
    if (!apply_flags(job, flags, false, error))
        return false;
    if (leaves) {
        if (source == FROM_TEXT && !pairs_find(flags, "to") && !apply_to(job, flags, error))
            return false;
        job_forget_table(job);
    }
    if (!apply_flags(job, flags, true, error))
        return false;
    cancel_to(job, flags);
    bool fresh = source == FROM_TEXT || (source == FROM_STORE && pairs_find(flags, "to"));
    return !fresh || apply_to(job, flags, error);
}

bool load_check_kernel(const Kind *kind, const char *name, Error *error)
{
    Guess guess = {.typed = name};
    bool known = guess_offer(&guess, "auto");
    for (size_t i = 0; !known && i < kind->kernel_count; i++)
        known = guess_offer(&guess, kind->kernels[i].name);
    if (!known)
        guess_explain(&guess, "kernel", error);
    return known;
}

static bool check_kernel(const Job *job, Error *error)
{
    return load_check_kernel(job_kind(job), job_text(job, "kernel"), error) ||
           job_blame(job, "kernel", error);
}

static bool check(Job *job, Error *error)
{
    if (!job_prepare(job, error))
        return false;
    const Scheme *scheme = kind_new_scheme(job_kind(job), job_setup(job));
    View view;
    bool good = view_make(job, scheme->tables, scheme->table_count, &view, error) &&
                view_foresee(job, &view, error) && check_kernel(job, error);
    view_free(&view);
    return good;
}

/* Takes the job, which may be NULL after a failure. */
static Job *finish(Job *job, JobOrigin source, const Arguments *arguments, Error *error)
{
    return kept_if(job && override(job, source, &arguments->keys, error) && check(job, error), job);
}

Job *load_flags(const Arguments *arguments, Error *error)
{
    const Kind *kind = kind_find(arguments->command->kind, error);
    return kind ? finish(job_new(kind), FROM_TEXT, arguments, error) : NULL;
}

Job *load_stored(const StoredJob *stored, Error *error)
{
    Job *job = job_from_file(stored, error);
    return kept_if(job && job_prepare(job, error), job);
}

static Job *inherit(const StoredJob *stored, Error *error)
{
    Job *job = load_stored(stored, error);
    for (size_t i = 0; job && i < job_key_count(job); i++)
        if (job_key(job, i)->role == ROLE_RUNNING)
            job_clear(job, job_key(job, i)->name);
    return job;
}

Job *load_with_flags(const StoredJob *stored, const Arguments *arguments, Error *error)
{
    Job *inherited = inherit(stored, error);
    if (!inherited)
        return NULL;
    Job *job = finish(job_copy(inherited), FROM_STORE_TO_READ, arguments, error);
    bool same = job && (job_same(job, inherited, error) ||
                        error_prefix(error, "%s holds another job", stored->path));
    job_free(inherited);
    return kept_if(same, job);
}

/* NAME.h5 or NAME.I-of-N.h5 in the current folder, for FOLDER/NAME.EXTENSION. */
static char *name_output(const char *path, const Job *job)
{
    const char *name = basename(path), *dot = strrchr(name, '.');
    int length = (int)(dot && dot != name ? (size_t)(dot - name) : strlen(name));
    RunOptions options = job_run_options(job);
    if (!options.shard_count)
        return alloc_printf("%.*s.h5", length, name);
    return alloc_printf("%.*s.%" PRId64 "-of-%" PRId64 ".h5", length, name, options.shard_index,
                        options.shard_count);
}

/* `own_file` says whether the job is at home in that file, and not a new shard of it. */
static Job *load_result(const char *path, const Arguments *arguments, bool *own_file, Error *error)
{
    StoredJob *stored = stored_open(path, READ_FILE, cli_notice, error);
    if (!stored)
        return NULL;
    Job *job = inherit(stored, error);
    stored_close(stored);
    if (job)
        job_set_source(job, path);
    *own_file = job && (job_text(job, "shard") || !pairs_find(&arguments->keys, "shard"));
    return finish(job, FROM_STORE, arguments, error);
}

bool load_is_result(const char *path)
{
    struct stat status; /* looking into a pipe would use up its first bytes */
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    const char *dot = strrchr(path, '.');
    return (dot && !strcmp(dot, ".h5")) || stored_is_hdf5(path);
}

/* Reads the files that it names too, unless a flag names others. */
static Job *read_job_file(const char *path, const Pairs *flags, Error *error)
{
    Job *job = job_file_read(path, error);
    for (size_t i = 0; job && i < job_key_count(job); i++) {
        const Key *key = job_key(job, i);
        if (key->names_file && job_given(job, key->name) && !pairs_find(flags, key->name))
            job = kept_if(key_file_set(job, key, job_text(job, key->name), path, error), job);
    }
    return job;
}

Job *load_job(const char *name, const Arguments *arguments, char **output, Error *error)
{
    struct stat status;
    Error unused;
    bool no_file = stat(name, &status) != 0 || S_ISDIR(status.st_mode);
    const Kind *kind = no_file ? kind_find(name, &unused) : NULL;
    if (kind) {
        error_set(error, STATUS_USAGE,
                  "%s needs a job file, not a kind: give it one with the line 'kind: %s'",
                  arguments->command->name, kind->name);
        return NULL;
    }
    bool catalogued = no_file && catalogue_is_number(name);
    char *path = catalogued ? catalogue_find(name, error) : alloc_printf("%s", name);
    if (!path)
        return NULL;
    bool own_file = false;
    Job *job = load_is_result(path) ? load_result(path, arguments, &own_file, error)
                                    : finish(read_job_file(path, &arguments->keys, error),
                                             FROM_TEXT, arguments, error);
    if (job && output && (arguments->output || own_file))
        *output = alloc_printf("%s", arguments->output ? arguments->output : path);
    else if (job && output)
        *output = name_output(path, job);
    free(path);
    return job;
}
