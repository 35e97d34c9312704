/* The rules of the (s,t)-Wythoff games. A position is two heaps (x, y). A rook move takes from one
 * heap. A diagonal move takes k >= 1 from x and l >= 1 from y, with max(k,l) < s*min(k,l) + t. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_RULES_H
#define GAMECENSUS_GAMES_WYTHOFF_RULES_H

#include <stddef.h>
#include <stdint.h>

#include "base/expression/expression.h"

/* Of s, t and K. Every coefficient of a formula then fits an int64_t. */
#define WYTHOFF_MAX_PARAMETER INT64_C(1000000000000000000)

enum { MOVE_SET_MAX_MODULUS = 1000, MOVE_SET_MAX_RESIDUES = 12, MOVE_SET_TEXT_SIZE = 72 };

/* The positive amounts that leave one of these remainders. */
typedef struct {
    int64_t modulus;
    int count;
    int16_t residues[MOVE_SET_MAX_RESIDUES]; /* ascending */
} MoveSet;

extern const MoveSet move_set_any;

/* Reads "any", "odd", "even" or "1or2mod5", in any letter case. Fails with STATUS_USAGE. */
bool move_set_parse(const char *text, MoveSet *set, Error *error);
/* Writes the set's one spelling, pads it with NULs, and returns `text`. */
char *move_set_format(const MoveSet *set, char text[MOVE_SET_TEXT_SIZE]);

/* Whether the set holds a positive amount. */
static inline bool move_set_has(const MoveSet *set, int64_t amount)
{
    int64_t remainder = amount % set->modulus;
    for (int i = 0; i < set->count; i++)
        if (set->residues[i] == remainder)
            return true;
    return false;
}

typedef enum {
    WYTHOFF_ST,
    WYTHOFF_MODULAR,
    WYTHOFF_ODD_ARBITRARY,
    WYTHOFF_ODD_ODD,
    WYTHOFF_ODD_EVEN,
    WYTHOFF_CUSTOM,
    WYTHOFF_RULE,
} WythoffName;

/* The words for a game's `name`, `misere` and `restricted`, each list ended by NULL. */
extern const char *const wythoff_names[], *const wythoff_plays[], *const wythoff_diagonals[];

typedef struct {
    WythoffName name; /* only formulas read this; solvers go by the rest */
    bool misere;
    int64_t s, t;
    MoveSet x_moves, y_moves; /* of the rook */
    bool restricted;          /* the diagonal's amounts must be in those sets too */
    /* Borrowed, or NULL. `move` replaces all the moves above. See referee.h for their names. */
    const Expression *move, *terminal;
    int64_t p;
    int64_t blocks; /* a position is P if at most this many of its options are; 0 in misere play */
} WythoffGame;

/* Whether the game is one of rook and diagonal moves, with no other rule. */
static inline bool wythoff_is_plain(const WythoffGame *game)
{
    return !game->move && !game->terminal && !game->blocks;
}

static inline bool wythoff_has_formula(const WythoffGame *game)
{
    return game->name < WYTHOFF_CUSTOM && wythoff_is_plain(game);
}

/* A named game; `k` counts only for WYTHOFF_MODULAR. The last two start with the moves of
 * WYTHOFF_ST, for the caller to change. */
WythoffGame wythoff_game(WythoffName name, bool misere, int64_t s, int64_t t, int64_t k);

/* Whether taking k from x and l from y is a rook or diagonal move. */
static inline bool wythoff_is_move(const WythoffGame *game, int64_t k, int64_t l)
{
    if (k < 0 || l < 0 || k + l == 0)
        return false;
    if (l == 0)
        return move_set_has(&game->x_moves, k);
    if (k == 0)
        return move_set_has(&game->y_moves, l);
    if ((k > l ? k : l) >= (__int128)game->s * (k > l ? l : k) + game->t)
        return false;
    return !game->restricted ||
           (move_set_has(&game->x_moves, k) && move_set_has(&game->y_moves, l));
}

#endif
