/* From a walk's keys to the rules of each configuration. */
#include "kinds/walk/setup.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"

enum {
    AXIS_BOARD,
    AXIS_LEAPER,
    AXIS_PIECES,
    AXIS_START,
    AXIS_STOP,
    AXIS_CHOOSE,
    AXIS_VISITS,
    AXIS_P
};

#define MAX_P INT64_C(1000000000000000000)

/* What `only` can read, in the order of parameters_at. */
static const char *const parameter_names[] = {"leaper_m", "leaper_n", "pieces", "start",
                                              "visits",   "p",        NULL};

static char *normalise_start(const char *text, Error *error)
{
    char *canonical = tuple_normalise(text, '+', INT64_MIN, BOARD_MAX_START, error);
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
    {"leaper", KEY_TEXT_LIST, ROLE_IDENTITY, .fallback = "1:2", .normalise = leaper_normalise,
     .help = "M:N or a name such as knight; 1:2..100 is a sweep, and 1:2+1:1 a compound piece"},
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
    {"prefer", KEY_EXPRESSIONS, ROLE_IDENTITY, .names = walk_rule_names, .states_rule = true,
     .help = "leap to the open square whose values of these are least; ties go to the label"},
    {"allow", KEY_EXPRESSION, ROLE_IDENTITY, .names = walk_rule_names, .states_rule = true,
     .help = "a leap for which this is false is not open"},
    {"p", KEY_INTEGER_LIST, ROLE_IDENTITY, .fallback = "0", .min = -MAX_P, .max = MAX_P,
     .help = "a free parameter for 'prefer' and 'allow'"},
    SWEEP_ONLY_KEY(parameter_names),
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

static bool read_rules(const Job *job, WalkSetup *setup, Error *error)
{
    const char *prefer = job_text(job, "prefer"), *allow = job_text(job, "allow");
    if (prefer && strcmp(job_text(job, "choose"), "label") != 0) {
        error_format(error, STATUS_USAGE,
                     "it cannot be given with 'choose'; write the distance into it, as in "
                     "'x*x + y*y' for euclid");
        return job_blame(job, "prefer", error);
    }
    if (prefer && !expressions_parse(prefer, walk_rule_names, &setup->prefer, error))
        return false;
    setup->allow = allow ? expression_parse(allow, walk_rule_names, error) : NULL;
    return !allow || setup->allow;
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

static void parameters_at(const void *setup, int64_t config, Integer *values)
{
    WalkRules rules;
    walk_rules_at(setup, config, &rules);
    bool compound = rules.leaper.part_count > 1;
    *values++ = compound ? -1 : rules.leaper.parts[0].m;
    *values++ = compound ? -1 : rules.leaper.parts[0].n;
    *values++ = rules.piece_count;
    *values++ = rules.starts[0];
    *values++ = rules.visits;
    *values = rules.p;
}

static bool lay_out_sweep(const Job *job, WalkSetup *setup, Error *error)
{
    const int64_t lengths[] = {
        [AXIS_BOARD] = setup->boards.length,  [AXIS_LEAPER] = setup->leapers.length,
        [AXIS_PIECES] = setup->pieces.length, [AXIS_START] = setup->starts.length,
        [AXIS_STOP] = setup->stops.length,    [AXIS_CHOOSE] = setup->chooses.length,
        [AXIS_VISITS] = setup->visits.length, [AXIS_P] = setup->ps.length,
    };
    return sweep_add_block(&setup->sweep, lengths, LENGTH_OF(lengths), error) &&
           sweep_keep_only(&setup->sweep, job, parameters_at, setup, error);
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
        .ps = tuples_of(job, "p"),
        .max_terms = job_integer(job, "max-terms"),
    };
    if (!read_rules(job, setup, error) || !count_pieces(job, setup, error) ||
        !starts_suit(job, setup, error) || !lay_out_sweep(job, setup, error)) {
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
    tuples_free(&walk->ps);
    expressions_free(&walk->prefer);
    expression_free(walk->allow);
    sweep_free(&walk->sweep);
    free(walk);
}

void walk_rules_at(const WalkSetup *setup, int64_t config, WalkRules *rules)
{
    int64_t places[SWEEP_MAX_AXES], sides[2 * WALK_MAX_PARTS], piece_count;
    sweep_locate(&setup->sweep, config, places);
    rules->leaper.part_count = (int)tuples_at(&setup->leapers, places[AXIS_LEAPER], sides) / 2;
    memcpy(rules->leaper.parts, sides,
           (size_t)rules->leaper.part_count * sizeof *rules->leaper.parts);
    tuples_at(&setup->ps, places[AXIS_P], &rules->p);
    tuples_at(&setup->pieces, places[AXIS_PIECES], &piece_count);
    tuples_at(&setup->visits, places[AXIS_VISITS], &rules->visits);
    rules->board = setup->boards.choices[places[AXIS_BOARD]];
    rules->stop = setup->stops.choices[places[AXIS_STOP]];
    rules->choose = setup->chooses.choices[places[AXIS_CHOOSE]];
    rules->prefer = setup->prefer.count ? &setup->prefer : NULL;
    rules->allow = setup->allow;
    rules->max_terms = setup->max_terms;
    rules->piece_count = (int)piece_count;
    size_t given = tuples_at(&setup->starts, places[AXIS_START], rules->starts);
    for (size_t piece = given; piece < (size_t)piece_count; piece++)
        rules->starts[piece] = rules->starts[0];
}
