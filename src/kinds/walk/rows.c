/* A walk's tables, and the unit that fills them. */
#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "kinds/walk/setup.h"

typedef struct {
    int64_t config;
    char board[16];
    int64_t leaper_m, leaper_n, pieces, start;
    char stop[8], choose[8];
    int64_t visits, terms, last, largest;
    char status[8];
    int64_t first_trapped;
} SummaryRow;

typedef struct {
    int64_t config, piece, start, terms, last;
    char status[8];
} PieceRow;

typedef struct {
    int64_t config, n, piece, square, x, y;
} PathRow;

typedef struct {
    int64_t config, piece, n, square, x, y;
} TrailRow;

#define INTEGER(Row, member, ...) COLUMN_OF(Row, member, COLUMN_INTEGER, __VA_ARGS__)
#define TEXT(Row, member, ...) COLUMN_OF(Row, member, COLUMN_TEXT, __VA_ARGS__)

static const Column summary_columns[] = {
    INTEGER(SummaryRow, config, .role = IS_CONFIG),
    TEXT(SummaryRow, board, .role = IS_PARAMETER),
    INTEGER(SummaryRow, leaper_m, .role = IS_PARAMETER),
    INTEGER(SummaryRow, leaper_n, .role = IS_PARAMETER),
    INTEGER(SummaryRow, pieces, .role = IS_PARAMETER),
    INTEGER(SummaryRow, start, .role = IS_PARAMETER),
    TEXT(SummaryRow, stop, .role = IS_PARAMETER),
    TEXT(SummaryRow, choose, .role = IS_PARAMETER),
    INTEGER(SummaryRow, visits, .role = IS_PARAMETER),
    INTEGER(SummaryRow, terms, .role = IS_VALUE),
    INTEGER(SummaryRow, last, .role = IS_VALUE),
    INTEGER(SummaryRow, largest, .role = IS_VALUE),
    TEXT(SummaryRow, status, .role = IS_VALUE),
    INTEGER(SummaryRow, first_trapped, .role = IS_VALUE),
};
static const Column piece_columns[] = {
    INTEGER(PieceRow, config, .role = IS_CONFIG),   INTEGER(PieceRow, piece, .role = IS_COORDINATE),
    INTEGER(PieceRow, start, .role = IS_PARAMETER), INTEGER(PieceRow, terms, .role = IS_VALUE),
    INTEGER(PieceRow, last, .role = IS_VALUE),      TEXT(PieceRow, status, .role = IS_VALUE),
};
static const Column path_columns[] = {
    INTEGER(PathRow, config, .role = IS_CONFIG), INTEGER(PathRow, n, .role = IS_COORDINATE),
    INTEGER(PathRow, piece, .role = IS_VALUE),   INTEGER(PathRow, square, .role = IS_VALUE),
    INTEGER(PathRow, x, .role = IS_VALUE),       INTEGER(PathRow, y, .role = IS_VALUE),
};
static const Column trail_columns[] = {
    INTEGER(TrailRow, config, .role = IS_CONFIG), INTEGER(TrailRow, piece, .role = IS_COORDINATE),
    INTEGER(TrailRow, n, .role = IS_COORDINATE),  INTEGER(TrailRow, square, .role = IS_VALUE),
    INTEGER(TrailRow, x, .role = IS_VALUE),       INTEGER(TrailRow, y, .role = IS_VALUE),
};

const Table walk_tables[] = {
    [WALK_SUMMARY] = {"summary", summary_columns, LENGTH_OF(summary_columns), sizeof(SummaryRow),
                      .from_units = true, .value_column = "terms", .cut_column = "status",
                      .cut_word = "limit"},
    [WALK_PIECES] = {"pieces", piece_columns, LENGTH_OF(piece_columns), sizeof(PieceRow),
                     .from_units = true, .value_column = "terms", .cut_column = "status",
                     .cut_word = "limit"},
    [WALK_PATH] = {"path", path_columns, LENGTH_OF(path_columns), sizeof(PathRow),
                   .from_units = true, .value_column = "square"},
    [WALK_TRAILS] = {"trails", trail_columns, LENGTH_OF(trail_columns), sizeof(TrailRow),
                     .from_units = true, .value_column = "square"},
};

enum { BATCH_ROWS = 1024 };

/* One configuration on its way into rows. */
typedef struct {
    const Task *task;
    int64_t config;
    WalkRules rules;
    WalkResult result;
    int64_t last_move[WALK_MAX_PIECES]; /* where each piece's last term is in the merged path */
    int64_t start_terms;                /* how many terms of the merged path are starts */
    TrailRow trail_end;
    size_t batched;
    union {
        PathRow path[BATCH_ROWS];
        TrailRow trail[BATCH_ROWS];
    } batch;
} Recorder;

static bool write_rows(const Recorder *recorder, size_t table, const void *rows, size_t count,
                       Error *error)
{
    RowSink *sink = recorder->task->rows;
    return count == 0 || sink->write(sink, table, rows, count, error);
}

static bool flush(Recorder *recorder, size_t table, Error *error)
{
    size_t count = recorder->batched;
    recorder->batched = 0;
    return write_rows(recorder, table, &recorder->batch, count, error);
}

static bool observe_path(void *context, const WalkTerm *term, Error *error)
{
    Recorder *recorder = context;
    recorder->last_move[term->piece - 1] = term->n;
    recorder->batch.path[recorder->batched++] = (PathRow){
        recorder->config, term->n, term->piece, term->square, term->point.x, term->point.y,
    };
    return recorder->batched < BATCH_ROWS || flush(recorder, WALK_PATH, error);
}

static bool extend_trail(Recorder *recorder, int64_t square, Point point, Error *error)
{
    TrailRow *end = &recorder->trail_end;
    *end = (TrailRow){recorder->config, end->piece, end->n + 1, square, point.x, point.y};
    recorder->batch.trail[recorder->batched++] = *end;
    return recorder->batched < BATCH_ROWS || flush(recorder, WALK_TRAILS, error);
}

static bool observe_trail(void *context, const WalkTerm *term, Error *error)
{
    Recorder *recorder = context;
    return term->piece != recorder->trail_end.piece || term->n <= recorder->start_terms ||
           extend_trail(recorder, term->square, term->point, error);
}

static bool walk(Recorder *recorder, const WalkRules *rules,
                 bool (*observe)(void *, const WalkTerm *, Error *), WalkResult *result,
                 Error *error)
{
    const Task *task = recorder->task;
    Walker *walker = task->kernel == WALK_KERNEL_REFERENCE ? walk_reference : walk_fast;
    return walker(rules, &(WalkMeans){task->memory, task->stop, observe, recorder}, result, error);
}

/* The table goes piece by piece. Walking again for each is cheap beside storing its rows, and
 * needs no memory for a path of any length. */
static bool write_trails(Recorder *recorder, Error *error)
{
    WalkRules rules = recorder->rules;
    WalkResult again;
    recorder->start_terms = recorder->result.merged.terms;
    for (int piece = 0; piece < rules.piece_count; piece++)
        recorder->start_terms -= recorder->result.pieces[piece].terms - 1;
    for (int piece = 0; piece < rules.piece_count; piece++) {
        int64_t start = rules.starts[piece];
        recorder->trail_end = (TrailRow){.piece = piece + 1};
        if (!extend_trail(recorder, start, board_point(rules.board, start), error))
            return false;
        if (recorder->result.pieces[piece].terms == 1)
            continue;
        rules.max_terms = recorder->last_move[piece];
        if (!walk(recorder, &rules, observe_trail, &again, error))
            return false;
    }
    return flush(recorder, WALK_TRAILS, error);
}

#define SET_WORD(field, word) strncpy(field, word, sizeof(field) - 1)

static bool write_summary(const Recorder *recorder, Error *error)
{
    const WalkRules *rules = &recorder->rules;
    const WalkResult *result = &recorder->result;
    SummaryRow row = {
        .config = recorder->config,
        .leaper_m = rules->leaper_m,
        .leaper_n = rules->leaper_n,
        .pieces = rules->piece_count,
        .start = rules->starts[0],
        .visits = rules->visits,
        .terms = result->merged.terms,
        .last = result->merged.last,
        .largest = result->largest,
        .first_trapped = result->first_trapped,
    };
    SET_WORD(row.board, walk_board_names[rules->board]);
    SET_WORD(row.stop, walk_stop_names[rules->stop]);
    SET_WORD(row.choose, walk_choice_names[rules->choose]);
    SET_WORD(row.status, walk_status_names[result->merged.status]);
    return write_rows(recorder, WALK_SUMMARY, &row, 1, error);
}

static bool write_pieces(const Recorder *recorder, Error *error)
{
    const WalkRules *rules = &recorder->rules;
    PieceRow rows[WALK_MAX_PIECES];
    for (int piece = 0; piece < rules->piece_count; piece++) {
        const WalkEnd *end = &recorder->result.pieces[piece];
        rows[piece] = (PieceRow){recorder->config, piece + 1, rules->starts[piece],
                                 end->terms,       end->last, ""};
        SET_WORD(rows[piece].status, walk_status_names[end->status]);
    }
    return write_rows(recorder, WALK_PIECES, rows, (size_t)rules->piece_count, error);
}

static bool record(Recorder *recorder, bool paths, Error *error)
{
    const WalkRules *rules = &recorder->rules;
    if (!walk(recorder, rules, paths ? observe_path : NULL, &recorder->result, error))
        return error_prefix(error, "config %" PRId64 " (%s board, leaper %" PRId64 ":%" PRId64 ")",
                            recorder->config, walk_board_names[rules->board], rules->leaper_m,
                            rules->leaper_n);
    return flush(recorder, WALK_PATH, error) &&
           (!paths || rules->piece_count == 1 || write_trails(recorder, error)) &&
           write_pieces(recorder, error) && write_summary(recorder, error);
}

bool walk_compute(const Task *task, Error *error)
{
    const WalkSetup *setup = task->setup;
    Recorder *recorder = alloc_zeroed(1, sizeof *recorder);
    recorder->task = task;
    int64_t end;
    bool ok = sweep_unit_range(&setup->sweep, task->unit, &recorder->config, &end, error);
    for (; ok && recorder->config < end; recorder->config++) {
        walk_rules_at(setup, recorder->config, &recorder->rules);
        ok = record(recorder, setup->paths, error);
    }
    free(recorder);
    return ok;
}
