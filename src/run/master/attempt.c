#include "run/master/attempt.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>

#include "base/version.h"
#include "run/rank/transport.h"

/* Arm's kernels name no model, which leaves the architecture. */
static void name_cpu(Attempt *attempt)
{
    struct utsname system;
    if (uname(&system) == 0)
        snprintf(attempt->cpu, sizeof attempt->cpu, "%s", system.machine);
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (!file)
        return;
    _Static_assert(sizeof attempt->cpu == 96, "the width below");
    char line[256];
    while (fgets(line, sizeof line, file) &&
           sscanf(line, "model name : %95[^\n]", attempt->cpu) < 1)
        continue;
    fclose(file);
}

Attempt attempt_describe(const Resources *resources)
{
    Attempt attempt = {.ranks = transport_size(),
                       .threads = resources->threads,
                       .unit_threads = resources->pooled ? resources->threads : 1};
    snprintf(attempt.version, sizeof attempt.version, "%s", GAMECENSUS_VERSION);
    snprintf(attempt.commit, sizeof attempt.commit, "%s", GAMECENSUS_COMMIT);
    name_cpu(&attempt);
    const char *job = getenv("SLURM_JOB_ID");
    snprintf(attempt.slurm_job, sizeof attempt.slurm_job, "%s", job ? job : "");
    return attempt;
}
