/* Every command. */
#include "base/word.h"
#include "cli/arguments.h"
#include "cli/commands/run.h"
#include "cli/load.h"
#include "job/job.h"

extern const Command run_command;
extern const Command plan_command;
extern const Command verify_command;
extern const Command submit_command;
extern const Command export_command;
extern const Command plot_command;
extern const Command oeis_command;
extern const Command lines_command;
extern const Command status_command;
extern const Command merge_command;
extern const Command query_command;
extern const Command guess_command;
extern const Command batch_command;

/* One to a line, in the order of --help. */
/* clang-format off */

const Command *const commands[] = {
    &run_command,
    &plan_command,
    &verify_command,
    &export_command,
    &plot_command,
    &oeis_command,
    &lines_command,
    &submit_command,
    &status_command,
    &merge_command,
    &query_command,
    &guess_command,
    &batch_command,
    NULL,
};
/* clang-format on */

static bool kind_run(const Arguments *arguments, Error *error)
{
    Job *job = load_flags(arguments, error);
    bool done = job && run_and_print(job, arguments->output, error);
    job_free(job);
    return done;
}

static Command kind_command(const Kind *kind)
{
    return (Command){
        .name = kind->name,
        .usage = "[KEYS] [-o FILE.h5]",
        .help = kind->help,
        .output = "keep the result and its checkpoints in this file, or resume it",
        .takes = TAKES_ALL,
        .kind = kind->name,
        .parallel = true,
        .run = kind_run,
    };
}

bool command_find(const char *name, Command *command, Error *error)
{
    Guess guess = {.typed = name};
    for (const Kind *const *kind = kinds; *kind; kind++)
        if (guess_offer(&guess, (*kind)->name)) {
            *command = kind_command(*kind);
            return true;
        }
    for (const Command *const *other = commands; *other; other++)
        if (guess_offer(&guess, (*other)->name)) {
            *command = **other;
            return true;
        }
    guess_explain(&guess, "command", error);
    return false;
}
