#include "run/stored.h"

#include <string.h>

#include "job/stored.h"

/* The plan's digest leaves out the keys that had their defaults, so it cannot tell if one of those
 * has been given another value since. */
static bool digest_covers(const StoredJob *stored, const Job *job, Error *error)
{
    Pairs identity = job_identity(job);
    bool ok = true;
    for (size_t i = 0; ok && i < identity.count; i++) {
        const Attribute *key = header_attribute(&stored->header, identity.items[i].name);
        if (key && !key->identity)
            ok = error_set(error, STATUS_FAILED,
                           "%s is damaged: its key '%s' has changed since the job was planned",
                           stored->path, key->name);
    }
    pairs_free(&identity);
    return ok;
}

Job *job_from_file(const StoredJob *stored, Error *error)
{
    const Header *header = &stored->header;
    if (strcmp(header->kind, CHECK_KIND) == 0) {
        error_format(error, STATUS_USAGE,
                     "%s holds a check of another file, and no job; only the 'gamecensus verify "
                     "--sample' command that began it can go on with it",
                     stored->path);
        return NULL;
    }
    Pairs pairs = {0};
    pairs_add(&pairs, "kind", header->kind);
    for (size_t i = 0; i < header->attribute_count; i++)
        pairs_add(&pairs, header->attributes[i].name, header->attributes[i].text);
    Job *job = job_from_pairs(NULL, &pairs, stored->path, error);
    pairs_free(&pairs);
    if (job && !digest_covers(stored, job, error)) {
        job_free(job);
        return NULL;
    }
    return job;
}

bool workload_from_file(const StoredJob *stored, Workload *workload, Error *error)
{
    *workload = (Workload){0};
    Job *job = job_from_file(stored, error);
    if (!job)
        return false;
    bool ok = job_prepare(job, error) && (workload_open(workload, job, &stored->header, error) ||
                                          error_prefix(error, "%s", stored->path));
    job_free(job);
    return ok;
}
