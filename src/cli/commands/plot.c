/* gamecensus plot: settles which rows to draw, and has the Python package draw them. */
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "cli/load.h"
#include "job/stored.h"

/* A Python that cannot draw exits with the first, from src/analysis/__main__.py. The second is
 * that of a program that could not be started. */
enum { LACKS_PACKAGES = 69, NOT_STARTED = 127 };

static const char *const plot_keys[] = {"table", "column", "where", NULL};

static bool check_picture(const char *path, Error *error)
{
    if (!path)
        return error_set(error, STATUS_USAGE, "plot needs -o PICTURE.png, .svg or .pdf");
    static const char *const endings[] = {".png", ".svg", ".pdf"};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < LENGTH_OF(endings); i++)
        if (!strcasecmp(ending, endings[i]))
            return true;
    return error_set(error, STATUS_USAGE, "-o %s: the name must end in .png, .svg or .pdf", path);
}

/* The stored job with the flags applied. Python judges them, since the table that it draws by
 * default is not the one that is printed by default. */
static Job *load_choice(const char *path, const Pairs *flags, Error *error)
{
    StoredJob *stored = stored_open(path, READ_FILE, cli_notice, error);
    Job *job = stored ? load_stored(stored, error) : NULL;
    stored_close(stored);
    if (job && job_leaves_table(job, pairs_find(flags, "table")))
        job_forget_table(job);
    for (size_t i = 0; job && i < flags->count; i++)
        if (!job_set(job, flags->items[i].name, flags->items[i].text, NULL, error)) {
            job_free(job);
            job = NULL;
        }
    return job;
}

/* The exit status of a command, as a shell would give it. */
static int exit_status_of(const char *const *command)
{
    pid_t child;
    int status;
    if (posix_spawnp(&child, command[0], NULL, NULL, (char *const *)command, environ) != 0)
        return NOT_STARTED;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return STATUS_FAILED;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static bool could_not_draw(int status)
{
    return status == LACKS_PACKAGES || status == NOT_STARTED;
}

/* Tries each python3 along PATH as command[0], and then the system's. */
static int run_any_python(const char **command)
{
    const char *path = getenv("PATH");
    char *folders = alloc_printf("%s:/usr/bin", path ? path : ""), *rest;
    int status = NOT_STARTED;
    for (char *folder = strtok_r(folders, ":", &rest); folder && could_not_draw(status);
         folder = strtok_r(NULL, ":", &rest)) {
        char *python = alloc_printf("%s/python3", folder);
        command[0] = python;
        status = exit_status_of(command);
        free(python);
    }
    free(folders);
    return status;
}

static bool run_python(const char **command, Error *error)
{
    const char *named = command[0] = getenv("GAMECENSUS_PYTHON");
    bool chosen = named && *named;
    int status = chosen ? exit_status_of(command) : run_any_python(command);
    if (chosen && status == NOT_STARTED)
        return error_set(error, STATUS_USAGE, "GAMECENSUS_PYTHON: cannot run '%s'", named);
    if (could_not_draw(status))
        return error_set(error, STATUS_USAGE,
                         "plot needs Python 3.9 or later with h5py and matplotlib, and %s%s. "
                         "Install them with 'pip install h5py matplotlib' or 'apt install "
                         "python3-h5py python3-matplotlib', or set GAMECENSUS_PYTHON to a Python "
                         "that has them",
                         chosen ? named : "found none", chosen ? " is not one" : "");
    if (status == STATUS_FAILED || status == STATUS_USAGE)
        return error_set(error, (Status)status, "%s", ""); /* Python has said why */
    return !status || error_set(error, STATUS_FAILED, "Python ended with status %d", status);
}

static const char *text_or_empty(const Job *job, const char *key)
{
    const char *text = job_text(job, key);
    return text ? text : "";
}

static bool plot_run(const Arguments *arguments, Error *error)
{
    const char *path = arguments->operands[0];
    if (!check_picture(arguments->output, error))
        return false;
    Job *job = load_choice(path, &arguments->keys, error);
    if (!job)
        return false;
    char *package = data_path("python", error);
    const char *command[] = {"python3",
                             "-B",
                             package,
                             path,
                             arguments->output,
                             text_or_empty(job, "table"),
                             text_or_empty(job, "column"),
                             text_or_empty(job, "where"),
                             NULL};
    bool done = package && run_python(command, error);
    free(package);
    job_free(job);
    return done;
}

const Command plot_command = {
    .name = "plot",
    .usage = "FILE.h5 [KEYS] -o PICTURE",
    .help = "draw a result",
    .details = "The default is the result's natural picture; --table units shows the load on each\n"
               "rank. It uses the Python named by GAMECENSUS_PYTHON, else the first python3 that\n"
               "has h5py and matplotlib.",
    .min_operands = 1,
    .max_operands = 1,
    .output = "the picture to write: .png, .svg or .pdf",
    .takes = TAKES_OUTPUT,
    .only = plot_keys,
    .run = plot_run,
};
