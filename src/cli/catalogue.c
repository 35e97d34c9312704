#include "cli/catalogue.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/word.h"
#include "cli/command.h"

static const char *digits_of(const char *number)
{
    return number + (*number == 'A' || *number == 'a');
}

bool catalogue_is_number(const char *text)
{
    size_t length = strspn(digits_of(text), "0123456789");
    return length && length <= 9 && !digits_of(text)[length];
}

char *catalogue_find(const char *number, Error *error)
{
    if (!catalogue_is_number(number)) {
        error_format(error, STATUS_USAGE, "'%.80s' is not an A-number, such as A342947", number);
        return NULL;
    }
    char *folder = data_path("jobs/oeis", error);
    if (!folder)
        return NULL;
    long value = strtol(digits_of(number), NULL, 10);
    char *path = alloc_printf("%s/A%06ld.yaml", folder, value);
    free(folder);
    if (access(path, F_OK) == 0)
        return path;
    free(path);
    error_format(error, STATUS_USAGE,
                 "A%06ld is not in the catalogue, which 'gamecensus oeis' prints", value);
    return NULL;
}

static void add_entry(Pairs *entries, const char *folder, const char *file_name)
{
    char *path = alloc_printf("%s/%s", folder, file_name);
    char *number = word_trim(file_name, strcspn(file_name, "."));
    char line[512] = "";
    FILE *file = fopen(path, "r");
    const char *title = file && fgets(line, sizeof line, file) ? strchrnul(line, '#') : "";
    title += strspn(title, "# ");
    if (!strncmp(title, number, strlen(number)))
        title += strlen(number) + strspn(title + strlen(number), ":. ");
    char *trimmed = word_trim(title, strlen(title));
    pairs_add(entries, number, trimmed);
    if (file)
        fclose(file);
    free(trimmed);
    free(number);
    free(path);
}

static int is_job_file(const struct dirent *entry)
{
    return fnmatch("A[0-9]*.yaml", entry->d_name, 0) == 0;
}

bool catalogue_list(Pairs *entries, Error *error)
{
    char *folder = data_path("jobs/oeis", error);
    if (!folder)
        return false;
    struct dirent **files = NULL;
    int count = scandir(folder, &files, is_job_file, alphasort);
    if (count < 0)
        error_format(error, STATUS_FAILED, "%s: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        add_entry(entries, folder, files[i]->d_name);
        free(files[i]);
    }
    free(files);
    free(folder);
    return count >= 0;
}
