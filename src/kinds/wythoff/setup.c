/* From a Wythoff job's keys to the game of each configuration. */
#include "kinds/wythoff/setup.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/word.h"
#include "games/wythoff/referee.h"

/* The one game to which an axis applies, or -1 for all. */
static int64_t game_of_axis(WythoffAxis axis)
{
    if (axis == WYTHOFF_AXIS_K)
        return WYTHOFF_MODULAR;
    return axis >= WYTHOFF_AXIS_X_MOVES && axis <= WYTHOFF_AXIS_DIAGONAL ? WYTHOFF_CUSTOM : -1;
}

static Ranges read_axis(const Job *job, const Key *key, WythoffSetup *setup, int64_t *set_count)
{
    if (!job_text(job, key->name))
        return (Ranges){alloc_zeroed(1, sizeof(Range)), 1};
    if (key->type == KEY_INTEGER_LIST)
        return job_ranges(job, key->name);
    size_t count = job_item_count(job, key->name);
    Ranges values = {alloc_zeroed(count, sizeof(Range)), count};
    for (size_t i = 0; i < count; i++) {
        const char *item = job_item(job, key->name, i);
        int64_t value = 0;
        if (key->type == KEY_WORD_LIST) {
            while (strcmp(key->choices[value], item) != 0)
                value++;
        } else {
            Error unused; /* the item is canonical */
            value = (*set_count)++;
            move_set_parse(item, &setup->move_sets[value], &unused);
        }
        values.ranges[i] = (Range){value, value};
    }
    return values;
}

bool wythoff_axis_has(const WythoffSetup *setup, WythoffAxis axis, int64_t value)
{
    const Ranges *values = &setup->axes[axis];
    for (size_t i = 0; i < values->range_count; i++)
        if (values->ranges[i].first <= value && value <= values->ranges[i].last)
            return true;
    return false;
}

int64_t wythoff_axis_max(const WythoffSetup *setup, WythoffAxis axis)
{
    const Ranges *values = &setup->axes[axis];
    int64_t largest = 0;
    for (size_t i = 0; i < values->range_count; i++)
        if (values->ranges[i].last > largest)
            largest = values->ranges[i].last;
    return largest;
}

static bool needs_game(const Job *job, const WythoffSetup *setup, const char *key, int64_t game,
                       Error *error)
{
    if (wythoff_axis_has(setup, WYTHOFF_AXIS_GAME, game))
        return true;
    error_format(error, STATUS_USAGE, "it applies only to the game '%s', and 'game' is %s",
                 wythoff_names[game], job_text(job, "game"));
    return job_blame(job, key, error);
}

/* K = 1 says nothing that is untrue of another game, so it may be given with any. */
static bool axes_apply(const Job *job, const WythoffSetup *setup, Error *error)
{
    for (WythoffAxis axis = 0; axis < WYTHOFF_AXIS_COUNT; axis++) {
        const char *key = wythoff_keys[axis].name;
        int64_t game = game_of_axis(axis);
        if (game >= 0 && job_given(job, key) && strcmp(job_text(job, key), "1") != 0 &&
            !needs_game(job, setup, key, game, error))
            return false;
    }
    return true;
}

static bool read_expression(const Job *job, const char *key, const char *const *names,
                            Expression **expression, Error *error)
{
    const char *text = job_text(job, key);
    return !text || (*expression = expression_parse(text, names, error));
}

/* One that holds every configuration's positions with both heaps below `side`. */
static WythoffSquare largest_square(const WythoffSetup *setup, int64_t side)
{
    int64_t size = wythoff_axis_max(setup, WYTHOFF_AXIS_SIZE);
    int64_t height = wythoff_axis_max(setup, WYTHOFF_AXIS_HEIGHT);
    size = side < size ? side : size;
    return (WythoffSquare){.size = size, .height = height && height < size ? height : size};
}

static bool move_fits(const Job *job, const WythoffSetup *setup, Error *error)
{
    WythoffSquare square = largest_square(setup, WYTHOFF_MAX_SIZE);
    if (!wythoff_moves_vary(&(WythoffGame){.move = setup->move}) ||
        square.height * square.size <= WYTHOFF_MAX_VARYING_POSITIONS)
        return true;
    error_format(error, STATUS_USAGE,
                 "it reads x or y, so the limit is %" PRId64 " positions; lower 'size' or 'height'",
                 WYTHOFF_MAX_VARYING_POSITIONS);
    return job_blame(job, "move", error);
}

static bool read_rules(const Job *job, WythoffSetup *setup, Error *error)
{
    if (!read_expression(job, "move", wythoff_move_names, &setup->move, error) ||
        !read_expression(job, "terminal", wythoff_terminal_names, &setup->terminal, error))
        return false;
    if (setup->move)
        return needs_game(job, setup, "move", WYTHOFF_RULE, error) && move_fits(job, setup, error);
    if (!wythoff_axis_has(setup, WYTHOFF_AXIS_GAME, WYTHOFF_RULE))
        return true;
    error_format(error, STATUS_USAGE,
                 "the game 'rule' needs 'move', as in 'dx == 0 or dy == 0 or dx == dy'");
    return job_blame(job, "game", error);
}

static bool blocks_apply(const Job *job, const WythoffSetup *setup, Error *error)
{
    bool misere = wythoff_axis_has(setup, WYTHOFF_AXIS_PLAY, true);
    if (!wythoff_axis_max(setup, WYTHOFF_AXIS_BLOCKS) || (!misere && !setup->grundy))
        return true;
    error_format(error, STATUS_USAGE, "a game with blocks has no %s",
                 misere ? "misere play; make 'play' normal"
                        : "Sprague-Grundy values; leave out 'grundy' and its table");
    return job_blame(job, "blocks", error);
}

static bool lay_out_sweep(WythoffSetup *setup, Error *error)
{
    const Ranges *games = &setup->axes[WYTHOFF_AXIS_GAME];
    for (size_t block = 0; block < games->range_count; block++) {
        int64_t lengths[WYTHOFF_AXIS_COUNT] = {[WYTHOFF_AXIS_GAME] = 1};
        for (WythoffAxis axis = WYTHOFF_AXIS_PLAY; axis < WYTHOFF_AXIS_COUNT; axis++) {
            int64_t game = game_of_axis(axis);
            bool applies = game < 0 || game == games->ranges[block].first;
            lengths[axis] = applies ? ranges_length(&setup->axes[axis]) : 1;
        }
        if (!sweep_add_block(&setup->sweep, lengths, WYTHOFF_AXIS_COUNT, error))
            return false;
    }
    return true;
}

static bool read_kept(Job *job, WythoffSetup *setup, Error *error)
{
    job_default(job, "keep", setup->sweep.config_count == 1 ? "all" : "0");
    const char *keep = job_text(job, "keep");
    setup->keep = strcmp(keep, "all") == 0 ? WYTHOFF_MAX_SIZE : strtoll(keep, NULL, 10);
    if (job_text(job, "table") && word_same(job_text(job, "table"), "grundy"))
        job_default(job, "grundy", "true");
    setup->grundy = job_boolean(job, "grundy");
    WythoffSquare kept = largest_square(setup, setup->keep);
    if (!setup->grundy || kept.height * kept.size <= WYTHOFF_MAX_GRUNDY_VALUES)
        return true;
    error_format(error, STATUS_USAGE,
                 "the limit is as many values as a square of side %d holds; lower 'size', 'keep' "
                 "or 'height'",
                 WYTHOFF_MAX_GRUNDY_SIZE);
    return job_blame(job, "grundy", error);
}

Setup *wythoff_prepare(Job *job, Error *error)
{
    WythoffSetup *setup = alloc_zeroed(1, sizeof *setup);
    setup->move_sets = alloc_zeroed(job_item_count(job, "x-moves") + job_item_count(job, "y-moves"),
                                    sizeof *setup->move_sets);
    if (job_text(job, "move"))
        job_default(job, "game", wythoff_names[WYTHOFF_RULE]);
    int64_t set_count = 0;
    for (WythoffAxis axis = 0; axis < WYTHOFF_AXIS_COUNT; axis++)
        setup->axes[axis] = read_axis(job, &wythoff_keys[axis], setup, &set_count);
    setup->plain = !job_text(job, "move") && !job_text(job, "terminal") &&
                   !job_text(job, "height") && !strcmp(job_text(job, "p"), "0") &&
                   !strcmp(job_text(job, "blocks"), "0");
    if (axes_apply(job, setup, error) && read_rules(job, setup, error) &&
        lay_out_sweep(setup, error) &&
        sweep_keep_only(&setup->sweep, job, wythoff_give_parameters, setup, error) &&
        read_kept(job, setup, error) && blocks_apply(job, setup, error))
        return setup;
    wythoff_free_setup(setup);
    return NULL;
}

void wythoff_free_setup(Setup *setup)
{
    WythoffSetup *wythoff = setup;
    if (!wythoff)
        return;
    for (WythoffAxis axis = 0; axis < WYTHOFF_AXIS_COUNT; axis++)
        ranges_free(&wythoff->axes[axis]);
    sweep_free(&wythoff->sweep);
    expression_free(wythoff->move);
    expression_free(wythoff->terminal);
    free(wythoff->move_sets);
    free(wythoff);
}

WythoffConfig wythoff_config_at(const WythoffSetup *setup, int64_t number)
{
    int64_t places[SWEEP_MAX_AXES], values[WYTHOFF_AXIS_COUNT];
    size_t block = sweep_locate(&setup->sweep, number, places);
    places[WYTHOFF_AXIS_GAME] = (int64_t)block;
    for (WythoffAxis axis = 0; axis < WYTHOFF_AXIS_COUNT; axis++)
        values[axis] = ranges_at(&setup->axes[axis], places[axis]);

    WythoffConfig config = {
        .game =
            wythoff_game((WythoffName)values[WYTHOFF_AXIS_GAME], values[WYTHOFF_AXIS_PLAY],
                         values[WYTHOFF_AXIS_S], values[WYTHOFF_AXIS_T], values[WYTHOFF_AXIS_K]),
        .size = values[WYTHOFF_AXIS_SIZE],
        .height = values[WYTHOFF_AXIS_HEIGHT],
    };
    config.game.move = config.game.name == WYTHOFF_RULE ? setup->move : NULL;
    config.game.terminal = setup->terminal;
    config.game.p = values[WYTHOFF_AXIS_P];
    config.game.blocks = values[WYTHOFF_AXIS_BLOCKS];
    if (config.game.name == WYTHOFF_CUSTOM) {
        config.game.x_moves = setup->move_sets[values[WYTHOFF_AXIS_X_MOVES]];
        config.game.y_moves = setup->move_sets[values[WYTHOFF_AXIS_Y_MOVES]];
        config.game.restricted = values[WYTHOFF_AXIS_DIAGONAL];
    }
    config.kept_size = setup->keep < config.size ? setup->keep : config.size;
    /* A job that lists both plays has the values of normal play alone. */
    if (setup->grundy && !(config.game.misere && wythoff_axis_has(setup, WYTHOFF_AXIS_PLAY, false)))
        config.grundy_size = config.kept_size;
    return config;
}

WythoffSummaryRow wythoff_summary_numbers(const WythoffConfig *config, int64_t number)
{
    const WythoffGame *game = &config->game;
    return (WythoffSummaryRow){.config = number,
                               .s = game->s,
                               .t = game->t,
                               .k = game->name == WYTHOFF_MODULAR ? game->x_moves.modulus : -1,
                               .size = config->size,
                               .differs_x = -1,
                               .differs_y = -1,
                               .p = game->p,
                               .blocks = game->blocks,
                               .height = config->height ? config->height : -1};
}
