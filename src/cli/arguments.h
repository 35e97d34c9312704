/* From the words of a command line to a command and its Arguments. Failures are STATUS_USAGE. */
#ifndef GAMECENSUS_CLI_ARGUMENTS_H
#define GAMECENSUS_CLI_ARGUMENTS_H

#include "cli/command.h"

/* The command of that name: a kind's own, or one of `commands`. */
bool command_find(const char *name, Command *command, Error *error);

/* Whether the command takes a job key as a flag. `kind` is NULL for a common key. */
bool command_takes(const Command *command, const Kind *kind, const Key *key);

/* These take the words after the command's name. */
bool arguments_ask_help(int count, char **words);
/* Borrows the command and the words. Call arguments_free after a failure too. */
bool arguments_parse(const Command *command, int count, char **words, Arguments *arguments,
                     Error *error);
void arguments_free(Arguments *arguments);

#endif
