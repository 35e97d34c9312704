/* A library for LD_PRELOAD that makes calls fail on the files under the current folder.
 *
 * FAULT="CALL N HOW" strikes the Nth call of one sort, counted over all threads. HOW is one of
 *     once      it fails with EIO
 *     lasting   it and all later ones do
 *     lying     it is carried out, and then reports EIO, as NFS may
 *     kill      the process gets SIGKILL instead
 * FAULT_LOG names a file that gets a line for each call: its sort and its path.
 *
 * The program waits for seconds between its tries, so with this library usleep does not wait. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum { NONE, FAIL, LIE } Fault;

static char folder[PATH_MAX], sort[16], how[16];
static long nth;
static atomic_long count;
static FILE *log_file;

__attribute__((constructor)) static void read_settings(void)
{
    const char *fault = getenv("FAULT"), *log_name = getenv("FAULT_LOG");
    char number[16] = "";
    if (!getcwd(folder, sizeof folder) ||
        (fault && sscanf(fault, "%15s %15s %15s", sort, number, how) != 3))
        abort();
    nth = strtol(number, NULL, 10);
    log_file = log_name ? fopen(log_name, "we") : NULL;
}

static Fault fault_at(const char *call, const char *path)
{
    if (*path == '/' && strncmp(path, folder, strlen(folder)) != 0)
        return NONE;
    if (log_file) {
        fprintf(log_file, "%s %s\n", call, path);
        fflush(log_file);
    }
    long number = strcmp(call, sort) == 0 ? ++count : 0;
    if (!number || number < nth || (number > nth && strcmp(how, "lasting") != 0))
        return NONE;
    if (strcmp(how, "kill") == 0)
        raise(SIGKILL);
    return strcmp(how, "lying") == 0 ? LIE : FAIL;
}

static Fault fault_on(const char *call, int file)
{
    char name[64], path[PATH_MAX] = "";
    snprintf(name, sizeof name, "/proc/self/fd/%d", file);
    return readlink(name, path, sizeof path - 1) > 0 && *path == '/' ? fault_at(call, path) : NONE;
}

/* The body of a function that stands in for the C library's. */
#define STAND_IN(name, judgement, ...)                                                             \
    Fault fault = (judgement);                                                                     \
    ssize_t result =                                                                               \
        fault == FAIL ? -1 : ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))(__VA_ARGS__);          \
    if (fault == NONE)                                                                             \
        return (__typeof__(name(__VA_ARGS__)))result;                                              \
    errno = EIO;                                                                                   \
    return -1

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

ssize_t read(int file, void *bytes, size_t size)
{
    STAND_IN(read, fault_on("read", file), file, bytes, size);
}

ssize_t pread(int file, void *bytes, size_t size, off_t offset)
{
    STAND_IN(pread, fault_on("read", file), file, bytes, size, offset);
}

ssize_t pread64(int file, void *bytes, size_t size, off64_t offset)
{
    STAND_IN(pread64, fault_on("read", file), file, bytes, size, offset);
}

ssize_t write(int file, const void *bytes, size_t size)
{
    STAND_IN(write, fault_on("write", file), file, bytes, size);
}

ssize_t pwrite(int file, const void *bytes, size_t size, off_t offset)
{
    STAND_IN(pwrite, fault_on("write", file), file, bytes, size, offset);
}

ssize_t pwrite64(int file, const void *bytes, size_t size, off64_t offset)
{
    STAND_IN(pwrite64, fault_on("write", file), file, bytes, size, offset);
}

ssize_t sendfile(int file, int from, off_t *offset, size_t size)
{
    STAND_IN(sendfile, fault_on("write", file), file, from, offset, size);
}

int fsync(int file)
{
    STAND_IN(fsync, fault_on("sync", file), file);
}

int fdatasync(int file)
{
    STAND_IN(fdatasync, fault_on("sync", file), file);
}

int rename(const char *from, const char *to)
{
    STAND_IN(rename, fault_at("rename", to), from, to);
}

int link(const char *from, const char *to)
{
    STAND_IN(link, fault_at("link", to), from, to);
}

int unlink(const char *path)
{
    STAND_IN(unlink, fault_at("unlink", path), path);
}

int mkdir(const char *path, mode_t mode)
{
    STAND_IN(mkdir, fault_at("mkdir", path), path, mode);
}

int rmdir(const char *path)
{
    STAND_IN(rmdir, fault_at("rmdir", path), path);
}

int usleep(useconds_t microseconds)
{
    (void)microseconds;
    return 0;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
