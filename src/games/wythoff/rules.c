#include "games/wythoff/rules.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/alloc.h"

const MoveSet move_set_any = {1, 1, {0}};
static const MoveSet odd = {2, 1, {1}}, even = {2, 1, {0}};

static const struct {
    const char *name;
    const MoveSet *set;
} named_sets[] = {{"any", &move_set_any}, {"odd", &odd}, {"even", &even}};

const char *const wythoff_names[] = {
    "st", "modular", "odd-arbitrary-nim", "odd-odd-nim", "odd-even-nim", "custom", "rule", NULL,
};
const char *const wythoff_plays[] = {"normal", "misere", NULL};
const char *const wythoff_diagonals[] = {"free", "restricted", NULL};

/* Steps over a word and the spaces around it, if it comes next. */
static bool take_word(const char **text, const char *word)
{
    const char *next = *text + strspn(*text, " \t");
    if (strncasecmp(next, word, strlen(word)) != 0)
        return false;
    next += strlen(word);
    *text = next + strspn(next, " \t");
    return true;
}

static bool take_number(const char **text, long *number)
{
    char *end;
    *text += strspn(*text, " \t");
    if (!isdigit((unsigned char)**text))
        return false;
    *number = strtol(*text, &end, 10); /* saturates, and is then refused as too large */
    *text = end + strspn(end, " \t");
    return true;
}

static bool not_a_move_set(const char *text, Error *error)
{
    return error_set(error, STATUS_USAGE,
                     "'%s' is not a move set: write any, odd, even, or remainders as in 1or2mod5",
                     text);
}

bool move_set_parse(const char *text, MoveSet *set, Error *error)
{
    for (size_t i = 0; i < LENGTH_OF(named_sets); i++) {
        const char *rest = text;
        if (take_word(&rest, named_sets[i].name) && !*rest) {
            *set = *named_sets[i].set;
            return true;
        }
    }
    bool listed[MOVE_SET_MAX_MODULUS] = {false};
    long number, largest = 0;
    const char *rest = text;
    do {
        if (!take_number(&rest, &number))
            return not_a_move_set(text, error);
        largest = number > largest ? number : largest;
        if (number < MOVE_SET_MAX_MODULUS)
            listed[number] = true;
    } while (take_word(&rest, "or"));
    if (!take_word(&rest, "mod") || !take_number(&rest, &number) || *rest)
        return not_a_move_set(text, error);
    if (number < 1 || number > MOVE_SET_MAX_MODULUS)
        return error_set(error, STATUS_USAGE, "the modulus of '%s' must be from 1 to %d", text,
                         MOVE_SET_MAX_MODULUS);
    if (largest >= number)
        return error_set(error, STATUS_USAGE, "the remainders of '%s' must be from 0 to %ld", text,
                         number - 1);
    *set = (MoveSet){.modulus = number};
    for (int residue = 0; residue < number; residue++) {
        if (!listed[residue])
            continue;
        if (set->count == MOVE_SET_MAX_RESIDUES)
            return error_set(error, STATUS_USAGE, "'%s' lists more than %d remainders, the limit",
                             text, MOVE_SET_MAX_RESIDUES);
        set->residues[set->count++] = (int16_t)residue;
    }
    return true;
}

char *move_set_format(const MoveSet *set, char text[MOVE_SET_TEXT_SIZE])
{
    memset(text, 0, MOVE_SET_TEXT_SIZE);
    for (size_t i = 0; i < LENGTH_OF(named_sets); i++) {
        const MoveSet *named = named_sets[i].set;
        if (set->modulus == named->modulus && set->count == 1 &&
            set->residues[0] == named->residues[0])
            return memcpy(text, named_sets[i].name, strlen(named_sets[i].name));
    }
    size_t length = 0;
    for (int i = 0; i < set->count; i++)
        length += snprintf(text + length, MOVE_SET_TEXT_SIZE - length, "%s%d", i ? "or" : "",
                           set->residues[i]);
    snprintf(text + length, MOVE_SET_TEXT_SIZE - length, "mod%" PRId64, set->modulus);
    return text;
}

WythoffGame wythoff_game(WythoffName name, bool misere, int64_t s, int64_t t, int64_t k)
{
    WythoffGame game = {name, misere, s, t, move_set_any, move_set_any, .restricted = false};
    switch (name) {
    case WYTHOFF_MODULAR:
        game.x_moves = game.y_moves = (MoveSet){k, 1, {0}};
        game.restricted = true;
        break;
    case WYTHOFF_ODD_ARBITRARY:
        game.x_moves = odd;
        break;
    case WYTHOFF_ODD_ODD:
        game.x_moves = game.y_moves = odd;
        break;
    case WYTHOFF_ODD_EVEN:
        game.x_moves = odd;
        game.y_moves = even;
        break;
    case WYTHOFF_ST:
    case WYTHOFF_CUSTOM:
    case WYTHOFF_RULE:
        break;
    }
    return game;
}
