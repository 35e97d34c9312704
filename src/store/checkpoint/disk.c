#include "store/checkpoint/disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/retry.h"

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
    enum { MOST_LINKS = 40 }; /* as for the kernel, which refuses a loop when the name is used */
    char *file = alloc_printf("%s", path), target[PATH_MAX];
    ssize_t length;
    for (int i = 0; i < MOST_LINKS && (length = readlink(file, target, sizeof target)) > 0; i++) {
        const char *slash = *target == '/' ? NULL : strrchr(file, '/');
        char *next = alloc_printf("%.*s%.*s", slash ? (int)(slash + 1 - file) : 0, file,
                                  (int)length, target);
        free(file);
        file = next;
    }
    char *name = alloc_printf("%s%s", file, suffix);
    free(file);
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
    int count;
    for (Retry retry = {0}; (count = scandir(folder, &entries, NULL, alphasort)) < 0;)
        if (!retry_after(&retry, errno))
            return errno == ENOENT || disk_fail(error, "read", folder);
    for (int i = 0; i < count; i++) {
        if (matches(entries[i]->d_name, prefix, suffix))
            arena_keep(paths, alloc_printf("%s/%s", folder, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return true;
}

bool disk_read(int file, void *bytes, size_t size, off_t offset)
{
    Retry retry = {0};
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(file, (char *)bytes + done, size - done, offset + (off_t)done);
        if (count > 0)
            done += (size_t)count;
        else if (!retry_after(&retry, count ? errno : ENODATA))
            return false;
    }
    return true;
}

bool disk_write(int file, const void *bytes, size_t size, off_t offset)
{
    Retry retry = {0};
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(file, (const char *)bytes + done, size - done, offset + (off_t)done);
        if (count >= 0)
            done += (size_t)count;
        else if (!retry_after(&retry, errno))
            return false;
    }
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

/* `like` is NULL, or gives the mode and group, where the file system has them. */
static bool sync_name(const char *name, int flags, const struct stat *like, Error *error)
{
    int file = open(name, flags | O_CLOEXEC);
    if (file < 0)
        return disk_fail(error, "open", name);
    if (like) {
        /* Another group than the result's gets no more than everybody does. */
        mode_t mode = like->st_mode & ACCESSPERMS;
        if (fchown(file, (uid_t)-1, like->st_gid))
            mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3;
        fchmod(file, mode);
    }
    /* EINVAL: some file systems have nothing to sync in a folder. */
    bool synced = !fsync(file) || errno == EINVAL || disk_fail(error, "write", name);
    int problem = errno;
    close(file);
    errno = problem;
    return synced;
}

bool disk_sync_file(const char *temporary, const char *path, Error *error)
{
    struct stat result;
    return sync_name(temporary, O_WRONLY, stat(path, &result) ? NULL : &result, error);
}

bool disk_sync_folder(const char *name, Error *error)
{
    char *copy = alloc_printf("%s", name);
    const char *folder = dirname(copy);
    bool synced;
    for (Retry retry = {0};
         !(synced = sync_name(folder, O_RDONLY, NULL, error)) && retry_after(&retry, errno);)
        continue;
    free(copy);
    return synced;
}

bool disk_name(const char *temporary, const char *name, bool replace)
{
    struct stat ours, there;
    if (stat(temporary, &ours))
        return false;
    for (Retry retry = {0}; replace ? rename(temporary, name) : link(temporary, name);) {
        int problem = errno;
        if (!lstat(name, &there) && there.st_ino == ours.st_ino)
            break;
        if (!retry_after(&retry, problem))
            return false;
    }
    return true;
}

bool disk_publish(const char *temporary, const char *name, bool replace, Error *error)
{
    return disk_name(temporary, name, replace) ? disk_sync_folder(name, error)
                                               : disk_fail(error, "create", name);
}

bool disk_fail(Error *error, const char *verb, const char *name)
{
    int problem = errno;
    error_format(error, STATUS_FAILED, "cannot %s %s: %m", verb, name);
    errno = problem;
    return false;
}
