/* gamecensus query: who wins a Wythoff game from one position, and by which move. */
#include <stdio.h>
#include <stdlib.h>

#include "cli/load.h"
#include "games/wythoff/query.h"
#include "kinds/wythoff/setup.h"

static bool is_one_game(const Job *job, Error *error)
{
    const WythoffSetup *setup = job_setup(job);
    for (WythoffAxis axis = 0; axis < WYTHOFF_AXIS_COUNT; axis++)
        if (ranges_length(&setup->axes[axis]) > 1) {
            error_format(error, STATUS_USAGE, "a query is about one game, so give one value");
            return job_blame(job, wythoff_keys[axis].name, error);
        }
    return true;
}

static bool print_answer(const Job *job, const char *x, const char *y, Error *error)
{
    WythoffGame game = wythoff_config_at(job_setup(job), 0).game;
    WythoffAnswer answer;
    if (!wythoff_query_text(&game, x, y, &answer, error))
        return false;
    if (answer.outcome == WYTHOFF_N)
        printf("N %s %s\n", answer.x, answer.y);
    else
        puts(answer.outcome == WYTHOFF_P ? "P" : "N");
    free(answer.x);
    free(answer.y);
    return true;
}

static bool run_query(const Arguments *arguments, Error *error)
{
    Job *job = load_flags(arguments, error);
    bool ok = job && is_one_game(job, error) &&
              print_answer(job, arguments->operands[0], arguments->operands[1], error);
    job_free(job);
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
                                  "move", "terminal", "p", "blocks", NULL},
    .run = run_query,
};
