/* Tables on standard output, as a job's output and sequence keys ask. */
#ifndef GAMECENSUS_CLI_OUTPUT_OUTPUT_H
#define GAMECENSUS_CLI_OUTPUT_OUTPUT_H

#include "base/table.h"
#include "cli/command.h"
#include "store/stored_job.h"

/* Prints from a complete record of `job`. A closed pipe ends it early, and is no failure. */
bool output_result(const Job *job, const StoredJob *stored, Error *error);

/* Compares a complete record with the file `other`. That is another result, whose shared rows are
 * compared; or an engine's output, if the job prints the table `divide`; or else a b-file, whose
 * terms are held against the job's sequence. Says on standard output how much agrees. A difference
 * is STATUS_MISMATCH, and having nothing in common STATUS_USAGE. */
bool output_against(const Job *job, const StoredJob *stored, const char *other, Error *error);

/* Prints rows held in memory, as the flags of the output keys ask. A command that uses
 * this sets `takes` to include TAKES_OUTPUT. With `format: table`, a single row is printed
 * downwards, one column a line. */
bool output_rows(const Arguments *arguments, const Table *table, const void *rows, size_t count,
                 Error *error);

/* The same for rows that are in the order of their `config`, by which the summary of a complete
 * sweep is joined to them. A single row is printed like any other. */
bool output_beside(const Arguments *arguments, const StoredJob *stored, const Table *table,
                   const void *rows, size_t count, Error *error);

/* Prints in the same way from a complete record that is of no registered kind, as a check is. */
bool output_plain(const Arguments *arguments, const StoredJob *stored, Error *error);

#endif
