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

enum { MOST_INCHES = 100 };

/* The keys that a file may have stored. They are options here, for the sake of their help. */
static const char *const row_keys[] = {"table", "column", "where"};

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

/* The stored job, or for PGN one with no keys of its own. */
static Job *load_source(const char *path, Error *error)
{
    static const Kind games = {.name = "plot"};
    const char *ending = strrchr(path, '.');
    if (ending && !strcasecmp(ending, ".pgn")) {
        if (access(path, R_OK) == 0)
            return job_new(&games);
        error_format(error, STATUS_USAGE, "%s: cannot read it: %s", path, strerror(errno));
        return NULL;
    }
    StoredJob *stored = stored_open(path, READ_FILE, cli_notice, error);
    Job *job = stored ? load_stored(stored, error) : NULL;
    stored_close(stored);
    return job;
}

/* Python judges them, since the table that it draws by default is not the one that is printed by
 * default. */
static bool apply_row_keys(Job *job, const Arguments *arguments, Error *error)
{
    if (job_kind(job)->schemes && job_leaves_table(job, option_text(arguments, "table")))
        job_forget_table(job);
    for (size_t i = 0; i < LENGTH_OF(row_keys); i++) {
        const char *text = option_text(arguments, row_keys[i]);
        if (text && !job_set(job, row_keys[i], text, NULL, error))
            return false;
    }
    return true;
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

/* A command line, ended by NULL. Its first word is left for the Python that will run it. */
typedef struct {
    char **words;
    size_t count;
} CommandLine;

static void append(CommandLine *line, char *word)
{
    line->words = (char **)alloc_resize((void *)line->words, line->count + 2, sizeof *line->words);
    line->words[line->count++] = word;
    line->words[line->count] = NULL;
}

/* As `read_request` in the package takes them. */
static void append_settings(CommandLine *line, const Job *job, const Arguments *arguments)
{
    if (job_text(job, "table"))
        append(line, alloc_printf("table=%s", job_text(job, "table")));
    for (size_t key = 1; key < LENGTH_OF(row_keys); key++)
        for (size_t i = 0; i < job_item_count(job, row_keys[key]); i++)
            append(line, alloc_printf("%s=%s", row_keys[key], job_item(job, row_keys[key], i)));
    const Command *command = arguments->command;
    for (size_t i = LENGTH_OF(row_keys); i < command->option_count; i++) {
        const char *name = command->options[i].name, *text = option_text(arguments, name);
        if (text)
            append(line, alloc_printf("%s=%s", name, text));
    }
}

static bool draw(const Job *job, const Arguments *arguments, Error *error)
{
    char *package = data_path("python", error);
    if (!package)
        return false;
    char *program = realpath("/proc/self/exe", NULL);
    if (program)
        setenv("GAMECENSUS", program, 1); /* the package asks it for the values of expressions */
    free(program);

    CommandLine line = {0};
    append(&line, NULL);
    append(&line, alloc_printf("-B"));
    append(&line, package);
    append(&line, alloc_printf("%s", arguments->operands[0]));
    append(&line, alloc_printf("%s", arguments->output));
    append_settings(&line, job, arguments);
    bool done = run_python((const char **)line.words, error);
    for (size_t i = 1; i < line.count; i++)
        free(line.words[i]);
    free((void *)line.words);
    return done;
}

static bool plot_run(const Arguments *arguments, Error *error)
{
    if (!check_picture(arguments->output, error))
        return false;
    Job *job = load_source(arguments->operands[0], error);
    bool done = job && apply_row_keys(job, arguments, error) && draw(job, arguments, error);
    job_free(job);
    return done;
}

static char *normalise_figure_size(const char *text, Error *error)
{
    char *end;
    double width = strtod(text, &end), height = 0;
    end += strspn(end, " ");
    size_t times = *end == 'x' || *end == 'X' ? 1 : strncmp(end, "\u00d7", 2) == 0 ? 2 : 0;
    if (times)
        height = strtod(end + times, &end);
    if (width >= 1 && width <= MOST_INCHES && height >= 1 && height <= MOST_INCHES &&
        !end[strspn(end, " ")])
        return alloc_printf("%gx%g", width, height);
    error_format(error, STATUS_USAGE,
                 "'%.80s' is not a width and a height in inches, each from 1 to %d, as in 6x4.5",
                 text, MOST_INCHES);
    return NULL;
}

static const Key options[] = {
    {"table", KEY_TEXT, .help = "the table to draw (default: the result's natural picture)"},
    {"column", KEY_TEXT, .help = "the column or expression that a sweep shows, or the one curve"},
    {"where", KEY_TEXT, .help = "COLUMN=VALUE or an expression: draw only such rows; may repeat"},
    {"to", KEY_INTEGER, .min = INT64_MIN, .max = INT64_MAX,
     .help = "draw only as far as this term, heap, swept value or game"},
    {"together", KEY_BOOLEAN, .help = "draw a walk's pieces on one board"},
    {"title", KEY_TEXT, .help = "the title, in place of the usual one; '' for none"},
    {"figure-size", KEY_TEXT, .normalise = normalise_figure_size,
     .help = "WxH: the width and height in inches, such as 6x4.5"},
    {"dpi", KEY_INTEGER, .fallback = "130", .min = 10, .max = 2400, .help = "dots to an inch"},
};

const Command plot_command = {
    .name = "plot",
    .usage = "FILE.h5|GAMES.pgn [OPTIONS] -o PICTURE",
    .help = "draw a result, or the last positions of games",
    .details = "The default is the result's natural picture; --table units shows the load on each\n"
               "rank. It uses the Python named by GAMECENSUS_PYTHON, else the first python3 that\n"
               "has h5py and matplotlib. A diagram also needs python-chess.",
    .min_operands = 1,
    .max_operands = 1,
    .output = "the picture to write: .png, .svg or .pdf",
    .options = options,
    .option_count = LENGTH_OF(options),
    .takes = TAKES_RUNNING,
    .only = (const char *const[]){"quiet", NULL},
    .run = plot_run,
};
