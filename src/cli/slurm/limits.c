#include "cli/slurm/limits.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In megabytes; infinite where there is none. Slurm allows one of the two at a time. */
typedef struct {
    double per_node, per_cpu;
} MemoryLimit;

/* What a command prints, to be freed; empty if it fails. `words` ends with NULL. */
static char *ask(const char *clusters, const char *const words[])
{
    Words command = {0};
    words_add(&command, "%s", *words);
    if (clusters)
        words_add(&command, "--clusters=%.*s", (int)strcspn(clusters, ","), clusters);
    while (*++words)
        words_add(&command, "%s", *words);
    bool succeeded;
    char *answer = slurm_run(&command, true, &succeeded);
    words_free(&command);
    if (answer && succeeded)
        return answer;
    free(answer);
    return alloc_printf("%s", "");
}

static char *ask_settings(const char *clusters)
{
    return ask(clusters, (const char *[]){"scontrol", "show", "config", NULL});
}

/* The least number in any "NAME=VALUE" or "NAME = VALUE"; infinite if there is none. */
static double least_setting(const char *text, const char *name)
{
    double least = INFINITY;
    while ((text = strcasestr(text, name))) {
        text += strlen(name);
        char *end;
        const char *value = text + strspn(text, " =");
        double number = strtod(value, &end);
        if (end > value)
            least = fmin(least, number);
    }
    return least;
}

int64_t limits_array_size(const char *clusters)
{
    char *settings = ask_settings(clusters);
    double size =
        fmin(least_setting(settings, "MaxArraySize"), least_setting(settings, "max_array_tasks"));
    free(settings);
    return (int64_t)fmin(size, INT32_MAX);
}

static MemoryLimit read_limit(const char *text)
{
    double node = least_setting(text, "MaxMemPerNode"), cpu = least_setting(text, "MaxMemPerCPU");
    return (MemoryLimit){node > 0 ? node : INFINITY, cpu > 0 ? cpu : INFINITY};
}

static bool is_limited(MemoryLimit limit)
{
    return isfinite(limit.per_node) || isfinite(limit.per_cpu);
}

/* A site's script, the environment and Slurm's own plug-ins all have a say in the partition, so
 * sbatch is asked to try the job. Returns the name, to be freed, or NULL. */
static char *find_partition(const Words *sbatch)
{
    static const char before[] = " in partition ";
    Words trial = {0};
    words_add(&trial, "sbatch");
    words_add(&trial, "--test-only");
    for (size_t i = 1; i < sbatch->count; i++)
        words_add(&trial, "%s",
                  strcmp(sbatch->items[i], "--mem=0") ? sbatch->items[i] : "--mem=100M");
    bool succeeded;
    char *answer = slurm_run(&trial, true, &succeeded);
    const char *found = answer && succeeded ? strstr(answer, before) : NULL;
    const char *name = found ? found + strlen(before) : NULL;
    char *partition = name ? alloc_printf("%.*s", (int)strcspn(name, " \r\n"), name) : NULL;
    free(answer);
    words_free(&trial);
    return partition;
}

/* Lowers *least to what each type of node in the partition allows. Returns whether any holds memory
 * back. A partition's own limit replaces the cluster's. */
static bool survey_nodes(const char *clusters, const char *partition, MemoryLimit general,
                         double *least)
{
    char *record =
        ask(clusters, (const char *[]){"scontrol", "--all", "show", "partition", partition, NULL});
    char *nodes = ask(clusters, (const char *[]){"sinfo", "--exact", "--noheader", "--format=%c %m",
                                                 "--partition", partition, NULL});
    MemoryLimit limit = is_limited(read_limit(record)) ? read_limit(record) : general;
    bool held_back = false;
    char *rest;
    for (char *line = strtok_r(nodes, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        double cpus = strtod(line, &line), memory = strtod(line, NULL);
        if (cpus <= 0 || memory <= 0)
            continue;
        double allowed = fmin(memory, fmin(limit.per_node, limit.per_cpu * cpus));
        held_back |= allowed < memory;
        *least = fmin(*least, allowed);
    }
    free(nodes);
    free(record);
    return held_back;
}

uint64_t limits_node_memory(const char *clusters, const char *partitions, const Words *sbatch)
{
    char *settings = ask_settings(clusters);
    char *records = ask(clusters, (const char *[]){"scontrol", "--all", "show", "partition", NULL});
    MemoryLimit general = read_limit(settings);
    bool any = is_limited(general) || is_limited(read_limit(records));
    free(records);
    free(settings);
    if (!any)
        return 0;
    char *names = partitions ? alloc_printf("%s", partitions) : find_partition(sbatch), *rest;
    double least = INFINITY;
    bool held_back = false;
    for (char *name = names ? strtok_r(names, ",", &rest) : NULL; name;
         name = strtok_r(NULL, ",", &rest))
        held_back |= survey_nodes(clusters, name, general, &least);
    free(names);
    return held_back ? (uint64_t)least : 0;
}
