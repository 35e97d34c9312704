/* A view: a job's output and sequence keys, resolved against the columns of its tables. */
#ifndef GAMECENSUS_CLI_OUTPUT_VIEW_H
#define GAMECENSUS_CLI_OUTPUT_VIEW_H

#include "cli/output/field.h"
#include "job/job.h"

/* In the order of the key's choices. */
typedef enum {
    FORMAT_TABLE,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_BFILE,
    FORMAT_DATA,
    FORMAT_JSON_STRINGS,
    FORMAT_LATEX,
    FORMAT_MARKDOWN
} Format;

typedef struct {
    Field field;
    int64_t integer; /* the wanted value of an integer column */
    char *text;      /* or of any other */
} Condition;

typedef struct {
    Format format;
    const Table *table;     /* borrowed */
    const Table *described; /* the same as its kind describes it, with roles; or NULL */
    const Table *summary;   /* the one that it can be joined to, or NULL */
    bool derived;           /* the table may then be too long to pass over before it is printed */
    Scope scope;
    Field *fields; /* to print; a sequence has one, its values */
    size_t field_count;
    Condition *conditions; /* a row must meet one of those on each column */
    size_t condition_count;
    Formula *tests; /* and all of these */
    size_t test_count;

    Field *sort_keys;
    size_t sort_key_count;
    bool unique;
    uint64_t memory; /* for sorting */
    bool matrix;     /* the three fields are a cell's row, its column and its value */

    Field index;      /* none for antidiagonals, and where nothing needs one */
    bool index_rises; /* from row to row of the table, within a config */
    bool antidiagonals;
    Field axes[2]; /* of the array that is read by antidiagonals */
    int64_t shift, add;
    int64_t first, last; /* the indices wanted, after the shift */
    Ranges infinite;
    /* Holds `cut_word` in a row that is no term or, if joined, where later rows are missing. */
    Field cut;
    const char *cut_word;
} View;

/* `tables` are those of a scheme or of a file; the kind's derived tables may be chosen too. The job
 * is prepared, unless its kind has no schemes. Fails with STATUS_USAGE, blaming a key. Call
 * view_free after a failure too. */
bool view_make(const Job *job, const Table *tables, size_t table_count, View *view, Error *error);
void view_free(View *view);

static inline bool view_is_sequence(const View *view)
{
    return view->format == FORMAT_BFILE || view->format == FORMAT_DATA;
}

static inline bool view_has_where(const View *view)
{
    return view->condition_count || view->test_count;
}

/* How many rows or terms are looked at before the first is printed. */
static inline uint64_t view_lookahead(const View *view)
{
    return view->derived ? 1 << 20 : UINT64_MAX;
}

/* Refuses, before any work, a sequence whose keys already show that its indices will not be
 * consecutive. */
bool view_foresee(const Job *job, const View *view, Error *error);

#endif
