/* Which configurations of two results are the same one. */
#ifndef GAMECENSUS_CLI_OUTPUT_MATCH_H
#define GAMECENSUS_CLI_OUTPUT_MATCH_H

#include "job/job.h"
#include "store/stored_job.h"

typedef struct {
    int64_t configs[2]; /* in the first result and in the second */
} Match;

typedef struct {
    Match *items; /* in the first result's order; to be freed, after a failure too */
    size_t count;
    bool extents_differ; /* none had equal parameters, so these match in all but their extent */
} Matches;

/* Both results are complete and of this kind. A kind with no summary has one configuration. */
bool match_configurations(const Kind *kind, const StoredJob *first, const StoredJob *second,
                          Matches *matches, Error *error);

#endif
