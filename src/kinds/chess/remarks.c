/* What perft and mirror say on standard error once they have printed a result. */
#include <inttypes.h>
#include <stdio.h>

#include "games/chess/epd.h"
#include "kinds/chess/setup.h"
#include "kinds/chess/suite.h"

typedef void Sayer(const char *line);

enum { REMARK_SIZE = 256 };

static void remark_on_suite(const Job *job, const Suite *suite, Sayer *say)
{
    size_t passed = 0;
    int64_t first = 0;
    for (size_t i = 0; i < suite->line_count; i++)
        if (!suite->lines[i].wanted && !passed++)
            first = suite->lines[i].number;
    char line[REMARK_SIZE];
    if (!passed)
        return;
    snprintf(line, sizeof line,
             "passed over %zu of the suite's %zu positions, whose counts are all deeper than %s; "
             "the first is on line %" PRId64,
             passed, suite->line_count, job_text(job, "depth"), first);
    say(line);
}

static void compare_count(char opcode, int64_t n, Count stated, const char *found, Sayer *say)
{
    char digits[COUNT_TEXT_SIZE], line[REMARK_SIZE];
    if (strcmp(count_format(stated, digits), found) == 0)
        return;
    snprintf(line, sizeof line, "warning: the FEN says ;%c%" PRId64 " %s, but the count is %s",
             opcode, n, digits, found);
    say(line);
}

static void remark_on_row(const ChessSetup *setup, const EpdCounts *stated,
                          const ChessCountsRow *row, Sayer *say)
{
    bool mirror = setup->game == GAME_MIRROR;
    if (stated->has_lines[row->n])
        compare_count('D', row->n, stated->lines[row->n], row->plays, say);
    if (mirror && stated->has_mates[row->n])
        compare_count('M', row->n, stated->mates[row->n], row->mates, say);
    if (!setup->divide || row->n != setup->depth)
        return;
    char line[REMARK_SIZE];
    if (mirror)
        snprintf(line, sizeof line, "total: %s plays, %s mates", row->plays, row->mates);
    else
        snprintf(line, sizeof line, "total: %s nodes", row->plays);
    say(line);
}

/* A FEN's operations are no part of the job, so malformed ones are ignored like all the others.
 * After `moves` they speak of another position. */
static void read_stated_counts(const Job *job, EpdCounts *stated)
{
    const char *fen = job_typed(job, "fen");
    Error unused;
    epd_read_counts(fen && !*job_text(job, "moves") ? fen : "", stated, &unused);
}

bool chess_remark(const Job *job, const StoredTables *stored, Sayer *say, Error *error)
{
    const ChessSetup *setup = job_setup(job);
    if (setup->suite) {
        remark_on_suite(job, setup->suite, say);
        return true;
    }
    EpdCounts stated;
    read_stated_counts(job, &stated);
    RowStream *stream = stored->open(stored, "counts", error);
    if (!stream)
        return false;
    const void *rows;
    size_t count;
    bool read;
    while ((read = stream->next(stream, &rows, &count, error)) && count)
        for (size_t i = 0; i < count; i++) {
            ChessCountsRow row = {0};
            memcpy(&row, (const char *)rows + i * stream->row_size,
                   stream->row_size < sizeof row ? stream->row_size : sizeof row);
            if (row.n >= 0 && row.n <= EPD_MAX_DEPTH)
                remark_on_row(setup, &stated, &row, say);
        }
    stream->close(stream);
    return read;
}
