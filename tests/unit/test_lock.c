/* The lock: live, dead and silent holders. */
#include <limits.h>
#include <signal.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "store/checkpoint/lock.h"
#include "store_sample.h"

static const double forever = 1000;

static void write_lock(const char *host, long pid, long started)
{
    FILE *file = fopen("a.h5.lock", "w");
    fprintf(file, "host %s\npid %ld\nstarted %ld\nslurm_job 41\nbeat 7\n", host, pid, started);
    fclose(file);
}

static void assert_taken(double patience)
{
    Lock *lock = lock_take("a.h5", patience, NULL, NULL, &error);
    assert_done(lock);
    Holder holder;
    assert_true(lock_holder("a.h5", &holder) && holder.pid == getpid() && !holder.dead);
    lock_release(lock);
    assert_int_equal(count_files(".", "a", ""), 0);
}

static void a_heartbeat_turns_a_newcomer_away(void **state)
{
    (void)state;
    Lock *lock = lock_take("a.h5", forever, NULL, NULL, &error);
    assert_done(lock);
    assert_refused(lock_take("a.h5", forever, NULL, NULL, &error), STATUS_FAILED, "is locked");
    assert_done(lock_check(lock, &error));
    lock_release(lock);
    assert_taken(forever);
}

static void a_killed_holder_is_dead_even_before_it_is_reaped(void **state)
{
    (void)state;
    pid_t child = fork();
    if (!child) {
        lock_take("a.h5", forever, NULL, NULL, &error);
        raise(SIGKILL);
    }
    siginfo_t info;
    assert_false(waitid(P_PID, (id_t)child, &info, WEXITED | WNOWAIT));
    Holder holder;
    assert_true(lock_holder("a.h5", &holder) && holder.pid == child && holder.dead);
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_taken(forever);
}

static void a_reused_process_id_is_not_the_holder(void **state)
{
    (void)state;
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    write_lock(host, getpid(), LONG_MAX);
    assert_taken(forever);
}

static void a_silent_holder_is_waited_for(void **state)
{
    (void)state;
    write_lock("far.example", 5, 1);
    Holder holder;
    char who[HOLDER_TEXT_SIZE];
    assert_true(lock_holder("a.h5", &holder) && !holder.dead);
    assert_string_equal(lock_describe(&holder, who), "process 5 on far.example in Slurm job 41");
    StopFlag stop = true;
    assert_refused(lock_take("a.h5", forever, &stop, NULL, &error), STATUS_STOPPED, "");
    double start = clock_seconds();
    assert_taken(0.3);
    assert_true(clock_seconds() - start >= 0.3);

    fclose(fopen("a.h5.lock", "w")); /* as a power cut may leave it */
    assert_taken(0.1);
}

static void a_holder_that_lost_the_lock_learns_so_and_leaves_it(void **state)
{
    (void)state;
    Lock *old = lock_take("a.h5", forever, NULL, NULL, &error);
    Lock *new = lock_take("a.h5", 0, NULL, NULL, &error);
    assert_done(old && new);
    assert_refused(lock_check(old, &error), STATUS_FAILED, "taken over");
    lock_release(old);
    assert_int_equal(count_files(".", "a", ".lock"), 1);
    assert_done(lock_check(new, &error));
    lock_release(new);
}

static void a_lock_that_is_a_folder_is_an_error(void **state)
{
    (void)state;
    assert_false(mkdir("a.h5.lock", 0700));
    assert_refused(lock_take("a.h5", forever, NULL, NULL, &error), STATUS_FAILED, "a.h5.lock");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_heartbeat_turns_a_newcomer_away),
        scratch_test(a_killed_holder_is_dead_even_before_it_is_reaped),
        scratch_test(a_reused_process_id_is_not_the_holder),
        scratch_test(a_silent_holder_is_waited_for),
        scratch_test(a_holder_that_lost_the_lock_learns_so_and_leaves_it),
        scratch_test(a_lock_that_is_a_folder_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
