#include "cli/output/sorter.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"

enum { MERGED_AT_ONCE = 64, LEAST_CAPACITY = 4 * MERGED_AT_ONCE };

/* A sorted run in the file, and the share of the buffer that holds its next records. */
typedef struct {
    uint64_t next, end; /* numbers of records in the file; those before `next` have been read */
    char *share, *head, *filled;
} Run;

struct Sorter {
    size_t record_size, key_offset, key_size;
    char *buffer;
    size_t held, capacity, most; /* in records */
    size_t taken;                /* in this pass, if all are held */

    FILE *file;                  /* NULL while all are held */
    uint64_t stored, run_length; /* only the last run may be shorter */
    Run runs[MERGED_AT_ONCE];    /* a heap, with the least head first */
    size_t run_count;
    bool head_given; /* so the first run is to move on */
};

Sorter *sorter_new(size_t record_size, size_t key_offset, size_t key_size, uint64_t memory)
{
    /* The C library's sort may take a second copy of the records, or two pointers for each. */
    size_t most = memory / (2 * record_size + 2 * sizeof(char *));
    Sorter *sorter = alloc_zeroed(1, sizeof *sorter);
    *sorter = (Sorter){record_size,
                       key_offset,
                       key_size,
                       .buffer = alloc_zeroed(LEAST_CAPACITY, record_size),
                       .capacity = LEAST_CAPACITY,
                       .most = most > LEAST_CAPACITY ? most : LEAST_CAPACITY};
    return sorter;
}

void sorter_free(Sorter *sorter)
{
    if (!sorter)
        return;
    if (sorter->file)
        fclose(sorter->file);
    free(sorter->buffer);
    free(sorter);
}

static int compare(const void *a, const void *b, void *context)
{
    const Sorter *sorter = context;
    return memcmp((const char *)a + sorter->key_offset, (const char *)b + sorter->key_offset,
                  sorter->key_size);
}

static const char *folder(void)
{
    const char *named = getenv("TMPDIR");
    return named && *named ? named : "/tmp";
}

static bool fail(Error *error)
{
    return error_set(error, STATUS_FAILED,
                     "cannot keep the rows to sort in %s: %s; set TMPDIR to a folder with room, or "
                     "give more --memory",
                     folder(), strerror(errno));
}

static bool open_file(FILE **file, Error *error)
{
    char *name = alloc_printf("%s/gamecensus-sort-XXXXXX", folder());
    int descriptor = mkstemp(name);
    *file = descriptor >= 0 && unlink(name) == 0 ? fdopen(descriptor, "w+") : NULL;
    bool opened = *file || fail(error);
    if (!opened && descriptor >= 0)
        close(descriptor);
    free(name);
    return opened;
}

static bool store_run(Sorter *sorter, Error *error)
{
    if (!sorter->file && !open_file(&sorter->file, error))
        return false;
    qsort_r(sorter->buffer, sorter->held, sorter->record_size, compare, sorter);
    if (fwrite(sorter->buffer, sorter->record_size, sorter->held, sorter->file) < sorter->held ||
        fflush(sorter->file) != 0)
        return fail(error);
    sorter->run_length = sorter->capacity;
    sorter->stored += sorter->held;
    sorter->held = 0;
    return true;
}

/* Where the system refuses more, the runs are merely shorter. */
static bool grow(Sorter *sorter)
{
    size_t capacity = 2 * sorter->capacity < sorter->most ? 2 * sorter->capacity : sorter->most;
    char *buffer = sorter->file || capacity == sorter->capacity
                       ? NULL
                       : realloc(sorter->buffer, capacity * sorter->record_size);
    if (buffer) {
        sorter->buffer = buffer;
        sorter->capacity = capacity;
    }
    return buffer;
}

bool sorter_add(Sorter *sorter, const char *record, Error *error)
{
    if (sorter->held == sorter->capacity && !grow(sorter) && !store_run(sorter, error))
        return false;
    memcpy(sorter->buffer + sorter->held++ * sorter->record_size, record, sorter->record_size);
    return true;
}

static bool refill(const Sorter *sorter, Run *run, Error *error)
{
    uint64_t share = sorter->capacity / MERGED_AT_ONCE, left = run->end - run->next;
    size_t count = left < share ? left : share;
    if (fseeko(sorter->file, (off_t)(run->next * sorter->record_size), SEEK_SET) != 0 ||
        fread(run->share, sorter->record_size, count, sorter->file) < count)
        return fail(error);
    run->next += count;
    run->head = run->share;
    run->filled = run->share + count * sorter->record_size;
    return true;
}

static void sift_down(Sorter *sorter, size_t at)
{
    Run *runs = sorter->runs;
    for (size_t child; (child = 2 * at + 1) < sorter->run_count; at = child) {
        child += child + 1 < sorter->run_count &&
                 compare(runs[child + 1].head, runs[child].head, sorter) < 0;
        if (compare(runs[at].head, runs[child].head, sorter) <= 0)
            break;
        Run parent = runs[at];
        runs[at] = runs[child];
        runs[child] = parent;
    }
}

/* Begins to merge as many runs as may be, from the record `first` on. */
static bool open_runs(Sorter *sorter, uint64_t first, Error *error)
{
    size_t share = sorter->capacity / MERGED_AT_ONCE * sorter->record_size, count = 0;
    for (; count < MERGED_AT_ONCE && first < sorter->stored; count++) {
        uint64_t end = first + sorter->run_length;
        Run *run = &sorter->runs[count];
        *run = (Run){first, end < sorter->stored ? end : sorter->stored,
                     .share = sorter->buffer + count * share};
        if (!refill(sorter, run, error))
            return false;
        first = end;
    }
    sorter->run_count = count;
    sorter->head_given = false;
    while (count--)
        sift_down(sorter, count);
    return true;
}

static bool merge_next(Sorter *sorter, const char **record, Error *error)
{
    Run *least = sorter->runs;
    if (sorter->head_given && (least->head += sorter->record_size) == least->filled) {
        if (least->next == least->end)
            *least = sorter->runs[--sorter->run_count];
        else if (!refill(sorter, least, error))
            return false;
    }
    sift_down(sorter, 0);
    sorter->head_given = sorter->run_count > 0;
    *record = sorter->head_given ? least->head : NULL;
    return true;
}

/* Merges the runs, group by group, into the longer runs of a new file. */
static bool lengthen_runs(Sorter *sorter, Error *error)
{
    FILE *merged;
    if (!open_file(&merged, error))
        return false;
    bool good = true;
    uint64_t length = sorter->run_length * MERGED_AT_ONCE;
    for (uint64_t first = 0; good && first < sorter->stored; first += length) {
        const char *record;
        good = open_runs(sorter, first, error);
        while (good && (good = merge_next(sorter, &record, error)) && record)
            good = fwrite(record, sorter->record_size, 1, merged) || fail(error);
    }
    good = good && (fflush(merged) == 0 || fail(error));
    fclose(sorter->file);
    sorter->file = merged;
    sorter->run_length = length;
    return good;
}

bool sorter_start(Sorter *sorter, Error *error)
{
    if (!sorter->file) {
        if (!sorter->taken) /* else an earlier pass has sorted them */
            qsort_r(sorter->buffer, sorter->held, sorter->record_size, compare, sorter);
        sorter->taken = 0;
        return true;
    }
    if (sorter->held && !store_run(sorter, error))
        return false;
    while (sorter->run_length * MERGED_AT_ONCE < sorter->stored)
        if (!lengthen_runs(sorter, error))
            return false;
    return open_runs(sorter, 0, error);
}

bool sorter_next(Sorter *sorter, const char **record, Error *error)
{
    if (sorter->file)
        return merge_next(sorter, record, error);
    bool more = sorter->taken < sorter->held;
    *record = more ? sorter->buffer + sorter->taken++ * sorter->record_size : NULL;
    return true;
}
