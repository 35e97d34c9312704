/* A job file goes through every key's parser and its kind's checks. An accepted job comes back from
 * its stored form as the same job. */
#include "fuzz.h"

#include "cli/job_file.h"
#include "cli/output/view.h"
#include "job/stored.h"

static void check_reach(const Job *job)
{
    const char *key;
    char *value;
    Error error;
    if (job_text(job, "to") &&
        fuzz_accepted(job_kind(job)->reach(job, job_text(job, "table"), job_text(job, "index"),
                                           job_integer(job, "to"), &key, &value, &error),
                      &error))
        free(value);
}

static void check_stored(const Job *job)
{
    Error error;
    Pairs pairs = job_to_pairs(job);
    Job *stored = job_from_pairs(NULL, &pairs, "stored", &error);
    assert(stored);
    assert(job_prepare(stored, &error) && job_same(job, stored, &error));
    job_free(stored);
    pairs_free(&pairs);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Error error;
    Job *job = job_file_parse(bytes, size, "job.yaml", &error);
    if (!fuzz_accepted(job != NULL, &error))
        return 0;
    check_reach(job);
    if (fuzz_accepted(job_prepare(job, &error), &error)) {
        const Scheme *scheme = kind_new_scheme(job_kind(job), job_setup(job));
        View view;
        fuzz_accepted(view_make(job, scheme->tables, scheme->table_count, &view, &error) &&
                          view_foresee(job, &view, &error),
                      &error);
        view_free(&view);
        check_stored(job);
    }
    job_free(job);
    return 0;
}
