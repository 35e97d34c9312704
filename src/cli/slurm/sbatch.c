#include "cli/slurm/sbatch.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define DIGITS "0123456789"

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
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS "%+,-./:=@_";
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

/* The id in "12" or "12;cluster", to be freed, or NULL. A site's wrapper that drops --parsable
 * gives "Submitted batch job 12", perhaps with "on cluster NAME". */
static char *id_in_line(const char *line)
{
    static const char sentence[] = "Submitted batch job ";
    bool wordy = strncmp(line, sentence, strlen(sentence)) == 0;
    const char *id = wordy ? line + strlen(sentence) : line;
    int length = (int)strspn(id, DIGITS);
    if (length == 0 || !(wordy || strchr(";\r\n", id[length])))
        return NULL;
    return alloc_printf("%.*s", length, id);
}

/* The last id counts, since a site's banner comes first and may hold a number. */
static char *read_id(FILE *output)
{
    char *id = NULL, *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, output) > 0) {
        char *found = id_in_line(line);
        if (found) {
            free(id);
            id = found;
        } else {
            fputs(line, stderr);
        }
    }
    free(line);
    return id;
}

/* Returns the command's standard output, or NULL with errno set. */
static FILE *spawn(const Words *command, pid_t *pid)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    int failure = posix_spawnp(pid, command->items[0], &actions, NULL, command->items, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (!failure)
        return fdopen(ends[0], "r");
    close(ends[0]);
    errno = failure;
    return NULL;
}

char *sbatch_call(const Words *command, Error *error)
{
    pid_t pid;
    FILE *output = spawn(command, &pid);
    if (!output) {
        error_format(error, STATUS_FAILED, "cannot run sbatch: %s", strerror(errno));
        return NULL;
    }
    char *id = read_id(output);
    fclose(output);
    int status = 0;
    waitpid(pid, &status, 0);
    if (status != 0) {
        free(id);
        error_format(error, STATUS_FAILED, "sbatch refused it");
        return NULL;
    }
    if (!id)
        error_format(error, STATUS_FAILED, "sbatch printed no job id: see squeue");
    return id;
}
