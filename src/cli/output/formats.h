/* Rows as an aligned table, CSV, JSON, LaTeX or Markdown. */
#ifndef GAMECENSUS_CLI_OUTPUT_FORMATS_H
#define GAMECENSUS_CLI_OUTPUT_FORMATS_H

#include "cli/output/scan.h"

/* In the format of the scan's view, which is no sequence. */
bool format_rows(Scan *scan, Error *error);

#endif
