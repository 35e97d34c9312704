/* Joining shards. They are open one at a time, so there may be any number. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "store/row_index.h"
#include "store/trimmer.h"
#include "store/writer.h"
#include "store/writer_private.h"

enum { MAX_NAMED = 8 /* problems of one sort */ };
static const uint64_t checkpoint_bytes = 1 << 30; /* of rows that wait uncompressed */

/* What is wrong with a set of shards. */
typedef struct {
    Error *error;
    size_t count;
    const StoredJob *first;
    const char **files;     /* by shard index */
    const StoredJob *whole; /* the unfinished file of the whole job, if it was named */
} Survey;

/* Takes the text. */
static void complain(Survey *survey, char *text)
{
    Error *error = survey->error;
    if (!survey->count)
        error_format(error, STATUS_USAGE, "cannot merge: %s", text);
    else if (survey->count <= MAX_NAMED)
        error_format(error, STATUS_USAGE, "%s; %s", error->message,
                     survey->count < MAX_NAMED ? text : "and more");
    survey->count++;
    free(text);
}

/* The first key that tells two jobs apart, in words to be freed. */
static char *tell_apart(const Header *header, const Header *first)
{
    if (strcmp(header->kind, first->kind) != 0)
        return alloc_printf("its kind is %s, not %s", header->kind, first->kind);
    for (size_t i = 0; i < header->attribute_count; i++) {
        const Attribute *key = &header->attributes[i], *other = header_attribute(first, key->name);
        if (other && (key->identity || other->identity) && strcmp(key->text, other->text) != 0)
            return alloc_printf("its %s is %.100s, not %.100s", key->name, key->text, other->text);
    }
    return alloc_printf("it is cut into other units; 'gamecensus run FILE.h5 --shard I/N' makes a "
                        "shard with the units of FILE.h5");
}

/* Whether a file has all the tables and columns of another, which an older release may have begun.
 */
static bool covers(const Header *header, const Header *older)
{
    bool all = header->table_count >= older->table_count &&
               counter_layout_same(&header->counters, &older->counters);
    for (size_t t = 0; all && t < older->table_count; t++)
        all = table_extends(&header->tables[t], &older->tables[t]);
    return all;
}

/* Keeps, of two files of one job, the one with fewer columns. Closes the other. */
static StoredJob *keep_older(StoredJob *kept, StoredJob *other)
{
    bool swap = other && !strcmp(other->plan_digest, kept->plan_digest) &&
                !covers(&other->header, &kept->header);
    stored_close(swap ? kept : other);
    return swap ? other : kept;
}

static void survey_shard(Survey *survey, const StoredJob *stored, const char *path)
{
    const StoredJob *first = survey->first;
    Shard shard = stored->header.shard;
    int64_t count = first->header.shard.count;
    if (strcmp(stored->plan_digest, first->plan_digest) != 0) {
        char *reason = tell_apart(&stored->header, &first->header);
        complain(survey, alloc_printf("%s is a shard of another job than %s (%s)", path,
                                      first->path, reason));
        free(reason);
    } else if (shard.count != count) {
        complain(survey, alloc_printf("%s is one of %" PRId64 " shards, and %s one of %" PRId64,
                                      path, shard.count, first->path, count));
    } else if (survey->files[shard.index]) {
        complain(survey, alloc_printf("shard %" PRId64 "/%" PRId64 " is given twice, as %s and %s",
                                      shard.index, count, survey->files[shard.index], path));
    } else {
        survey->files[shard.index] = path;
        if (stored->state == STATE_PARTIAL)
            complain(survey,
                     alloc_printf("%s is not finished; continue it with 'gamecensus run'", path));
    }
}

/* The whole job's file stands in for each shard whose units it has all finished. */
static void survey_whole(Survey *survey)
{
    const StoredJob *whole = survey->whole, *first = survey->first;
    if (strcmp(whole->plan_digest, first->plan_digest) != 0) {
        char *reason = tell_apart(&whole->header, &first->header);
        complain(survey, alloc_printf("%s holds another job than %s (%s)", whole->path, first->path,
                                      reason));
        free(reason);
        return;
    }
    size_t count = (size_t)first->header.shard.count, units = whole->header.plan.unit_count;
    for (size_t index = 0; index < count; index++) {
        size_t unit = index;
        while (unit < units && stored_done(whole, unit))
            unit += count;
        if (unit >= units && !survey->files[index])
            survey->files[index] = whole->path;
    }
}

/* Names the missing shards in runs, as "0..2, 7". */
static void survey_missing(Survey *survey)
{
    int64_t count = survey->first->header.shard.count, missing = 0;
    char list[512] = "";
    for (int64_t i = 0; i < count; i++) {
        if (survey->files[i])
            continue;
        bool follows = i && !survey->files[i - 1], ends = i + 1 == count || survey->files[i + 1];
        size_t used = strlen(list);
        const char *joint = follows ? ".." : missing ? ", " : "";
        if (!follows || ends)
            snprintf(list + used, sizeof list - used, "%s%" PRId64, joint, i);
        missing++;
    }
    if (missing == 1)
        complain(survey, alloc_printf("shard %s/%" PRId64 " is missing", list, count));
    else if (missing)
        complain(survey, alloc_printf("shards %s of %" PRId64 " are missing", list, count));
}

/* Returns the file with the fewest columns, if the shards are all there, each once. NULL on
 * failure. */
static StoredJob *survey_all(const char *const *shards, size_t shard_count, Error *error)
{
    Survey survey = {.error = error};
    StoredJob *first = NULL, *whole = NULL, *oldest = NULL; /* of the others */
    bool readable = true;
    for (size_t i = 0; readable && i < shard_count; i++) {
        Error problem;
        StoredJob *stored = stored_open(shards[i], READ_PARTS, NULL, &problem);
        if (!stored && problem.status != STATUS_USAGE) {
            *error = problem;
            readable = false;
        } else if (!stored) {
            complain(&survey, alloc_printf("%s", problem.message));
        } else if (!stored->header.shard.count && stored->state == STATE_PARTIAL && !whole) {
            survey.whole = whole = stored;
        } else if (!stored->header.shard.count) {
            complain(&survey, alloc_printf("%s is a whole job, not a shard", shards[i]));
        } else {
            if (!first) {
                survey.first = first = stored;
                survey.files = alloc_zeroed((size_t)first->header.shard.count, sizeof(char *));
            }
            survey_shard(&survey, stored, shards[i]);
        }
        if (stored != first && stored != whole)
            oldest = oldest ? keep_older(oldest, stored) : stored;
    }
    if (readable && first && whole)
        survey_whole(&survey);
    if (readable && first)
        survey_missing(&survey);
    else if (readable && whole)
        complain(&survey, alloc_printf("%s is a whole job, and no shard is named", whole->path));
    free(survey.files);
    if (readable && !survey.count)
        return keep_older(keep_older(first, oldest), whole);
    stored_close(whole);
    stored_close(oldest);
    stored_close(first);
    return NULL;
}

/* Opens the whole job of which `shard` is a share. */
static ResultWriter *open_whole(const char *path, const Header *shard, Notice *notice, Error *error)
{
    Header whole = *shard;
    Attribute *keys = alloc_zeroed(shard->attribute_count, sizeof *keys);
    whole.attributes = keys;
    whole.attribute_count = 0;
    whole.shard = (Shard){0};
    for (size_t i = 0; i < shard->attribute_count; i++)
        if (strcmp(shard->attributes[i].name, "shard") != 0)
            keys[whole.attribute_count++] = shard->attributes[i];
    ResultWriter *writer = writer_open(path, &whole, NULL, notice, error);
    free(keys);
    return writer;
}

static bool copy_unit(ResultWriter *writer, const StoredJob *shard, size_t unit, int64_t attempt,
                      Error *error)
{
    Outcome outcome = shard->outcomes[unit];
    outcome.attempt = attempt;
    PendingRows *rows = pending_rows_new(writer);
    const Header *header = &writer->stored->header;
    Trimmer trimmer = trimmer_make(shard->header.tables, header->tables, header->table_count,
                                   pending_rows_sink(rows));
    if (!stored_copy_rows(shard, unit, &trimmer.sink, error)) {
        pending_rows_drop(rows);
        return false;
    }
    const Count *counters = shard->counters + unit * shard->counter_length;
    return writer_enter(writer, unit, outcome, counters, rows, error) ||
           error_prefix(error, "%s", shard->path);
}

/* With `optional`, it copies only the units that the writer wants and lacks, and that it can. */
static bool copy_units(ResultWriter *writer, const StoredJob *shard, bool optional,
                       uint64_t *waiting, Error *error)
{
    const Header *header = &writer->stored->header;
    if (strcmp(shard->plan_digest, writer->stored->plan_digest) != 0)
        return error_set(error, STATUS_FAILED, "%s changed during the merge", shard->path);
    if (!covers(&shard->header, header))
        return error_set(error, STATUS_USAGE, "%s lacks some of the columns or counters of %s",
                         shard->path, writer->stored->path);
    int64_t *attempts = alloc_zeroed(shard->attempt_count, sizeof *attempts);
    for (size_t i = 0; i < shard->attempt_count; i++)
        attempts[i] = stored_add_attempt(writer->stored, &shard->attempts[i]);
    bool good = true;
    for (size_t unit = 0; good && unit < header->plan.unit_count; unit++) {
        bool wanted = shard_owns(header->shard, unit) && !stored_done(writer->stored, unit);
        if (!stored_done(shard, unit) || (optional && !wanted))
            continue;
        good = copy_unit(writer, shard, unit, attempts[shard->outcomes[unit].attempt], error) ||
               optional;
        for (size_t t = 0; t < header->table_count; t++)
            *waiting += stored_spans(shard, unit)[t].count * header->tables[t].row_size;
        if (good && *waiting > checkpoint_bytes) {
            *waiting = 0;
            good = writer_checkpoint(writer, error) && writer_compact(writer, NULL, error);
        }
    }
    free(attempts);
    return good;
}

bool writer_take_units(ResultWriter *writer, const StoredJob *other, Error *error)
{
    uint64_t waiting = 0;
    return copy_units(writer, other, true, &waiting, error) && writer_checkpoint(writer, error);
}

ResultWriter *writer_merge(const char *path, const char *const *shards, size_t shard_count,
                           Notice *notice, Error *error)
{
    StoredJob *oldest = survey_all(shards, shard_count, error);
    Error absent; /* or left for writer_open to report */
    if (oldest)
        oldest = keep_older(oldest, stored_open(path, READ_FILE, NULL, &absent));
    ResultWriter *writer = oldest ? open_whole(path, &oldest->header, notice, error) : NULL;
    stored_close(oldest);
    uint64_t waiting = 0;
    for (size_t i = 0; writer && writer->stored->state == STATE_PARTIAL && i < shard_count; i++) {
        StoredJob *shard = stored_open(shards[i], READ_PARTS, notice, error);
        if (!shard || !copy_units(writer, shard, false, &waiting, error)) {
            writer_close(writer);
            writer = NULL;
        }
        stored_close(shard);
    }
    return writer;
}
