/* The table `unvisited`: the labels below `largest` that a trapped walk never entered. It can be
 * far longer than the path, so it is never stored. One walk's labels at a time are read from
 * `path`, and the gaps between them are streamed. */
#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "kinds/walk/setup.h"

typedef struct {
    int64_t config, n, square;
} UnvisitedRow;

enum { BATCH_ROWS = 1024 };

/* A stored table, row by row. */
typedef struct {
    RowStream *stream;
    const char *rows;
    size_t left;
} RowByRow;

/* The labels of one walk: a bit for each up to the largest, or a sorted list if that is smaller. */
typedef struct {
    bool as_bits;
    uint64_t *words;
    size_t passed; /* of a list: how many are below the label last asked about */
} EnteredLabels;

typedef struct {
    RowStream stream; /* first, so that it leads to the rest */
    RowByRow summary, path;
    EnteredLabels entered;
    UnvisitedRow last; /* the walk, the rows that it has had, and the label last considered */
    int64_t largest;
    UnvisitedRow batch[BATCH_ROWS];
} UnvisitedStream;

/* Gives NULL at the end. */
static bool next_row(RowByRow *table, const void **row, Error *error)
{
    if (!table->left) {
        const void *rows;
        if (!table->stream->next(table->stream, &rows, &table->left, error))
            return false;
        table->rows = rows;
    }
    *row = table->left ? table->rows : NULL;
    if (table->left) {
        table->rows += table->stream->row_size;
        table->left--;
    }
    return true;
}

static int compare_labels(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static bool read_labels(UnvisitedStream *stream, const WalkSummaryRow *walk, Error *error)
{
    EnteredLabels *entered = &stream->entered;
    free(entered->words);
    *entered = (EnteredLabels){.as_bits = walk->largest / 64 < walk->terms};
    entered->words = calloc((size_t)(entered->as_bits ? walk->largest / 64 : walk->terms) + 1,
                            sizeof *entered->words);
    if (!entered->words)
        return error_set(error, STATUS_FAILED,
                         "out of memory for the %" PRId64 " squares of config %" PRId64,
                         walk->terms, walk->config);
    for (int64_t count = 0; count < walk->terms;) {
        const void *row;
        if (!next_row(&stream->path, &row, error))
            return false;
        const PathRow *term = row;
        if (term && term->config < walk->config)
            continue;
        if (!term || term->config > walk->config || term->square < 1 ||
            term->square > walk->largest)
            return error_set(error, STATUS_MISMATCH,
                             "the path of config %" PRId64 " does not fit its summary",
                             walk->config);
        if (entered->as_bits)
            entered->words[term->square / 64] |= UINT64_C(1) << term->square % 64;
        else
            entered->words[count] = (uint64_t)term->square;
        count++;
    }
    if (!entered->as_bits) {
        entered->words[walk->terms] = UINT64_MAX;
        qsort(entered->words, (size_t)walk->terms, sizeof *entered->words, compare_labels);
    }
    return true;
}

/* Labels must be asked about in rising order. */
static bool was_entered(EnteredLabels *entered, uint64_t label)
{
    if (entered->as_bits)
        return entered->words[label / 64] >> label % 64 & 1;
    while (entered->words[entered->passed] < label)
        entered->passed++;
    return entered->words[entered->passed] == label;
}

static size_t fill_batch(UnvisitedStream *stream)
{
    size_t count = 0;
    for (UnvisitedRow *last = &stream->last; count < BATCH_ROWS && last->square < stream->largest;)
        if (!was_entered(&stream->entered, (uint64_t)++last->square)) {
            last->n++;
            stream->batch[count++] = *last;
        }
    return count;
}

static bool next_batch(RowStream *base, const void **rows, size_t *count, Error *error)
{
    UnvisitedStream *stream = (UnvisitedStream *)base;
    *rows = stream->batch;
    while (!(*count = fill_batch(stream))) {
        const void *row;
        if (!next_row(&stream->summary, &row, error))
            return false;
        if (!row)
            break;
        WalkSummaryRow walk = {0}; /* an older file's row is shorter */
        memcpy(&walk, row, offsetof(WalkSummaryRow, first_trapped));
        if (strcmp(walk.status, walk_status_names[WALK_TRAPPED]) != 0)
            continue;
        if (!read_labels(stream, &walk, error))
            return false;
        stream->last = (UnvisitedRow){.config = walk.config};
        stream->largest = walk.largest;
    }
    return true;
}

static void skip_walk(RowStream *base)
{
    UnvisitedStream *stream = (UnvisitedStream *)base;
    stream->last.square = stream->largest;
}

static void close_stream(RowStream *base)
{
    UnvisitedStream *stream = (UnvisitedStream *)base;
    if (stream->summary.stream)
        stream->summary.stream->close(stream->summary.stream);
    if (stream->path.stream)
        stream->path.stream->close(stream->path.stream);
    free(stream->entered.words);
    free(stream);
}

static RowStream *open_stream(const Setup *setup, const StoredTables *stored, Error *error)
{
    (void)setup;
    UnvisitedStream *stream = alloc_zeroed(1, sizeof *stream);
    stream->stream =
        (RowStream){.next = next_batch, .close = close_stream, .row_size = sizeof(UnvisitedRow)};
    stream->summary.stream = stored->open(stored, walk_tables[WALK_SUMMARY].name, error);
    if (stream->summary.stream)
        stream->path.stream = stored->open(stored, walk_tables[WALK_PATH].name, error);
    if (stream->path.stream)
        return &stream->stream;
    close_stream(&stream->stream);
    return NULL;
}

static const Column columns[] = {
    COLUMN_OF(UnvisitedRow, config, COLUMN_INTEGER, .role = IS_CONFIG),
    COLUMN_OF(UnvisitedRow, n, COLUMN_INTEGER, .role = IS_COORDINATE),
    COLUMN_OF(UnvisitedRow, square, COLUMN_INTEGER, .role = IS_VALUE),
};

const DerivedTable walk_unvisited = {
    {"unvisited", columns, LENGTH_OF(columns), sizeof(UnvisitedRow), .value_column = "square"},
    .open = open_stream,
    .skip = skip_walk,
};
