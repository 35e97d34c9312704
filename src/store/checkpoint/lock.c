#include "store/checkpoint/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "store/checkpoint/disk.h"

enum { TEXT_SIZE = 512, WATCH_MICROSECONDS = 100000, NOTICE_SECONDS = 3 };

struct Lock {
    char *path, *name; /* of the result, and of its lock */
    int descriptor;
    char owner[TEXT_SIZE - 32]; /* all of the lock's text but the beat */
    pthread_t heart;
    pthread_mutex_t mutex;
    pthread_cond_t ended;
    bool ending;
};

/* When a process started, in ticks since boot, which tells it from a later one with the same id.
 * 0 where that cannot be read. */
static uint64_t process_start(int64_t pid, bool *zombie)
{
    enum { FIELDS_FROM_STATE_TO_START = 19 };
    char name[64], line[1024] = "";
    snprintf(name, sizeof name, "/proc/%" PRId64 "/stat", pid);
    FILE *file = fopen(name, "re");
    if (!file)
        return 0;
    const char *field = fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    fclose(file);
    *zombie = field && !strncmp(field, ") Z", 3);
    for (int i = 0; field && i <= FIELDS_FROM_STATE_TO_START; i++)
        field = strchr(field + 1, ' ');
    return field ? strtoull(field, NULL, 10) : 0;
}

/* A process id means nothing outside its own namespace. 0 where that cannot be read. */
static uint64_t pid_namespace(void)
{
    struct stat info;
    return stat("/proc/self/ns/pid", &info) ? 0 : info.st_ino;
}

/* The first release's locks name no namespace. */
static bool is_dead(const Holder *holder, uint64_t started, uint64_t namespace)
{
    char host[sizeof holder->host] = "";
    gethostname(host, sizeof host - 1);
    if (strcmp(host, holder->host) != 0 || holder->pid <= 0 ||
        (namespace && namespace != pid_namespace()))
        return false;
    if (kill((pid_t)holder->pid, 0) && errno == ESRCH)
        return true;
    bool zombie = false;
    uint64_t now = process_start(holder->pid, &zombie);
    return zombie || (now && started && now != started);
}

/* Copies the value of the line that begins with `label`, or nothing. Returns `value`. */
static char *find_value(const char *text, const char *label, char *value, size_t size)
{
    const char *line = strstr(text, label), *start = line ? line + strlen(label) : "";
    snprintf(value, size, "%.*s", (int)strcspn(start, "\n"), start);
    return value;
}

/* Opens the lock anew each time, since only that shows an NFS client what others have written. */
static bool read_lock(const char *name, char text[TEXT_SIZE], Holder *holder)
{
    memset(text, 0, TEXT_SIZE);
    int file = open(name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    struct stat info;
    bool found = !fstat(file, &info) && read(file, text, TEXT_SIZE - 1) >= 0;
    close(file);
    if (!found)
        return false;
    char number[32];
    find_value(text, "host ", holder->host, sizeof holder->host);
    find_value(text, "\nslurm_job ", holder->slurm_job, sizeof holder->slurm_job);
    holder->pid = strtoll(find_value(text, "\npid ", number, sizeof number), NULL, 10);
    uint64_t started = strtoull(find_value(text, "\nstarted ", number, sizeof number), NULL, 10);
    uint64_t namespace =
        strtoull(find_value(text, "\npid_namespace ", number, sizeof number), NULL, 10);
    holder->dead = is_dead(holder, started, namespace);
    holder->silence = difftime(time(NULL), info.st_mtime);
    return true;
}

bool lock_holder(const char *path, Holder *holder)
{
    char *name = disk_beside(path, ".lock"), text[TEXT_SIZE];
    bool held = read_lock(name, text, holder);
    free(name);
    return held;
}

char *lock_describe(const Holder *holder, char text[HOLDER_TEXT_SIZE])
{
    const char *job = holder->slurm_job;
    if (holder->pid)
        snprintf(text, HOLDER_TEXT_SIZE, "process %" PRId64 " on %s%s%s", holder->pid, holder->host,
                 *job ? " in Slurm job " : "", job);
    else
        snprintf(text, HOLDER_TEXT_SIZE, "an unknown process");
    return text;
}

static void describe_self(Lock *lock)
{
    Holder self = {.pid = getpid()};
    const char *job = getenv("SLURM_JOB_ID");
    bool zombie;
    gethostname(self.host, sizeof self.host - 1);
    snprintf(lock->owner, sizeof lock->owner,
             "host %s\npid %" PRId64 "\nstarted %" PRIu64
             "\nslurm_job %.31s\npid_namespace %" PRIu64 "\n",
             self.host, self.pid, process_start(self.pid, &zombie), job ? job : "",
             pid_namespace());
}

/* The text keeps its length, so a beat needs no room on a full disk. */
static bool beat(const Lock *lock, uint64_t count)
{
    char text[TEXT_SIZE];
    int length = snprintf(text, sizeof text, "%sbeat %020" PRIu64 "\n", lock->owner, count);
    errno = ENOSPC; /* for a short write */
    return pwrite(lock->descriptor, text, (size_t)length, 0) == length &&
           !fdatasync(lock->descriptor);
}

static void *keep_beating(void *argument)
{
    Lock *lock = argument;
    pthread_mutex_lock(&lock->mutex);
    for (uint64_t count = 1; !lock->ending; count++) {
        struct timespec next;
        clock_gettime(CLOCK_MONOTONIC, &next);
        next.tv_sec++;
        if (pthread_cond_timedwait(&lock->ended, &lock->mutex, &next) == ETIMEDOUT)
            beat(lock, count); /* a missed beat at worst costs the lock, which is then noticed */
    }
    pthread_mutex_unlock(&lock->mutex);
    return NULL;
}

/* The thread takes no signals, which are the runner's. */
static bool start_heart(Lock *lock, Error *error)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int problem = pthread_create(&lock->heart, NULL, keep_beating, lock);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!problem)
        return true;
    unlink(lock->name);
    return error_set(error, STATUS_FAILED, "cannot start a thread: %s", strerror(problem));
}

/* Any other error is a bad choice of path. */
static bool is_fault_of_disk(int problem)
{
    return problem == ENOSPC || problem == EDQUOT || problem == EIO || problem == EFBIG;
}

/* Reports errno. */
static bool refuse_folder(const Lock *lock, Error *error)
{
    if (is_fault_of_disk(errno))
        return disk_fail(error, "write", lock->path);
    if (errno == ENOENT)
        return error_set(error, STATUS_USAGE, "cannot write %s: its folder does not exist",
                         lock->path);
    return error_set(error, STATUS_USAGE, "cannot write %s: %m", lock->path);
}

/* Writes a lock and links it into place. Leaves the descriptor at -1 if another is there. */
static bool try_link(Lock *lock, Error *error)
{
    char *temporary = disk_temporary(lock->path);
    lock->descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    bool good = (lock->descriptor >= 0 && beat(lock, 0)) || refuse_folder(lock, error);
    bool linked = good && disk_name(temporary, lock->name, false);
    /* ENOENT: the holder has swept our temporary file away. */
    if (good && !linked && is_fault_of_disk(errno))
        good = disk_fail(error, "create", lock->name);
    else if (good && !linked && errno != EEXIST && errno != ENOENT)
        good = error_set(error, STATUS_USAGE,
                         "cannot link %s: %m; the folder must allow hard links", lock->name);
    if (lock->descriptor >= 0)
        close(lock->descriptor); /* NFS would keep an open file under a hidden name */
    unlink(temporary);
    free(temporary);
    lock->descriptor = linked ? open(lock->name, O_WRONLY | O_CLOEXEC) : -1;
    return good;
}

static bool refuse_held(const Lock *lock, const Holder *holder, Error *error)
{
    char who[HOLDER_TEXT_SIZE];
    return error_set(error, STATUS_FAILED,
                     "%s is locked: %s is writing it; wait for that run, or stop it", lock->path,
                     lock_describe(holder, who));
}

static void tell_of_wait(const Lock *lock, const Holder *holder, double patience, Notice *notice)
{
    char who[HOLDER_TEXT_SIZE];
    char *message = alloc_printf("%s is locked by %s, which is silent; taking over after %.0f s",
                                 lock->path, lock_describe(holder, who), patience);
    notice(message);
    free(message);
}

/* Waits until the lock is gone, or removes it once its holder is dead or has long been silent. */
static bool outlast(const Lock *lock, double patience, const StopFlag *stop, Notice *notice,
                    Error *error)
{
    char first[TEXT_SIZE], text[TEXT_SIZE];
    Holder holder;
    double start = clock_seconds();
    bool held = read_lock(lock->name, first, &holder);
    while (held && !holder.dead && clock_seconds() - start < patience) {
        if (notice && clock_seconds() - start > NOTICE_SECONDS) {
            tell_of_wait(lock, &holder, patience, notice);
            notice = NULL;
        }
        if (!stop_poll(stop, error))
            return false;
        usleep(WATCH_MICROSECONDS);
        held = read_lock(lock->name, text, &holder);
        if (held && !holder.dead && strcmp(text, first) != 0)
            return refuse_held(lock, &holder, error);
    }
    return !held || !unlink(lock->name) || errno == ENOENT || refuse_folder(lock, error);
}

static void lock_free(Lock *lock)
{
    if (lock->descriptor >= 0)
        close(lock->descriptor);
    pthread_cond_destroy(&lock->ended);
    pthread_mutex_destroy(&lock->mutex);
    free(lock->name);
    free(lock->path);
    free(lock);
}

static Lock *lock_new(const char *path)
{
    Lock *lock = alloc_zeroed(1, sizeof *lock);
    lock->path = alloc_printf("%s", path);
    lock->name = disk_beside(path, ".lock");
    describe_self(lock);
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&lock->ended, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&lock->mutex, NULL);
    return lock;
}

Lock *lock_take(const char *path, double patience, const StopFlag *stop, Notice *notice,
                Error *error)
{
    enum { MAX_TRIES = 5 }; /* each loses only to another newcomer */
    Lock *lock = lock_new(path);
    bool good = try_link(lock, error);
    for (int i = 0; good && lock->descriptor < 0 && i < MAX_TRIES; i++)
        good = outlast(lock, patience, stop, notice, error) && try_link(lock, error);
    if (good && lock->descriptor < 0)
        good = error_set(error, STATUS_FAILED,
                         "cannot read or take the lock %s; remove it if no run is writing the file",
                         lock->name);
    if (good && start_heart(lock, error))
        return lock;
    lock_free(lock);
    return NULL;
}

/* Whether a file other than our lock now has its name. */
static bool is_supplanted(const Lock *lock)
{
    struct stat ours, there;
    return !stat(lock->name, &there) &&
           (fstat(lock->descriptor, &ours) || ours.st_ino != there.st_ino);
}

bool lock_check(const Lock *lock, Error *error)
{
    return !is_supplanted(lock) ||
           error_set(error, STATUS_FAILED,
                     "another run has taken over %s, and goes on from its last checkpoint",
                     lock->path);
}

void lock_release(Lock *lock)
{
    if (!lock)
        return;
    pthread_mutex_lock(&lock->mutex);
    lock->ending = true;
    pthread_cond_signal(&lock->ended);
    pthread_mutex_unlock(&lock->mutex);
    pthread_join(lock->heart, NULL);
    if (!is_supplanted(lock))
        unlink(lock->name);
    lock_free(lock);
}
