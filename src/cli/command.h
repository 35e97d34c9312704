/* A command of the program, and its parsed arguments. A Command is plain data, which drives both
 * the parser and --help; commands.c lists them all. */
#ifndef GAMECENSUS_CLI_COMMAND_H
#define GAMECENSUS_CLI_COMMAND_H

#include "base/pairs.h"
#include "job/job.h"

typedef struct Command Command;

/* The roles of the job keys that a command takes as flags. */
enum {
    TAKES_IDENTITY = 1 << ROLE_IDENTITY,
    TAKES_RUNNING = 1 << ROLE_RUNNING,
    TAKES_OUTPUT = 1 << ROLE_OUTPUT,
    TAKES_SEQUENCE = 1 << ROLE_SEQUENCE,
    TAKES_ALL = TAKES_IDENTITY | TAKES_RUNNING | TAKES_OUTPUT | TAKES_SEQUENCE,
};

/* The texts that are not in a Pairs point into argv. */
typedef struct {
    const Command *command;
    const char **operands;
    size_t operand_count;
    const char *output; /* of -o, or NULL */
    char **rest;        /* what follows "--", for a command that `passes_on` */
    size_t rest_count;
    Pairs options; /* the command's own that were given, validated and canonical */
    Pairs keys;    /* the job keys under their exact names, with the values as typed: see load.h */
} Arguments;

struct Command {
    const char *name;
    const char *usage;   /* what follows the name: "FILE.h5... [KEYS]" */
    const char *help;    /* one short line, for the list of commands */
    const char *details; /* optional lines for its own --help, with no final newline */
    size_t min_operands, max_operands; /* SIZE_MAX for any number */
    const char *output;                /* one line on -o, or NULL where it is not taken */

    /* Its own flags. Their roles are ignored, and KEY_TEXT without `normalise` is kept as typed. */
    const Key *options;
    size_t option_count;

    unsigned takes;          /* TAKES_ bits */
    const char *kind;        /* whose keys it takes; NULL for any kind's */
    const char *const *only; /* optional, ended by NULL: it takes no other job keys than these */

    bool passes_on; /* what follows "--" goes to `rest`, and not to the operands */
    bool internal;  /* it serves the project's own scripts, so the list of commands omits it */
    bool parallel;  /* under a launcher, rank 0 alone runs it and the other ranks serve */
    bool (*computes)(
        const Arguments *arguments); /* optional: it is parallel only where this holds */

    /* On failure main prints the message, unless it is empty, and exits with the status. Main also
     * flushes standard output, and reports a failure to write it. */
    bool (*run)(const Arguments *arguments, Error *error);
};

/* Every command but the kinds' own, ended by NULL. */
extern const Command *const commands[];

/* The getters take the exact name of one of the command's options, and give its `fallback` where
 * it was not given. */
const char *option_text(const Arguments *arguments, const char *name); /* NULL with no value */
bool option_boolean(const Arguments *arguments, const char *name);     /* false with no value */
int64_t option_integer(const Arguments *arguments, const char *name);  /* 0 with no value */

/* Writes "gamecensus: ", the message and a newline to standard error. */
void cli_note(const char *format, ...) __attribute__((format(printf, 1, 2)));
void cli_notice(const char *message); /* the same, as the Notice that the store takes */

/* The path, to be freed, of a file or folder that is installed with the program: "jobs/oeis",
 * "slurm/job.sbatch" or "python". NULL on failure. */
char *data_path(const char *relative, Error *error);

#endif
