#include "cli/slurm/sbatch.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool sbatch_find(Error *error)
{
    const char *folder = getenv("PATH");
    while (folder && *folder) {
        int length = (int)strcspn(folder, ":");
        char *path = alloc_printf("%.*s%ssbatch", length, folder, length ? "/" : "");
        bool found = access(path, X_OK) == 0;
        free(path);
        if (found)
            return true;
        folder += length + (folder[length] == ':');
    }
    return error_set(error, STATUS_USAGE,
                     "sbatch is not on PATH: submit from a Slurm login node, see the commands "
                     "with --dry-run, or compute here with 'gamecensus run'");
}

void queued_free(Queued *queued)
{
    free(queued->id);
    free(queued->cluster);
    queued->id = queued->cluster = NULL;
}

/* Reads "12" or "12;NAME". A site's wrapper that drops --parsable gives "Submitted batch job 12",
 * perhaps with "on cluster NAME". */
static bool read_id(const char *line, Queued *queued)
{
    static const char sentence[] = "Submitted batch job ";
    bool wordy = strncmp(line, sentence, strlen(sentence)) == 0;
    const char *id = wordy ? line + strlen(sentence) : line;
    int length = (int)strspn(id, "0123456789");
    if (length == 0 || !(wordy || strchr(";\r", id[length])))
        return false;
    queued_free(queued);
    queued->id = alloc_printf("%.*s", length, id);
    char name[256];
    if (sscanf(id + length, wordy ? " on cluster %255s" : ";%255s", name) == 1)
        queued->cluster = alloc_printf("%s", name);
    return true;
}

bool sbatch_call(const Words *command, Queued *queued, Error *error)
{
    *queued = (Queued){0};
    bool succeeded;
    char *output = slurm_run(command, false, &succeeded), *rest;
    if (!output)
        return error_set(error, STATUS_FAILED, "cannot run sbatch: %s", strerror(errno));
    /* The last id counts, since a site's banner comes first and may hold a number. */
    for (char *line = strtok_r(output, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (!read_id(line, queued))
            fprintf(stderr, "%s\n", line);
    free(output);
    if (!succeeded) {
        queued_free(queued);
        return error_set(error, STATUS_FAILED, "sbatch refused it");
    }
    return queued->id || error_set(error, STATUS_FAILED, "sbatch printed no job id: see squeue");
}
