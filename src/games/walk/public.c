/* The calls of include/gamecensus/walk.h. */
#include "gamecensus/walk.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/word.h"
#include "games/walk/walk.h"

static bool find_board(const char *name, WalkBoard *board, Error *error)
{
    Guess guess = {.typed = name ? name : ""};
    for (*board = 0; *board < BOARD_COUNT; ++*board)
        if (guess_offer(&guess, walk_board_names[*board]))
            return true;
    guess_explain(&guess, "board", error);
    return false;
}

static bool within(const char *name, int64_t value, int64_t min, int64_t max, Error *error)
{
    return (value >= min && value <= max) ||
           error_set(error, STATUS_USAGE, "%s is %" PRId64 ", outside %" PRId64 "..%" PRId64, name,
                     value, min, max);
}

static bool check_numbers(const WalkRules *rules, Error *error)
{
    return within("m", rules->leaper.parts[0].m, 0, BOARD_MAX_LEAP, error) &&
           within("n", rules->leaper.parts[0].n, rules->leaper.parts[0].m == 0, BOARD_MAX_LEAP,
                  error) &&
           within("start", rules->starts[0], 1, BOARD_MAX_START, error) &&
           within("max_terms", rules->max_terms, 1, INT64_MAX, error);
}

static bool store_square(void *squares, const WalkTerm *term, Error *error)
{
    (void)error;
    ((int64_t *)squares)[term->n - 1] = term->square;
    return true;
}

int gamecensus_walk(const char *board, int64_t m, int64_t n, int64_t start, int64_t max_terms,
                    int64_t *squares, gamecensus_walk_end *walk, char *message, size_t message_size)
{
    WalkRules rules = {
        .leaper = {1, {{m, n}}},
        .choose = CHOOSE_LABEL,
        .visits = 1,
        .max_terms = max_terms,
        .piece_count = 1,
        .starts = {start},
    };
    uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 2;
    WalkMeans means = {memory, .observe = squares ? store_square : NULL, .context = squares};
    WalkResult result;
    Error error;
    if (!find_board(board, &rules.board, &error) || !check_numbers(&rules, &error) ||
        !walk_fast(&rules, &means, &result, &error)) {
        snprintf(message, message_size, "%s", error.message);
        return (int)error.status;
    }
    *walk = (gamecensus_walk_end){result.merged.terms, result.merged.last, result.largest,
                                  result.merged.status == WALK_TRAPPED};
    return 0;
}

int64_t gamecensus_walk_label(const char *board, int64_t x, int64_t y)
{
    WalkBoard found;
    Point point = {x, y};
    if (!find_board(board, &found, &(Error){0}) || !board_within_reach(point) ||
        !board_holds(found, point))
        return -1;
    return board_label(found, point);
}
