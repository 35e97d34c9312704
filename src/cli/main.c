/* The one place that prints an error and exits. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/version.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "run/rank/ranks.h"

/* Only a command that computes joins the ranks, since a process can start MPI only once. But so
 * does a mistaken one, so that under a launcher only rank 0 complains of it. `arguments` are NULL
 * then, and `error` says why. */
static bool run_on_ranks(const Arguments *arguments, int count, char **words, Error *error)
{
    if (!ranks_join(count, words, error))
        return false;
    if (ranks_is_master())
        return arguments && arguments->command->run(arguments, error);
    ranks_serve();
    return true;
}

/* `words` begins with the command's name. */
static bool run_command_line(const Command *command, int count, char **words, Error *error)
{
    if (arguments_ask_help(count - 1, words + 1)) {
        help_command(command);
        return true;
    }
    Arguments arguments;
    bool done = arguments_parse(command, count - 1, words + 1, &arguments, error);
    if (command->parallel && (!done || !command->computes || command->computes(&arguments)))
        done = run_on_ranks(done ? &arguments : NULL, count, words, error);
    else
        done = done && command->run(&arguments, error);
    arguments_free(&arguments);
    return done;
}

/* What there is to do when the first word names no command. `error` says so already. */
static bool run_without_command(int count, char **words, Error *error)
{
    Command command;
    if (!count) {
        help_program(stderr);
        return error_set(error, STATUS_USAGE, "give a command");
    }
    if (!strcmp(words[0], "--version")) {
        printf("gamecensus %s (commit %s)\n", GAMECENSUS_VERSION, GAMECENSUS_COMMIT);
        return true;
    }
    if (strcmp(words[0], "help") != 0 && !arguments_ask_help(1, words))
        return run_on_ranks(NULL, count, words, error);
    if (count == 1)
        help_program(stdout);
    else if (command_find(words[1], &command, error))
        help_command(&command);
    else
        return false;
    return true;
}

static bool run_program(int count, char **words, Error *error)
{
    Command command;
    bool known = count && command_find(words[0], &command, error);
    return known ? run_command_line(&command, count, words, error)
                 : run_without_command(count, words, error);
}

static bool flush_output(Error *error)
{
    if ((fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE)
        return true;
    return error_set(error, STATUS_FAILED, "cannot write the output: %s", strerror(errno));
}

int main(int argc, char **argv)
{
    /* mpirun gives a rank a terminal, and is slow to pass it on line by line. */
    static char buffer[1 << 16];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    Error error = {STATUS_OK, ""};
    bool done = run_program(argc - 1, argv + 1, &error) && flush_output(&error);
    fflush(stdout);
    if (!done && *error.message)
        cli_note("%s", error.message);
    return ranks_leave(done ? STATUS_OK : (int)error.status, cli_notice);
}
