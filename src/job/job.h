/* A job: a kind, and a canonical text for each of its keys and the keys common to all kinds.
 * Two jobs are the same job when their identity keys have the same texts.
 *
 * The common keys are in common_keys.c. Of these, threads, memory, time-limit, units and shard have
 * no value unless given, and `kernel` is "auto" or the name of one of the kind's kernels. */
#ifndef GAMECENSUS_JOB_JOB_H
#define GAMECENSUS_JOB_JOB_H

#include "base/parse.h"
#include "job/kind.h"

/* The registered kind of that name, in any letter case. NULL on failure, with STATUS_USAGE. */
const Kind *kind_find(const char *name, Error *error);

/* The kind's own or common key of that name, as the user typed it.
 * NULL on failure, with STATUS_USAGE. */
const Key *kind_find_key(const Kind *kind, const char *name, Error *error);

Job *job_new(const Kind *kind);
Job *job_copy(const Job *job);
void job_free(Job *job);
const Kind *job_kind(const Job *job);

/* The stored file that the job was read from, or NULL. Its shards take that file's plan. */
const char *job_source(const Job *job);
void job_set_source(Job *job, const char *path);

/* Validates a value as the user typed it, and replaces the key's old one. `origin` says where it
 * came from ("deep.yaml:3"), for messages; NULL for a flag. An empty text gives an output or
 * sequence key its default. */
bool job_set(Job *job, const char *key, const char *text, const char *origin, Error *error);

/* For `prepare`: replaces a value by its one spelling, where that depends on other keys. */
void job_respell(Job *job, const char *key, const char *text);

/* The text that job_set was last given for the key, or NULL. */
const char *job_typed(const Job *job, const char *key);

/* Gives a key that was not set a default that depends on other keys. `text` is canonical. */
void job_default(Job *job, const char *key, const char *text);

/* Puts a key back to its fixed default. */
void job_clear(Job *job, const char *key);

/* Copies a key from another job of the same kind. */
void job_take(Job *job, const Job *from, const char *key);

/* Checks that the required keys are there, and has the kind parse them. The job and its copies
 * keep that Setup until a key that says what is computed changes, so a second call costs nothing.
 */
bool job_prepare(Job *job, Error *error);
const Setup *job_setup(const Job *job); /* NULL unless it is prepared */

/* How to run a job: the common keys that the runner needs, as values. */
typedef struct {
    int64_t units; /* these three are 0 unless given */
    int threads;
    uint64_t memory;
    int64_t shard_index, shard_count; /* both 0 for a whole job */
    double checkpoint_every;
    double time_limit;  /* infinite unless given */
    const char *kernel; /* "auto" or a name, which the job owns */
    bool quiet;
} RunOptions;

RunOptions job_run_options(const Job *job);

/* The job's keys, the kind's first. */
size_t job_key_count(const Job *job);
const Key *job_key(const Job *job, size_t index);

/* The getters take the exact name of one of the job's keys. */
bool job_given(const Job *job, const char *key);       /* set by job_set */
const char *job_text(const Job *job, const char *key); /* NULL with no value and no default */

/* These need a key of the right type that has a value, and so cannot fail. */
int64_t job_integer(const Job *job, const char *key);
bool job_boolean(const Job *job, const char *key);
int job_choice(const Job *job, const char *key); /* the index into `choices` */
uint64_t job_size(const Job *job, const char *key);
double job_duration(const Job *job, const char *key);
Ranges job_ranges(const Job *job, const char *key); /* release with ranges_free */

/* The items of any list, as texts that the job owns; "1..5" is one item. */
size_t job_item_count(const Job *job, const char *key);
const char *job_item(const Job *job, const char *key, size_t index);

/* Where VALUE begins in an item of `where` that is COLUMN=VALUE. NULL for an expression. */
const char *condition_value(const char *item);

/* The keys that every kind has. */
extern const Key common_keys[];
extern const size_t common_key_count;

static inline bool key_is_list(const Key *key)
{
    return key->type == KEY_INTEGER_LIST || key->type == KEY_WORD_LIST ||
           key->type == KEY_TEXT_LIST;
}

static inline bool key_shapes_output(const Key *key)
{
    return key->role == ROLE_OUTPUT || key->role == ROLE_SEQUENCE;
}

/* The one spelling of a value as the user typed it, to be freed; NULL on failure. */
char *key_canonical(const Key *key, const char *text, Error *error);

/* Puts the key and its origin before an error's message. Returns false. */
bool job_blame(const Job *job, const char *key, Error *error);

#endif
