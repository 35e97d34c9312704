/* gamecensus export: print a table of a finished result. */
#include "cli/load.h"
#include "cli/output/output.h"

static bool export_stored(const StoredJob *stored, const Arguments *arguments, Error *error)
{
    if (!kind_find(stored->header.kind, error))
        return output_plain(arguments, stored, error);
    Job *job = load_with_flags(stored, arguments, error);
    bool done = job && output_result(job, stored, error);
    job_free(job);
    return done;
}

static bool export_run(const Arguments *arguments, Error *error)
{
    StoredJob *stored = stored_open(arguments->operands[0], READ_FILE, cli_notice, error);
    bool done = stored && export_stored(stored, arguments, error);
    stored_close(stored);
    return done;
}

const Command export_command = {
    .name = "export",
    .usage = "FILE.h5 [KEYS]",
    .help = "print a result as a table, CSV, JSON or a b-file",
    .details =
        "The output and sequence keys stored in the file apply, unless a flag overrides them.",
    .min_operands = 1,
    .max_operands = 1,
    .takes = TAKES_OUTPUT | TAKES_SEQUENCE,
    .run = export_run,
};
