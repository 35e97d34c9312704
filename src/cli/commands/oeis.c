/* gamecensus oeis: list the catalogue, or compute one of its sequences. */
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "cli/catalogue.h"
#include "cli/commands/run.h"
#include "cli/load.h"
#include "cli/output/output.h"

typedef struct {
    char number[16], title[256];
} Listing;

static const Column listing_columns[] = {
    COLUMN_OF(Listing, number, COLUMN_TEXT),
    COLUMN_OF(Listing, title, COLUMN_TEXT),
};

static const Table listing_table = {"catalogue", listing_columns, LENGTH_OF(listing_columns),
                                    .row_size = sizeof(Listing)};

static bool list(const Arguments *arguments, Error *error)
{
    if (arguments->output || pairs_find(&arguments->keys, "to"))
        return error_set(error, STATUS_USAGE, "give an A-number; 'gamecensus oeis' lists them");
    Pairs entries = {0};
    if (!catalogue_list(&entries, error))
        return false;
    Listing *rows = alloc_zeroed(entries.count, sizeof *rows);
    for (size_t i = 0; i < entries.count; i++) {
        snprintf(rows[i].number, sizeof rows[i].number, "%s", entries.items[i].name);
        snprintf(rows[i].title, sizeof rows[i].title, "%s", entries.items[i].text);
    }
    bool done = output_rows(arguments, &listing_table, rows, entries.count, error);
    free(rows);
    pairs_free(&entries);
    return done;
}

static bool names_a_sequence(const Arguments *arguments)
{
    return arguments->operand_count;
}

static bool oeis_run(const Arguments *arguments, Error *error)
{
    if (!names_a_sequence(arguments))
        return list(arguments, error);
    char *path = catalogue_find(arguments->operands[0], error);
    if (!path)
        return false;
    Arguments as_bfile = *arguments;
    as_bfile.keys = (Pairs){0};
    pairs_add(&as_bfile.keys, "format", "bfile"); /* first, so that a flag overrides it */
    for (size_t i = 0; i < arguments->keys.count; i++)
        pairs_add(&as_bfile.keys, arguments->keys.items[i].name, arguments->keys.items[i].text);
    Job *job = load_job(path, &as_bfile, NULL, error);
    bool done = job && run_and_print(job, arguments->output, error);
    job_free(job);
    pairs_free(&as_bfile.keys);
    free(path);
    return done;
}

const Command oeis_command = {
    .name = "oeis",
    .usage = "[ANUMBER] [KEYS] [-o FILE.h5]",
    .help = "compute a catalogued OEIS sequence as a b-file, or list the catalogue",
    .details = "ANUMBER is A342947, a342947 or 342947. --to N sets the last index.",
    .max_operands = 1,
    .output = "also keep the result and its checkpoints in this file",
    .takes = TAKES_ALL,
    .parallel = true,
    .computes = names_a_sequence,
    .run = oeis_run,
};
