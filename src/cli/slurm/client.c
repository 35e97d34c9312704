#include "cli/slurm/client.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void words_take(Words *words, char *word)
{
    words->items = alloc_resize(words->items, words->count + 2, sizeof *words->items);
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

void words_free(Words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
    *words = (Words){0};
}

static void print_quoted(const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
    if (*word && !word[strspn(word, plain)]) {
        fputs(word, stdout);
        return;
    }
    putchar('\'');
    for (; *word; word++) {
        if (*word == '\'')
            fputs("'\\''", stdout);
        else
            putchar(*word);
    }
    putchar('\'');
}

void words_print(const Words *words)
{
    for (size_t i = 0; i < words->count; i++) {
        print_quoted(words->items[i]);
        putchar(i + 1 < words->count ? ' ' : '\n');
    }
}

static bool matches_any(const char *text, const char *const patterns[])
{
    while (*patterns && fnmatch(*patterns, text, 0) != 0)
        patterns++;
    return *patterns;
}

/* For NAME=VALUE. */
static bool describes_this_job(const char *variable)
{
    static const char *const of_the_job[] = {"SLURM_*",           "SLURMD_*", "SRUN_*",
                                             "SBATCH_MEM_BIND*",  "PMI_*",    "PMIX_*",
                                             "OMPI_COMM_WORLD_*", NULL};
    static const char *const settings[] = {"SLURM_CONF*",
                                           "SLURM_CLUSTERS=*",
                                           "SLURM_JWT=*",
                                           "SLURM_HINT=*",
                                           "SLURM_TIME_FORMAT=*",
                                           "PMIX_MCA_*",
                                           "PMIX_INSTALL_PREFIX=*",
                                           "*_HOME=*",
                                           "*_ROOT=*",
                                           NULL};
    return matches_any(variable, of_the_job) && !matches_any(variable, settings);
}

static Words clean_environment(void)
{
    Words kept = {alloc_zeroed(1, sizeof(char *)), 0};
    bool inside = getenv("SLURM_JOB_ID");
    for (char **variable = environ; *variable; variable++)
        if (!inside || !describes_this_job(*variable))
            words_add(&kept, "%s", *variable);
    return kept;
}

/* Returns 0, or the number of the error. */
static int spawn(const Words *command, int output, bool both, pid_t *pid)
{
    Words environment = clean_environment();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (both)
        posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    int failure =
        posix_spawnp(pid, command->items[0], &actions, NULL, command->items, environment.items);
    posix_spawn_file_actions_destroy(&actions);
    words_free(&environment);
    return failure;
}

static char *read_all(int input)
{
    enum { PIECE = 1 << 16 };
    char *text = NULL;
    size_t length = 0;
    for (ssize_t got = 1; got > 0; length += got > 0 ? got : 0) {
        text = alloc_resize(text, length + PIECE, 1);
        got = TEMP_FAILURE_RETRY(read(input, text + length, PIECE));
    }
    text[length] = '\0';
    return text;
}

char *slurm_run(const Words *command, bool both, bool *succeeded)
{
    int ends[2], status = 0;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    pid_t pid;
    int failure = spawn(command, ends[1], both, &pid);
    close(ends[1]);
    char *output = failure ? NULL : read_all(ends[0]);
    close(ends[0]);
    if (!failure)
        waitpid(pid, &status, 0);
    *succeeded = !failure && status == 0;
    errno = failure;
    return output;
}
