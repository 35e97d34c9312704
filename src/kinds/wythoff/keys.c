/* The keys of the `wythoff` kind. */
#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "base/word.h"
#include "games/wythoff/referee.h"
#include "kinds/wythoff/setup.h"

static char *normalise_moves(const char *text, Error *error)
{
    MoveSet set;
    char canonical[MOVE_SET_TEXT_SIZE];
    if (!move_set_parse(text, &set, error))
        return NULL;
    return alloc_printf("%s", move_set_format(&set, canonical));
}

static char *normalise_keep(const char *text, Error *error)
{
    int64_t keep;
    if (word_same(text, "all"))
        return alloc_printf("all");
    if (parse_integer(text, 0, WYTHOFF_MAX_SIZE, &keep, error))
        return alloc_printf("%" PRId64, keep);
    error_prepend(error, "give 'all' or the side of a corner");
    return NULL;
}

static const char *const parameters[] = {"s", "t", "k", "size", "p", "blocks", "height", NULL};

const Key wythoff_keys[] = {
    {"game", KEY_WORD_LIST, ROLE_IDENTITY, .fallback = "st", .choices = wythoff_names,
     .help = "which moves are allowed"},
    {"play", KEY_WORD_LIST, ROLE_IDENTITY, .fallback = "normal", .choices = wythoff_plays,
     .help = "the last mover wins in normal play, and loses in misere play"},
    {"s", KEY_INTEGER_LIST, ROLE_IDENTITY, .fallback = "1", .min = 1, .max = WYTHOFF_MAX_PARAMETER,
     .help = "a move may take a and b >= a from the two heaps if b < s*a + t"},
    {"t", KEY_INTEGER_LIST, ROLE_IDENTITY, .fallback = "1", .min = 1, .max = WYTHOFF_MAX_PARAMETER,
     .help = "the t of that rule"},
    {"k", KEY_INTEGER_LIST, ROLE_IDENTITY, .fallback = "1", .min = 1, .max = WYTHOFF_MAX_PARAMETER,
     .help = "for the game 'modular': every amount is a multiple of this"},
    {"x-moves", KEY_TEXT_LIST, ROLE_IDENTITY, .fallback = "any", .normalise = normalise_moves,
     .help = "for 'custom': what may be taken from x alone: any, odd, even, or as in 1or2mod5"},
    {"y-moves", KEY_TEXT_LIST, ROLE_IDENTITY, .fallback = "any", .normalise = normalise_moves,
     .help = "for 'custom': what may be taken from y alone"},
    {"diagonal", KEY_WORD_LIST, ROLE_IDENTITY, .fallback = "free", .choices = wythoff_diagonals,
     .help = "for 'custom': whether a move on both heaps must keep to those two sets"},
    {"size", KEY_INTEGER_LIST, ROLE_IDENTITY, .fallback = "1000", .min = 1, .max = WYTHOFF_MAX_SIZE,
     .help = "solve the positions with both heaps below this"},
    {"p", KEY_INTEGER_LIST, ROLE_IDENTITY, .fallback = "0", .min = -WYTHOFF_MAX_PARAMETER,
     .max = WYTHOFF_MAX_PARAMETER, .help = "a free parameter for 'move' and 'terminal'"},
    {"blocks", KEY_INTEGER_LIST, ROLE_IDENTITY, .fallback = "0", .max = WYTHOFF_MAX_SIZE,
     .help = "the player who has just moved may forbid so many options"},
    {"height", KEY_INTEGER_LIST, ROLE_IDENTITY, .min = 1, .max = WYTHOFF_MAX_SIZE,
     .help = "solve only the positions with x below this"},
    {"move", KEY_EXPRESSION, ROLE_IDENTITY, .names = wythoff_move_names, .states_rule = true,
     .help = "for the game 'rule': taking dx from x and dy from y is a move if this is true"},
    {"terminal", KEY_EXPRESSION, ROLE_IDENTITY, .names = wythoff_terminal_names,
     .states_rule = true, .help = "no move leaves a position (x, y) for which this is true"},
    SWEEP_ONLY_KEY(parameters),
    {"keep", KEY_TEXT, ROLE_IDENTITY, .normalise = normalise_keep,
     .help = "store the rows with both heaps below this (default: all, but 0 in a sweep)"},
    {"grundy", KEY_BOOLEAN, ROLE_IDENTITY, .fallback = "false",
     .help = "store the Sprague-Grundy values of the kept positions"},
};

void wythoff_give_parameters(const void *setup, int64_t number, Integer *values)
{
    WythoffConfig config = wythoff_config_at(setup, number);
    WythoffSummaryRow row = wythoff_summary_numbers(&config, number);
    memcpy(values, (Integer[]){row.s, row.t, row.k, row.size, row.p, row.blocks, row.height},
           (LENGTH_OF(parameters) - 1) * sizeof *values);
}
