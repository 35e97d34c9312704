#include "run/master/checkpoints.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "run/background.h"

/* Less unsaved work than this, in seconds, is not worth a checkpoint just before the finish. */
static const double NEGLIGIBLE_WORK = 1;
/* Rows can come far faster than they are compressed. Saving them whenever so many bytes have come
 * keeps the last checkpoint short enough to fit before a time limit. */
enum { MOST_UNSAVED_BYTES = 256 << 20 };

struct Checkpoints {
    Chore chore; /* first, so that it leads here */
    ResultWriter *writer;
    Background *background;
    bool compacting; /* after the checkpoint under way */
    StopFlag stop;   /* of that compaction */
    double every, due, begun;
    size_t unsaved_bytes;
};

static bool save(Chore *chore, Error *error)
{
    Checkpoints *checkpoints = (Checkpoints *)chore;
    if (!writer_checkpoint(checkpoints->writer, error))
        return false;
    return !checkpoints->compacting ||
           writer_compact(checkpoints->writer, &checkpoints->stop, error) ||
           error->status == STATUS_STOPPED;
}

Checkpoints *checkpoints_start(ResultWriter *writer, double every, Error *error)
{
    Background *background = background_start(error);
    if (!background)
        return NULL;
    Checkpoints *checkpoints = alloc_zeroed(1, sizeof *checkpoints);
    checkpoints->chore.work = save;
    checkpoints->writer = writer;
    checkpoints->background = background;
    checkpoints->every = every;
    /* The first is due at once, to join the parts that earlier attempts left. */
    checkpoints->due = checkpoints->begun = clock_seconds();
    return checkpoints;
}

void checkpoints_note_rows(Checkpoints *checkpoints, size_t bytes)
{
    checkpoints->unsaved_bytes += bytes;
}

static bool collect(Checkpoints *checkpoints, double seconds, Error *error)
{
    const Chore *chore = background_collect(checkpoints->background, seconds);
    if (!chore)
        return true;
    if (checkpoints->compacting)
        checkpoints->due = clock_seconds() + checkpoints->every;
    if (!chore->ok)
        *error = chore->error;
    return chore->ok;
}

bool checkpoints_keep_up(Checkpoints *checkpoints, Error *error)
{
    if (!collect(checkpoints, 0, error))
        return false;
    bool due = clock_seconds() >= checkpoints->due;
    if (background_busy(checkpoints->background) ||
        (!due && checkpoints->unsaved_bytes < MOST_UNSAVED_BYTES))
        return true;
    checkpoints->compacting = due;
    checkpoints->unsaved_bytes = 0;
    checkpoints->begun = clock_seconds();
    background_post(checkpoints->background, &checkpoints->chore);
    return true;
}

bool checkpoints_are_behind(const Checkpoints *checkpoints)
{
    return checkpoints->unsaved_bytes >= MOST_UNSAVED_BYTES;
}

bool checkpoints_flush(Checkpoints *checkpoints, bool finishing, Error *error)
{
    atomic_store(&checkpoints->stop, true);
    if (!collect(checkpoints, INFINITY, error))
        return false;
    return (finishing && clock_seconds() - checkpoints->begun < NEGLIGIBLE_WORK) ||
           writer_checkpoint(checkpoints->writer, error);
}

void checkpoints_end(Checkpoints *checkpoints)
{
    if (checkpoints)
        background_end(checkpoints->background);
    free(checkpoints);
}
