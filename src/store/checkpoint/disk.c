#include "store/checkpoint/disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static const char temporary_suffix[] = ".tmp-";
enum { RANDOM_DIGITS = 16 };

int64_t disk_random(void)
{
    uint64_t bits;
    if (getentropy(&bits, sizeof bits))
        abort();
    return (int64_t)(bits >> 1);
}

char *disk_beside(const char *path, const char *suffix)
{
    struct stat info;
    char *target = !lstat(path, &info) && S_ISLNK(info.st_mode) ? realpath(path, NULL) : NULL;
    char *name = alloc_printf("%s%s", target ? target : path, suffix);
    free(target);
    return name;
}

char *disk_temporary(const char *path)
{
    char suffix[sizeof temporary_suffix + RANDOM_DIGITS];
    snprintf(suffix, sizeof suffix, "%s%016" PRIx64, temporary_suffix, (uint64_t)disk_random());
    return disk_beside(path, suffix);
}

void disk_remove_temporaries(const char *path)
{
    char *stem = disk_beside(path, temporary_suffix), *folder = alloc_printf("%s", stem);
    Arena found = {0};
    Error ignored;
    disk_list(dirname(folder), basename(stem), "", &found, &ignored);
    for (size_t i = 0; i < found.count; i++) {
        const char *digits = strrchr(found.blocks[i], '-') + 1;
        if (strspn(digits, "0123456789abcdef") == RANDOM_DIGITS && !digits[RANDOM_DIGITS])
            unlink(found.blocks[i]);
    }
    arena_free(&found);
    free(folder);
    free(stem);
}

static bool matches(const char *name, const char *prefix, const char *suffix)
{
    size_t length = strlen(name), head = strlen(prefix), tail = strlen(suffix);
    return length > head + tail && !strncmp(name, prefix, head) &&
           !strcmp(name + length - tail, suffix);
}

bool disk_list(const char *folder, const char *prefix, const char *suffix, Arena *paths,
               Error *error)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return errno == ENOENT || disk_fail(error, "read", folder);
    for (int i = 0; i < count; i++) {
        if (matches(entries[i]->d_name, prefix, suffix))
            arena_keep(paths, alloc_printf("%s/%s", folder, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return true;
}

bool disk_copy(const char *from, const char *to, Error *error)
{
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return disk_fail(error, "read", from);
    int target = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    ssize_t copied = target < 0 ? -1 : 1;
    while (copied > 0)
        copied = sendfile(target, source, NULL, INT32_MAX);
    bool good = !copied || disk_fail(error, "write a copy of", from);
    if (target >= 0 && close(target) && good)
        good = disk_fail(error, "write a copy of", from);
    close(source);
    return good;
}

static bool sync_name(const char *name, int flags, Error *error)
{
    int file = open(name, flags | O_CLOEXEC);
    if (file < 0)
        return disk_fail(error, "open", name);
    /* EINVAL: some file systems have nothing to sync in a folder. */
    bool synced = !fsync(file) || errno == EINVAL || disk_fail(error, "write", name);
    close(file);
    return synced;
}

bool disk_sync_folder(const char *name, Error *error)
{
    char *copy = alloc_printf("%s", name);
    bool synced = sync_name(dirname(copy), O_RDONLY, error);
    free(copy);
    return synced;
}

bool disk_publish(const char *temporary, const char *name, bool replace, Error *error)
{
    if (!sync_name(temporary, O_WRONLY, error))
        return false;
    if (replace ? rename(temporary, name) : link(temporary, name))
        return disk_fail(error, "create", name);
    return disk_sync_folder(name, error);
}

bool disk_fail(Error *error, const char *verb, const char *name)
{
    return error_set(error, STATUS_FAILED, "cannot %s %s: %m", verb, name);
}
