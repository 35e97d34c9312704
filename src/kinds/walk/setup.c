/* From a walk's keys to the rules of each configuration. */
#include "kinds/walk/setup.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"

enum { AXIS_BOARD, AXIS_LEAPER, AXIS_PIECES, AXIS_START, AXIS_STOP, AXIS_CHOOSE, AXIS_VISITS };

static char *normalise_leaper(const char *text, Error *error)
{
    const char *colon = strchr(text, ':');
    if (!colon || strchr(colon + 1, ':')) {
        error_format(error, STATUS_USAGE,
                     "'%.80s' is not M:N; write 1:2 for the knight, 1:2..9 or 1:2,2:3 for several",
                     text);
        return NULL;
    }
    return tuple_normalise(text, ':', 0, BOARD_MAX_LEAP, error);
}

static char *normalise_start(const char *text, Error *error)
{
    char *canonical = tuple_normalise(text, '+', INT64_MIN, INT64_MAX, error);
    if (!canonical)
        return NULL;
    free(canonical);
    canonical = tuple_normalise(text, '+', 1, BOARD_MAX_START, error);
    if (!canonical)
        error_prepend(error, "the start is off the board, whose squares are numbered from 1");
    return canonical;
}

const Key walk_keys[] = {
    {"board", KEY_WORD_LIST, ROLE_IDENTITY, .fallback = "spiral", .choices = walk_board_names,
     .help = "how the squares are numbered"},
    {"leaper", KEY_TEXT_LIST, ROLE_IDENTITY, .fallback = "1:2", .normalise = normalise_leaper,
     .help = "M:N, the sides of a leap; either may be a range, as in 1:2..100"},
    {"pieces", KEY_INTEGER_LIST, ROLE_IDENTITY, .fallback = "1", .min = 1, .max = WALK_MAX_PIECES,
     .help = "how many pieces move in turn"},
    {"start", KEY_TEXT_LIST, ROLE_IDENTITY, .fallback = "1", .normalise = normalise_start,
     .help = "the label of the starting square; 1+5 gives two pieces a start each"},
    {"stop", KEY_WORD_LIST, ROLE_IDENTITY, .fallback = "all", .choices = walk_stop_names,
     .help = "end when all pieces are trapped, or when the first is"},
    {"choose", KEY_WORD_LIST, ROLE_IDENTITY, .fallback = "label", .choices = walk_choice_names,
     .help = "leap to the lowest label, or to the least distance from square 1"},
    {"visits", KEY_INTEGER_LIST, ROLE_IDENTITY, .fallback = "1", .min = 1, .max = WALK_MAX_VISITS,
     .help = "how many times a square may be entered"},
    {"max-terms", KEY_INTEGER, ROLE_IDENTITY, .fallback = "100000000", .min = 1,
     .max = WALK_MAX_TERMS,
     .help = "give a walk up after this many terms, with the status 'limit'"},
    {"paths", KEY_BOOLEAN, ROLE_IDENTITY,
     .help = "store every square visited (default: true for one configuration)"},
};

static Choices choices_of(const Job *job, const char *key, const char *const *names)
{
    size_t count = job_item_count(job, key);
    Choices list = {alloc_zeroed(count, sizeof *list.choices), (int64_t)count};
    for (size_t i = 0; i < count; i++)
        while (strcmp(names[list.choices[i]], job_item(job, key, i)) != 0)
            list.choices[i]++;
    return list;
}

static bool leapers_move(const Job *job, const Tuples *leapers, Error *error)
{
    for (size_t i = 0; i < leapers->item_count; i++)
        if (leapers->items[i].parts[0].first == 0 && leapers->items[i].parts[1].first == 0) {
            error_format(error, STATUS_USAGE,
                         "the leaper 0:0 does not move; one side must be 1 or more");
            return job_blame(job, "leaper", error);
        }
    return true;
}

/* Starts joined by + say how many pieces there are, unless the job does. */
static bool count_pieces(Job *job, WalkSetup *setup, Error *error)
{
    if (setup->starts.most_parts > WALK_MAX_PIECES) {
        error_format(error, STATUS_USAGE, "%zu starts are joined by +, and the limit is %d pieces",
                     setup->starts.most_parts, WALK_MAX_PIECES);
        return job_blame(job, "start", error);
    }
    char count[24];
    snprintf(count, sizeof count, "%zu", setup->starts.most_parts);
    job_default(job, "pieces", count);
    setup->pieces = tuples_of(job, "pieces");
    return true;
}

static bool is_only(const Tuples *list, int64_t value)
{
    for (size_t i = 0; i < list->item_count; i++)
        if (list->items[i].parts[0].first != value || list->items[i].parts[0].last != value)
            return false;
    return true;
}

static bool starts_suit(const Job *job, const WalkSetup *setup, Error *error)
{
    for (size_t i = 0; i < setup->starts.item_count; i++) {
        int64_t count = (int64_t)setup->starts.items[i].part_count;
        if (count > 1 && !is_only(&setup->pieces, count)) {
            error_format(error, STATUS_USAGE,
                         "'%.80s' gives %" PRId64 " starts, but 'pieces' is %.80s; give one start "
                         "for each piece, or one for all",
                         job_item(job, "start", i), count, job_text(job, "pieces"));
            return job_blame(job, "start", error);
        }
        if (count > setup->max_terms) {
            error_format(error, STATUS_USAGE, "it must cover the %" PRId64 " starts", count);
            return job_blame(job, "max-terms", error);
        }
    }
    return true;
}

static bool lay_out_sweep(WalkSetup *setup, Error *error)
{
    const int64_t lengths[] = {
        [AXIS_BOARD] = setup->boards.length,  [AXIS_LEAPER] = setup->leapers.length,
        [AXIS_PIECES] = setup->pieces.length, [AXIS_START] = setup->starts.length,
        [AXIS_STOP] = setup->stops.length,    [AXIS_CHOOSE] = setup->chooses.length,
        [AXIS_VISITS] = setup->visits.length,
    };
    return sweep_add_block(&setup->sweep, lengths, LENGTH_OF(lengths), error);
}

Setup *walk_prepare(Job *job, Error *error)
{
    WalkSetup *setup = alloc_zeroed(1, sizeof *setup);
    *setup = (WalkSetup){
        .boards = choices_of(job, "board", walk_board_names),
        .stops = choices_of(job, "stop", walk_stop_names),
        .chooses = choices_of(job, "choose", walk_choice_names),
        .leapers = tuples_of(job, "leaper"),
        .starts = tuples_of(job, "start"),
        .visits = tuples_of(job, "visits"),
        .max_terms = job_integer(job, "max-terms"),
    };
    if (!leapers_move(job, &setup->leapers, error) || !count_pieces(job, setup, error) ||
        !starts_suit(job, setup, error) || !lay_out_sweep(setup, error)) {
        walk_free_setup(setup);
        return NULL;
    }
    job_default(job, "paths", setup->sweep.config_count == 1 ? "true" : "false");
    setup->paths = job_boolean(job, "paths");
    return setup;
}

void walk_free_setup(Setup *setup)
{
    WalkSetup *walk = setup;
    if (!walk)
        return;
    free(walk->boards.choices);
    free(walk->stops.choices);
    free(walk->chooses.choices);
    tuples_free(&walk->leapers);
    tuples_free(&walk->pieces);
    tuples_free(&walk->starts);
    tuples_free(&walk->visits);
    sweep_free(&walk->sweep);
    free(walk);
}

void walk_rules_at(const WalkSetup *setup, int64_t config, WalkRules *rules)
{
    int64_t places[SWEEP_MAX_AXES], leaper[2], piece_count;
    sweep_locate(&setup->sweep, config, places);
    tuples_at(&setup->leapers, places[AXIS_LEAPER], leaper);
    tuples_at(&setup->pieces, places[AXIS_PIECES], &piece_count);
    tuples_at(&setup->visits, places[AXIS_VISITS], &rules->visits);
    rules->board = setup->boards.choices[places[AXIS_BOARD]];
    rules->stop = setup->stops.choices[places[AXIS_STOP]];
    rules->choose = setup->chooses.choices[places[AXIS_CHOOSE]];
    rules->leaper_m = leaper[0];
    rules->leaper_n = leaper[1];
    rules->max_terms = setup->max_terms;
    rules->piece_count = (int)piece_count;
    size_t given = tuples_at(&setup->starts, places[AXIS_START], rules->starts);
    for (size_t piece = given; piece < (size_t)piece_count; piece++)
        rules->starts[piece] = rules->starts[0];
}
