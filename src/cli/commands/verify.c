/* The verify command: each check that passes prints a line, and the first that fails ends it. */
#include "cli/commands/verify.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "cli/load.h"
#include "cli/output/output.h"
#include "cli/progress.h"
#include "run/recompute.h"
#include "run/regather.h"
#include "run/stored.h"

char *verify_normalise_percent(const char *text, Error *error)
{
    char *end;
    double percent = strtod(text, &end);
    end += strspn(end, " ");
    if (percent > 0 && percent <= 100 && (!*end || strcmp(end, "%") == 0))
        return alloc_printf("%.15g", percent);
    error_format(error, STATUS_USAGE, "'%.80s' is not a percentage above 0 and up to 100", text);
    return NULL;
}

static bool report_check(const StoredJob *check, const char *path, Error *error)
{
    CheckSummary found;
    if (!recompute_summarise(check, &found, error))
        return false;
    const CheckRow *first = &found.first_difference;
    if (found.differing)
        return error_set(error, STATUS_MISMATCH,
                         "%s: unit %" PRId64 " differs between the kernels '%s' and '%s' (%zu of "
                         "%zu sampled units differ; seed %s)",
                         path, first->unit, first->first_kernel, first->kernel, found.differing,
                         found.units, found.seed);
    printf("sample: %zu %s when computed again by %s (seed %s)\n", found.units,
           found.units == 1 ? "unit agrees" : "units agree", found.kernels, found.seed);
    if (found.corner[0])
        printf("sample: only a corner was computed again: %s\n", found.corner);
    if (found.same_kernel)
        printf("sample: for %zu of them that is the same kernel as before\n", found.same_kernel);
    return true;
}

static bool verify_sample(const Arguments *arguments, const Job *job, const StoredJob *stored,
                          Error *error)
{
    Meter meter;
    Observer observer = progress_observer(&meter, job);
    CheckRequest request = {
        .percent = option_text(arguments, "sample"),
        .seed = option_text(arguments, "seed") ? option_integer(arguments, "seed") : -1,
        .among = option_text(arguments, "among"),
        .path = arguments->output,
        .observer = &observer,
    };
    const char *limit = option_text(arguments, "shorter-than");
    if (limit && !parse_duration(limit, &request.shorter_than, error))
        return false;
    fflush(stdout); /* this may take hours */
    Result result = {0};
    bool ok = recompute_sample(job, stored, &request, &result, error) &&
              report_check(result.stored, stored->path, error);
    result_close(&result);
    return ok;
}

static bool verify_results(const StoredJob *stored, Error *error)
{
    Workload workload;
    bool ok = workload_from_file(stored, &workload, error) &&
              regather_and_compare(&workload, stored, error);
    workload_close(&workload);
    if (ok)
        printf("results: the units add up to them (digest %s)\n", stored->digest);
    return ok;
}

static bool verify_job(const Arguments *arguments, const StoredJob *stored, Error *error)
{
    Job *job = load_with_flags(stored, arguments, error);
    if (!job)
        return false;
    const char *against = option_text(arguments, "against");
    /* The verdict is last, since a finding is what one most wants checked by the others. */
    bool ok = (stored->state != STATE_COMPLETE || verify_results(stored, error)) &&
              (!against || output_against(job, stored, against, error)) &&
              (!option_text(arguments, "sample") || verify_sample(arguments, job, stored, error)) &&
              run_verdict(stored, error);
    job_free(job);
    return ok;
}

/* The running keys change no verdict, so a script may give them for any file. */
static bool asks_for_more(const Arguments *arguments)
{
    size_t running = 0;
    for (size_t i = 0; i < common_key_count; i++)
        running += common_keys[i].role == ROLE_RUNNING &&
                   pairs_find(&arguments->keys, common_keys[i].name);
    return arguments->options.count || arguments->keys.count > running;
}

static bool verify_stored(const Arguments *arguments, const StoredJob *stored, Error *error)
{
    bool is_check = strcmp(stored->header.kind, CHECK_KIND) == 0;
    if (is_check && asks_for_more(arguments))
        return error_set(error, STATUS_USAGE, "%s is itself a check; name the file that it checked",
                         stored->path);
    if (stored->state == STATE_PARTIAL)
        return error_set(error, STATUS_USAGE,
                         "%s is not finished (%zu of %zu units); finish it first by repeating the "
                         "command that began it",
                         stored->path, stored->done_count, stored->wanted_count);
    printf("structure: sound, with the right checksums for %zu %s\n", stored->done_count,
           stored->done_count == 1 ? "unit" : "units");
    return is_check ? report_check(stored, stored->path, error)
                    : verify_job(arguments, stored, error);
}

static bool verify(const Arguments *arguments, Error *error)
{
    const char *stray = arguments->output                        ? "-o"
                        : option_text(arguments, "seed")         ? "--seed"
                        : option_text(arguments, "shorter-than") ? "--shorter-than"
                        : option_text(arguments, "among")        ? "--among"
                        : pairs_find(&arguments->keys, "kernel") ? "--kernel"
                                                                 : NULL;
    if (stray && !option_text(arguments, "sample"))
        return error_set(error, STATUS_USAGE, "%s needs --sample PERCENT", stray);
    StoredJob *stored = stored_open(arguments->operands[0], READ_VERIFY, NULL, error);
    bool ok = stored && verify_stored(arguments, stored, error);
    stored_close(stored);
    return ok;
}

static bool has_sample(const Arguments *arguments)
{
    return option_text(arguments, "sample");
}

static const Key options[] = {
    {"sample", KEY_TEXT, .normalise = verify_normalise_percent,
     .help = "compute this percentage of the units again, with another kernel"},
    {"seed", KEY_INTEGER, .max = INT64_MAX,
     .help = "which units those are (default: the seed in CHECK.h5, else a random one)"},
    {"shorter-than", KEY_DURATION, .help = "sample only among the units that took less than this"},
    {"among", KEY_INTEGER_LIST, .max = INT64_MAX,
     .help = "sample only among the units with these numbers, such as 3,10..19"},
    {"against", KEY_TEXT, .help = "compare with this b-file or result"},
};

const Command verify_command = {
    .name = "verify",
    .usage = "FILE.h5 [KEYS] [--sample PERCENT [--seed N] [-o CHECK.h5]] [--against BFILE|FILE.h5]",
    .help = "check a result",
    .details = "Always checks the structure, the checksums, and that the units add up to the\n"
               "results. Exits 3 on a mismatch.",
    .min_operands = 1,
    .max_operands = 1,
    .output = "the file that records the sample, and from which it resumes",
    .options = options,
    .option_count = LENGTH_OF(options),
    .takes = TAKES_RUNNING | TAKES_OUTPUT | TAKES_SEQUENCE,
    .parallel = true,
    .computes = has_sample,
    .run = verify,
};
