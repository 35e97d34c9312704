/* gamecensus export: print a table of a finished result. */
#include "cli/load.h"
#include "cli/output/output.h"

static bool export_record(const Record *record, const Arguments *arguments, Error *error)
{
    if (!kind_find(record->header.kind, error))
        return output_plain(arguments, record, error);
    Job *job = load_stored(record, arguments, error);
    bool done = job && output_result(job, record, error);
    job_free(job);
    return done;
}

static bool export_run(const Arguments *arguments, Error *error)
{
    Record *record = record_open(arguments->operands[0], READ_FILE, cli_notice, error);
    bool done = record && export_record(record, arguments, error);
    record_close(record);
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
