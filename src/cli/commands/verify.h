/* What other commands need of verify. */
#ifndef GAMECENSUS_CLI_COMMANDS_VERIFY_H
#define GAMECENSUS_CLI_COMMANDS_VERIFY_H

#include "base/error.h"

/* A Key's `normalise` for a share of the units: "5", "0.5" or "5%", above 0 and at most 100. */
char *verify_normalise_percent(const char *text, Error *error);

#endif
