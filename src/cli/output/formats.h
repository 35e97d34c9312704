/* The formats that print whole rows: table, csv and json. */
#ifndef GAMECENSUS_CLI_OUTPUT_FORMATS_H
#define GAMECENSUS_CLI_OUTPUT_FORMATS_H

#include "cli/output/scan.h"

/* Prints a view in its format, which is one of the three. */
bool format_rows(const RowSource *source, const View *view, Error *error);

#endif
