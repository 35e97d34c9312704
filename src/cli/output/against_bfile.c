#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "cli/command.h"
#include "cli/output/against.h"
#include "cli/output/bfile.h"
#include "cli/output/sequence.h"

typedef struct {
    const char *result; /* its path */
    Bfile bfile;
    bool derived; /* such a table may be too long to read to its end */
    int64_t shared, last_shared;
} Comparison;

static bool compare_term(void *context, Term term, bool *enough, Error *error)
{
    Comparison *comparison = context;
    Bfile *bfile = &comparison->bfile;
    while (!bfile->ended && bfile->index < term.index)
        if (!bfile_next(bfile, error))
            return false;
    *enough = bfile->ended && comparison->derived; /* else later indices must be in turn too */
    if (bfile->ended || bfile->index > term.index)
        return true;
    if (strcmp(bfile->value, term.value) != 0)
        return error_set(error, STATUS_MISMATCH,
                         "mismatch: a(%" PRId64 ") = %s in %s, but %.200s in %s:%" PRId64,
                         term.index, term.value, comparison->result, bfile->value, bfile->file.path,
                         bfile->file.line_number);
    comparison->shared++;
    comparison->last_shared = term.index;
    return true;
}

static bool compare(Comparison *comparison, Scan *scan, Error *error)
{
    Bfile *bfile = &comparison->bfile;
    if (!bfile_next(bfile, error))
        return false;
    if (bfile->ended)
        return error_set(error, STATUS_USAGE, "%s holds no terms", bfile->file.path);
    if (!sequence_visit(scan, compare_term, comparison, cli_notice, error))
        return false;
    while (!bfile->ended)
        if (!bfile_next(bfile, error))
            return false;
    if (!comparison->shared)
        return error_set(error, STATUS_USAGE,
                         "%s, with the indices %" PRId64 " to %" PRId64
                         ", shares no index with %s; see --table, --index and --shift",
                         bfile->file.path, bfile->index - bfile->count + 1, bfile->index,
                         comparison->result);
    printf("%s agrees with %s on %" PRId64 " of its %" PRId64 " terms: all that they share, "
           "a(%" PRId64 ") to a(%" PRId64 ")\n",
           comparison->result, bfile->file.path, comparison->shared, bfile->count,
           comparison->last_shared - comparison->shared + 1, comparison->last_shared);
    return true;
}

bool against_bfile(const RowSource *source, const View *view, const char *path, Error *error)
{
    Comparison *comparison = alloc_zeroed(1, sizeof *comparison);
    comparison->result = source->stored->path;
    comparison->derived = view->derived;
    Scan scan = scan_of(source, view);
    bool agrees =
        text_file_open(&comparison->bfile.file, path, error) && compare(comparison, &scan, error);
    scan_close(&scan);
    text_file_close(&comparison->bfile.file);
    free(comparison);
    return agrees;
}
