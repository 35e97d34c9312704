/* A unit: its configurations are walked in turn, and written as rows. It can be saved at any pause
 * of the walker. */
#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "kinds/walk/setup.h"

enum { BATCH_ROWS = 1024, STATE_VERSION = 1 };

/* How far a unit has come. A saved state is these words, and then the walker's. */
typedef struct {
    int64_t version, config;
    /* After the walk itself, it is walked again for each piece's trail. */
    int64_t trail_piece; /* from 1, or 0 before the trails */
    int64_t trail_terms;
    int64_t start_terms;                /* how many terms of the merged path are starts */
    int64_t last_move[WALK_MAX_PIECES]; /* where each piece's last term is in the merged path */
} WalkStage;

/* One way between the walker's words and the unit's saver. */
typedef struct {
    WordChannel channel;
    Saver *saver;
} SaverChannel;

typedef struct {
    const Task *task;
    int64_t first_config, end_config;
    bool keeps_path, keeps_trails;
    bool resumes; /* the walker's saved state is still to be read */
    WalkStage stage;
    WalkRules rules;
    WalkResult result;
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

static bool flush(Recorder *recorder, Error *error)
{
    size_t count = recorder->batched;
    recorder->batched = 0;
    return write_rows(recorder, recorder->stage.trail_piece ? WALK_TRAILS : WALK_PATH,
                      &recorder->batch, count, error);
}

static bool observe_path(void *context, const WalkTerm *term, Error *error)
{
    Recorder *recorder = context;
    recorder->stage.last_move[term->piece - 1] = term->n;
    recorder->batch.path[recorder->batched++] = (PathRow){
        recorder->stage.config, term->n, term->piece, term->square, term->point.x, term->point.y,
    };
    return recorder->batched < BATCH_ROWS || flush(recorder, error);
}

static bool extend_trail(Recorder *recorder, int64_t square, Point point, Error *error)
{
    WalkStage *stage = &recorder->stage;
    recorder->batch.trail[recorder->batched++] = (TrailRow){
        stage->config, stage->trail_piece, ++stage->trail_terms, square, point.x, point.y,
    };
    return recorder->batched < BATCH_ROWS || flush(recorder, error);
}

static bool observe_trail(void *context, const WalkTerm *term, Error *error)
{
    Recorder *recorder = context;
    return term->piece != recorder->stage.trail_piece || term->n <= recorder->stage.start_terms ||
           extend_trail(recorder, term->square, term->point, error);
}

static bool read_words(WordChannel *channel, uint64_t *words, size_t count, Error *error)
{
    Saver *saver = ((SaverChannel *)channel)->saver;
    return saver->read(saver, words, count * sizeof *words, error);
}

static bool write_words(WordChannel *channel, uint64_t *words, size_t count, Error *error)
{
    Saver *saver = ((SaverChannel *)channel)->saver;
    return saver->write(saver, words, count * sizeof *words, error);
}

static bool save(Recorder *recorder, PausedWalk *walk, Error *error)
{
    Saver *saver = recorder->task->saver;
    return flush(recorder, error) &&
           saver->write(saver, &recorder->stage, sizeof recorder->stage, error) &&
           walk->save(walk, &(SaverChannel){{write_words}, saver}.channel, error) &&
           saver->commit(saver, error);
}

static bool load_stage(Recorder *recorder, Error *error)
{
    Saver *saver = recorder->task->saver;
    WalkStage *stage = &recorder->stage;
    if (!saver->read(saver, stage, sizeof *stage, error))
        return false;
    if (stage->version != STATE_VERSION || stage->config < recorder->first_config ||
        stage->config >= recorder->end_config || stage->trail_piece < 0)
        return error_set(error, STATUS_FAILED,
                         "this release cannot read the saved state of the walk; resume it with the "
                         "release that saved it");
    return true;
}

/* Nothing says when a piece will be trapped, so a walk's progress is its share of `max-terms`. */
static void show_progress(const Recorder *recorder, int64_t terms)
{
    const WalkStage *stage = &recorder->stage;
    double walks = recorder->keeps_trails && recorder->rules.piece_count > 1
                       ? 1 + recorder->rules.piece_count
                       : 1;
    double of_walk = (double)terms / (double)recorder->rules.max_terms;
    double configs = (double)(stage->config - recorder->first_config) +
                     ((double)stage->trail_piece + of_walk) / walks;
    fraction_set(recorder->task->done,
                 configs / (double)(recorder->end_config - recorder->first_config));
}

static bool keep_in_touch(void *context, PausedWalk *walk, Error *error)
{
    Recorder *recorder = context;
    const Task *task = recorder->task;
    show_progress(recorder, walk->terms);
    return (!saver_due(task->saver) || save(recorder, walk, error)) && stop_poll(task->stop, error);
}

static bool walk(Recorder *recorder, bool (*observe)(void *, const WalkTerm *, Error *),
                 Error *error)
{
    const Task *task = recorder->task;
    SaverChannel saved = {{read_words}, task->saver};
    WalkMeans means = {task->memory, observe, keep_in_touch, recorder,
                       recorder->resumes ? &saved.channel : NULL};
    recorder->resumes = false;
    Walker *walker = task->kernel == WALK_KERNEL_REFERENCE ? walk_reference : walk_fast;
    if (walker(&recorder->rules, &means, &recorder->result, error))
        return true;
    char leaper[LEAPER_TEXT_SIZE];
    return error_prefix(error, "config %" PRId64 " (%s board, leaper %s)", recorder->stage.config,
                        walk_board_names[recorder->rules.board],
                        leaper_format(&recorder->rules.leaper, leaper));
}

/* The table goes piece by piece. Walking again for each is cheap beside storing its rows, and
 * needs no memory for a path of any length. */
static bool write_trails(Recorder *recorder, Error *error)
{
    WalkRules *rules = &recorder->rules;
    WalkStage *stage = &recorder->stage;
    for (; stage->trail_piece <= rules->piece_count; stage->trail_piece++, stage->trail_terms = 0) {
        int64_t start = rules->starts[stage->trail_piece - 1];
        rules->max_terms = stage->last_move[stage->trail_piece - 1];
        if (!stage->trail_terms &&
            !extend_trail(recorder, start, board_point(rules->board, start), error))
            return false;
        if (rules->max_terms > stage->start_terms && !walk(recorder, observe_trail, error))
            return false;
    }
    return flush(recorder, error);
}

#define SET_WORD(field, word) strncpy(field, word, sizeof(field) - 1)

static bool write_summary(const Recorder *recorder, Error *error)
{
    const WalkRules *rules = &recorder->rules;
    const WalkResult *result = &recorder->result;
    bool compound = rules->leaper.part_count > 1;
    WalkSummaryRow row = {
        .config = recorder->stage.config,
        .leaper_m = compound ? -1 : rules->leaper.parts[0].m,
        .leaper_n = compound ? -1 : rules->leaper.parts[0].n,
        .pieces = rules->piece_count,
        .start = rules->starts[0],
        .visits = rules->visits,
        .terms = result->merged.terms,
        .last = result->merged.last,
        .largest = result->largest,
        .first_trapped = result->first_trapped,
        .p = rules->p,
    };
    leaper_format(&rules->leaper, row.leaper);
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
        rows[piece] = (PieceRow){
            recorder->stage.config, piece + 1, rules->starts[piece], end->terms, end->last, ""};
        SET_WORD(rows[piece].status, walk_status_names[end->status]);
    }
    return write_rows(recorder, WALK_PIECES, rows, (size_t)rules->piece_count, error);
}

static bool write_walk(Recorder *recorder, Error *error)
{
    bool trails = recorder->keeps_trails && recorder->rules.piece_count > 1;
    if (!walk(recorder, recorder->keeps_path || trails ? observe_path : NULL, error) ||
        !flush(recorder, error))
        return false;
    WalkStage *stage = &recorder->stage;
    stage->trail_piece = trails;
    stage->start_terms = recorder->result.merged.terms;
    for (int piece = 0; piece < recorder->rules.piece_count; piece++)
        stage->start_terms -= recorder->result.pieces[piece].terms - 1;
    return write_pieces(recorder, error) && write_summary(recorder, error);
}

static bool record_configs(Recorder *recorder, Error *error)
{
    WalkStage *stage = &recorder->stage;
    for (; stage->config < recorder->end_config;
         *stage = (WalkStage){STATE_VERSION, .config = stage->config + 1}) {
        walk_rules_at(recorder->task->setup, stage->config, &recorder->rules);
        if (!stage->trail_piece && !write_walk(recorder, error))
            return false;
        if (stage->trail_piece && !write_trails(recorder, error))
            return false;
    }
    return true;
}

bool walk_saves(const Setup *setup, size_t kernel)
{
    (void)setup;
    return kernel == WALK_KERNEL_PORTABLE;
}

bool walk_compute(const Task *task, Error *error)
{
    const WalkSetup *setup = task->setup;
    Recorder *recorder = alloc_zeroed(1, sizeof *recorder);
    recorder->task = task;
    recorder->keeps_path = setup->paths && !(task->unread >> WALK_PATH & 1);
    recorder->keeps_trails = setup->paths && !(task->unread >> WALK_TRAILS & 1);
    recorder->resumes = task->saver && task->saver->resumes;
    bool ok = sweep_unit_range(&setup->sweep, task->unit, &recorder->first_config,
                               &recorder->end_config, error);
    recorder->stage = (WalkStage){STATE_VERSION, .config = recorder->first_config};
    ok = ok && (!recorder->resumes || load_stage(recorder, error)) &&
         record_configs(recorder, error);
    free(recorder);
    return ok;
}
