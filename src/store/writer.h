/* Writing: the one ledger through which a job's finished units reach the disk.
 *
 *     ledger_open, ledger_begin
 *     for each unit:   draft_new, rows to draft_sink, then ledger_accept or draft_drop
 *     on a timer:      ledger_checkpoint, ledger_compact
 *     on a stop:       ledger_checkpoint
 *     when all done:   draft_new, the gather step's rows to draft_sink, ledger_finish
 *     ledger_close
 *
 * The draft_ calls may come from any thread at any time, one thread to a draft. The others belong
 * to one thread. After any failure, and after a kill at any moment, the checkpoints stand. */
#ifndef GAMECENSUS_STORE_WRITER_H
#define GAMECENSUS_STORE_WRITER_H

#include "base/stop.h"
#include "store/stored_job.h"

typedef struct Ledger Ledger;

/* Takes the lock, then creates `path` from the header or, where it exists, resumes it. Parts are
 * read in full; a damaged one is set aside with a notice. Opening and closing at once just creates
 * the file. To resume, pass the header that record_open(READ_FILE) found. Look at the record's
 * state afterwards, since another run may have finished the file meanwhile.
 *
 * With a NULL path nothing is stored: rows wait in a nameless file under TMPDIR, checkpoints do
 * nothing, and the finished record reads like any other.
 *
 * NULL on failure: STATUS_USAGE for a missing or read-only folder, or a file or part of another
 * plan, and then nothing has changed; STATUS_FAILED for a held lock; STATUS_STOPPED if `stop`
 * (which may be NULL) rose during the wait for a silent lock; otherwise as record_open. */
Ledger *ledger_open(const char *path, const Header *header, const StopFlag *stop, Notice *notice,
                    Error *error);

/* Opens a ledger on `path` that holds the units of all these shards, ready for ledger_finish.
 * `path` may exist if it is the same job, unsharded. STATUS_USAGE names every missing, doubled,
 * unfinished or foreign shard, and nothing is written. */
Ledger *ledger_merge(const char *path, const char *const *shards, size_t shard_count,
                     Notice *notice, Error *error);

/* Releases the lock, and writes nothing. Drop every draft first. Accepts NULL. */
void ledger_close(Ledger *ledger);

/* What is done so far, checkpointed or not. The pointer holds until ledger_close; the pointers
 * within it hold until ledger_finish. */
const Record *ledger_record(const Ledger *ledger);

/* Records a start, durably. The units accepted from now on belong to it. */
bool ledger_begin(Ledger *ledger, const Attempt *attempt, Error *error);

/* The rows of one computation of one unit, or of the gather step, spooled to disk as they come.
 * Any number may be open, for the same unit too. */
typedef struct Draft Draft;

Draft *draft_new(Ledger *ledger);
RowSink *draft_sink(Draft *draft);
void draft_drop(Draft *draft); /* accepts NULL */

typedef struct {
    size_t unit;
    const Count *counters;
    double seconds;
    int64_t rank;
    const char *kernel;
} Finished;

/* Enters a finished unit. Takes the draft, on failure too; NULL stands for no rows. A unit that is
 * already done is ignored if its values are the same, and is STATUS_MISMATCH if not. */
bool ledger_accept(Ledger *ledger, const Finished *finished, Draft *rows, Error *error);

/* Makes the units accepted since the last checkpoint durable; with none, does nothing.
 * Fails if another run has taken the lock. */
bool ledger_checkpoint(Ledger *ledger, Error *error);

/* Joins small parts, so that at most about log2(units) remain. Usually quick, but now and then it
 * rewrites everything, so leave it out when stopping. */
bool ledger_compact(Ledger *ledger, Error *error);

/* Once done_count is wanted_count: replaces the file with the finished one, removes the parts and
 * releases the lock. `gathered` holds the tables that are not from_units, and is taken, on failure
 * too; NULL for a shard or where there are none. It needs no checkpoint first, but only a
 * checkpoint saves the newest units from a kill or a full disk meanwhile. */
bool ledger_finish(Ledger *ledger, Draft *gathered, Error *error);

/* For a finished file: removes the parts and the dead lock that a kill during ledger_finish left
 * behind, if there are any and it can. Never waits. */
void ledger_tidy(const Record *finished);

#endif
