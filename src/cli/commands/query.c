/* gamecensus query: who wins a Wythoff game from one position, and by which move. */
#include <stdio.h>

#include "cli/load.h"
#include "games/wythoff/heap.h"
#include "games/wythoff/query.h"
#include "kinds/wythoff/setup.h"

static bool load_game(const Arguments *arguments, WythoffGame *game, Error *error)
{
    Job *job = load_flags(arguments, error);
    if (!job)
        return false;
    const WythoffSetup *setup = job_setup(job);
    bool ok = true;
    for (WythoffAxis axis = 0; ok && axis < WYTHOFF_AXIS_COUNT; axis++)
        if (ranges_length(&setup->axes[axis]) > 1) {
            error_format(error, STATUS_USAGE, "a query is about one game, so give one value");
            ok = job_blame(job, wythoff_keys[axis].name, error);
        }
    if (ok)
        *game = wythoff_config_at(setup, 0).game;
    job_free(job);
    return ok;
}

static bool run_query(const Arguments *arguments, Error *error)
{
    WythoffGame game;
    WythoffOutcome outcome;
    mpz_t x, y;
    mpz_inits(x, y, NULL);
    bool ok = load_game(arguments, &game, error) && heap_parse(arguments->operands[0], x, error) &&
              heap_parse(arguments->operands[1], y, error) &&
              wythoff_query(&game, x, y, &outcome, error);
    if (ok && outcome == WYTHOFF_N)
        gmp_printf("N %Zd %Zd\n", x, y);
    else if (ok)
        puts(outcome == WYTHOFF_P ? "P" : "N");
    mpz_clears(x, y, NULL);
    return ok;
}

const Command query_command = {
    .name = "query",
    .usage = "[KEYS] X Y",
    .help = "say who wins a Wythoff game from heaps of any length, and how",
    .details = "Prints \"P\" if the player to move loses, or \"N X2 Y2\" with the heaps after a "
               "winning move.\nIn misere play a position with no move prints \"N\" alone.",
    .min_operands = 2,
    .max_operands = 2,
    .takes = TAKES_IDENTITY,
    .kind = "wythoff",
    .only = (const char *const[]){"game", "play", "s", "t", "k", "x-moves", "y-moves", "diagonal",
                                  NULL},
    .run = run_query,
};
