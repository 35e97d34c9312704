/* Printing text so that it stays text in each format, whatever marks it holds. */
#ifndef GAMECENSUS_CLI_OUTPUT_ESCAPE_H
#define GAMECENSUS_CLI_OUTPUT_ESCAPE_H

void print_csv_text(const char *text);
void print_json_text(const char *text); /* with its quotes */

/* For a cell of a table, so a line break becomes a space. */
void print_latex_text(const char *text);
void print_markdown_text(const char *text);

#endif
