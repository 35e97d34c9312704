#include "store/writer.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "store/checkpoint/disk.h"
#include "store/checkpoint/parts.h"
#include "store/checkpoint/publish.h"
#include "store/row_index.h"
#include "store/writer_private.h"

static bool check_same_plan(const Record *record, const Header *header, Error *error)
{
    char digest[DIGEST_TEXT_SIZE];
    hash_plan(header, digest);
    Shard shard = record->header.shard;
    if (strcmp(digest, record->plan_digest) != 0 || shard.index != header->shard.index ||
        shard.count != header->shard.count)
        return error_set(error, STATUS_USAGE,
                         "%s already holds another job or shard; choose another file with -o",
                         record->path);
    return header_expect(&record->header, header->tables, header->table_count, &header->counters,
                         error) ||
           error_prefix(error, "%s", record->path);
}

/* For the holder of the lock, or where there is none. */
static void remove_leftovers(const Record *record)
{
    if (record->state != STATE_PARTIAL)
        parts_remove(record);
    disk_remove_temporaries(record->path);
}

static bool load(Ledger *ledger, const char *path, const Header *header, Notice *notice,
                 Error *error)
{
    struct stat info;
    bool exists = !lstat(path, &info);
    Record *record = ledger->record =
        exists ? record_open(path, READ_FILE, notice, error) : record_new(path, header);
    if (!record || (exists && !check_same_plan(record, header, error)))
        return false;
    if (record->state == STATE_PARTIAL ? !parts_load(record, PARTS_RESUME, notice, error)
                                       : !disk_sync_folder(path, error))
        return false;
    remove_leftovers(record);
    return exists || publish_plan(record, error);
}

static Spool *spool_for(const Record *record)
{
    if (record->path)
        return spool_new(record->path, &record->header);
    const char *folder = getenv("TMPDIR");
    char *path = alloc_printf("%s/gamecensus", folder && *folder ? folder : P_tmpdir);
    Spool *spool = spool_new(path, &record->header);
    free(path);
    return spool;
}

Ledger *ledger_open(const char *path, const Header *header, const StopFlag *stop, Notice *notice,
                    Error *error)
{
    signal(SIGXFSZ, SIG_IGN); /* so that `ulimit -f` fails a write, as a full disk does */
    Ledger *ledger = alloc_zeroed(1, sizeof *ledger);
    if (path) {
        ledger->lease = lease_take(path, LEASE_SILENCE_SECONDS, stop, notice, error);
        if (!ledger->lease || !load(ledger, path, header, notice, error)) {
            ledger_close(ledger);
            return NULL;
        }
    } else {
        ledger->record = record_new(NULL, header);
    }
    ledger->spool = spool_for(ledger->record);
    ledger->fresh = alloc_zeroed(ledger->record->wanted_count, sizeof *ledger->fresh);
    ledger->attempt = -1;
    return ledger;
}

void ledger_close(Ledger *ledger)
{
    if (!ledger)
        return;
    record_close(ledger->record);
    if (ledger->spool)
        spool_free(ledger->spool);
    lease_release(ledger->lease);
    free(ledger->fresh);
    free(ledger);
}

const Record *ledger_record(const Ledger *ledger)
{
    return ledger->record;
}

/* Whether checkpoints are due at all. */
static bool keeps_parts(const Ledger *ledger)
{
    return ledger->record->path && ledger->record->state == STATE_PARTIAL;
}

bool ledger_begin(Ledger *ledger, const Attempt *attempt, Error *error)
{
    Attempt stamped = *attempt;
    struct tm now;
    memset(stamped.time, 0, sizeof stamped.time);
    strftime(stamped.time, sizeof stamped.time, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &now));
    stamped.id = disk_random();
    ledger->attempt = record_add_attempt(ledger->record, &stamped);
    return !keeps_parts(ledger) ||
           (publish_part(ledger->record, NULL, 0, error) && ledger_compact(ledger, error));
}

Draft *draft_new(Ledger *ledger)
{
    return spool_draft(ledger->spool);
}

/* Seals the rows of a unit or of the gather step, which each have their own tables. */
static bool seal(const Header *header, Draft *rows, bool from_units, uint64_t *checksum,
                 Error *error)
{
    for (size_t t = 0; t < header->table_count; t++)
        if (draft_row_count(rows, t) && header->tables[t].from_units != from_units)
            return error_set(error, STATUS_FAILED, "table %s was given rows by the wrong step",
                             header->tables[t].name);
    return draft_seal(rows, checksum, error);
}

static bool check_wanted(const Header *header, size_t unit, Error *error)
{
    return (unit < header->plan.unit_count && shard_owns(header->shard, unit)) ||
           error_set(error, STATUS_FAILED, "unit %zu is no unit of this job or shard", unit);
}

bool ledger_enter(Ledger *ledger, size_t unit, Outcome outcome, const Count *counters, Draft *rows,
                  Error *error)
{
    Record *record = ledger->record;
    size_t done_before = record->done_count;
    bool good = check_wanted(&record->header, unit, error) &&
                seal(&record->header, rows, true, &outcome.rows_checksum, error);
    if (good) {
        outcome.checksum = hash_unit(record, unit, counters, outcome.rows_checksum);
        good = record_enter(record, unit, &outcome, counters, error);
    }
    if (record->done_count == done_before) {
        draft_drop(rows);
        return good;
    }
    record_shelve_draft(record, unit, rows);
    ledger->fresh[ledger->fresh_count++] = unit;
    return true;
}

bool ledger_accept(Ledger *ledger, const Finished *finished, Draft *rows, Error *error)
{
    if (ledger->attempt < 0) {
        draft_drop(rows);
        return error_set(error, STATUS_FAILED, "a unit came before the attempt began");
    }
    Outcome outcome = {
        .seconds = finished->seconds, .attempt = ledger->attempt, .rank = finished->rank};
    snprintf(outcome.kernel, sizeof outcome.kernel, "%s", finished->kernel);
    return ledger_enter(ledger, finished->unit, outcome, finished->counters,
                        rows ? rows : draft_new(ledger), error);
}

bool ledger_checkpoint(Ledger *ledger, Error *error)
{
    if (!keeps_parts(ledger) || !ledger->fresh_count)
        return true;
    if (!lease_check(ledger->lease, error) ||
        !publish_part(ledger->record, ledger->fresh, ledger->fresh_count, error))
        return false;
    ledger->fresh_count = 0;
    spool_retire(ledger->spool);
    return true;
}

static int compare_sizes(const void *a, const void *b)
{
    size_t x = (*(Source *const *)a)->unit_count, y = (*(Source *const *)b)->unit_count;
    return (x > y) - (x < y);
}

/* Sorts the parts by their units, and says how many of the smallest to join: up to the last that
 * is no larger than all before it together. A part that stays is larger than all smaller ones
 * together, so n units lie in at most log2(n) + 2 parts. A unit that moves lands in a part at least
 * twice as large, so it moves at most log2(n) times. */
static size_t choose_parts(Shelves *shelves, size_t *unit_count)
{
    size_t chosen = 0, sum = 0;
    if (shelves->source_count)
        qsort(shelves->sources, shelves->source_count, sizeof(Source *), compare_sizes);
    for (size_t i = 0; i < shelves->source_count; i++) {
        size_t size = shelves->sources[i]->unit_count;
        if (i && size <= sum) {
            chosen = i + 1;
            *unit_count = sum + size;
        }
        sum += size;
    }
    return chosen;
}

bool ledger_compact(Ledger *ledger, Error *error)
{
    Shelves *shelves = ledger->record->shelves;
    size_t unit_count = 0, chosen = keeps_parts(ledger) ? choose_parts(shelves, &unit_count) : 0;
    if (!chosen)
        return true;
    size_t *units = alloc_zeroed(unit_count, sizeof *units), filled = 0;
    for (size_t i = 0; i < chosen; i++)
        for (size_t k = 0; k < shelves->sources[i]->unit_count; k++)
            units[filled++] = shelves->sources[i]->units[k];
    bool good =
        lease_check(ledger->lease, error) && publish_part(ledger->record, units, filled, error);
    free(units);
    for (; good && chosen; chosen--) {
        unlink(shelves->sources[0]->path);
        record_drop_file(ledger->record, shelves->sources[0]);
    }
    return good;
}

static bool take_gathered(Ledger *ledger, Draft *gathered, Error *error)
{
    Record *record = ledger->record;
    uint64_t unused;
    if (!seal(&record->header, gathered, false, &unused, error)) {
        draft_drop(gathered);
        return false;
    }
    record_shelve_draft(record, record_gather_unit(record), gathered);
    return true;
}

bool ledger_finish(Ledger *ledger, Draft *gathered, Error *error)
{
    Record *record = ledger->record;
    if (record->state != STATE_PARTIAL) {
        draft_drop(gathered);
        return true;
    }
    if (gathered && !take_gathered(ledger, gathered, error))
        return false;
    if (record->done_count != record->wanted_count)
        return error_set(error, STATUS_FAILED, "cannot finish with %zu of %zu units done",
                         record->done_count, record->wanted_count);
    State state = record->header.shard.count ? STATE_SHARD : STATE_COMPLETE;
    if (record->path &&
        !(lease_check(ledger->lease, error) && publish_finished(record, state, error)))
        return false;
    record->state = state;
    if (record->path) {
        while (record->shelves->source_count > 1)
            record_drop_file(record, record->shelves->sources[0]);
        spool_retire(ledger->spool);
        remove_leftovers(record);
        lease_release(ledger->lease);
        ledger->lease = NULL;
    }
    return true;
}

void ledger_tidy(const Record *finished)
{
    /* The lock goes last, so nothing is left without it. */
    Holder holder;
    if (finished->state == STATE_PARTIAL || !lease_holder(finished->path, &holder) ||
        !(holder.dead || holder.silence > LEASE_SILENCE_SECONDS))
        return;
    Error ignored;
    Lease *lease = lease_take(finished->path, 0, NULL, NULL, &ignored);
    if (lease && disk_sync_folder(finished->path, &ignored))
        remove_leftovers(finished);
    lease_release(lease);
}
