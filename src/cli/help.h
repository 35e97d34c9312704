/* --help, from the tables of commands and keys. The man page and the completion are made from this
 * text, and rely on its shape: headings end in ':' and entries begin with two spaces. */
#ifndef GAMECENSUS_CLI_HELP_H
#define GAMECENSUS_CLI_HELP_H

#include <stdio.h>

#include "cli/command.h"

void help_program(FILE *stream);
void help_command(const Command *command); /* on standard output */

#endif
