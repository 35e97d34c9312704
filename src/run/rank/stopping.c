#include "run/rank/stopping.h"

#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"

static atomic_int caught;
static StopFlag raised;
static bool under_nohup;

static void look_for_nohup(void)
{
    struct sigaction hangup;
    under_nohup = sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler == SIG_IGN;
}

/* Runs before the shared libraries start, since UCX, which an MPI may link, then takes SIGHUP. */
__attribute__((section(".preinit_array"), used)) static void (*const first)(void) = look_for_nohup;

static void note_signal(int number)
{
    atomic_store(&caught, number);
    atomic_store(&raised, true);
}

static void handle(int number, void (*handler)(int), int flags)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | flags};
    sigaction(number, &action, NULL);
}

void stopping_catch_warnings(void)
{
    handle(SIGUSR1, note_signal, 0);
    handle(SIGUSR2, note_signal, 0);
    handle(SIGXCPU, note_signal, 0);
}

void stopping_catch_interrupts(bool catch)
{
    handle(SIGINT, catch ? note_signal : SIG_DFL, (int)SA_RESETHAND);
    handle(SIGTERM, catch ? note_signal : SIG_DFL, 0);
    handle(SIGHUP, under_nohup ? SIG_IGN : catch ? note_signal : SIG_DFL, 0);
}

int stopping_signal(void)
{
    return atomic_load(&caught);
}

const StopFlag *stopping_flag(void)
{
    return &raised;
}

const char *stopping_reason(int signal)
{
    switch (signal) {
    case SIGINT:
        return "by SIGINT";
    case SIGTERM:
        return "by SIGTERM";
    case SIGHUP:
        return "by SIGHUP";
    case SIGUSR2:
        return "by SIGUSR2";
    case SIGXCPU:
        return "by SIGXCPU";
    default:
        return "by SIGUSR1";
    }
}

/* When Slurm will end this job, in seconds since 1970; 0 if it will not, or will not say. */
static double ask_slurm_end(void)
{
    if (!getenv("SLURM_JOB_ID"))
        return 0;
    /* An array's own id stands for all of its tasks, so a task is asked for by its index. */
    FILE *squeue = popen("id=$SLURM_JOB_ID\n"
                         "[ -z \"$SLURM_ARRAY_TASK_ID\" ] ||"
                         " id=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID\n"
                         "SLURM_TIME_FORMAT=%s timeout 5 squeue --all -h -j \"$id\" -o %e"
                         " 2>/dev/null",
                         "r");
    if (!squeue)
        return 0;
    char line[64];
    double seconds = fgets(line, sizeof line, squeue) ? strtod(line, NULL) : 0;
    pclose(squeue);
    return seconds;
}

static Deadline earlier_of(double own_time, double slurm_end)
{
    /* A tenth of the time, or a minute, is kept for the checkpoint and the requeue. */
    double left = slurm_end - (double)time(NULL);
    double stop = clock_seconds() + left - fmin(left / 10, 60);
    if (slurm_end > 0 && stop < own_time)
        return (Deadline){stop, "ahead of Slurm's time limit", own_time, slurm_end};
    return (Deadline){own_time, "at time-limit", own_time, 0};
}

Deadline stopping_deadline(double time_limit)
{
    const char *end = getenv("SLURM_JOB_END_TIME"); /* since Slurm 23.02 */
    double own_time = clock_seconds() + time_limit;
    return earlier_of(own_time, end ? strtod(end, NULL) : ask_slurm_end());
}

bool stopping_deadline_passed(Deadline *deadline)
{
    if (clock_seconds() >= deadline->time && deadline->slurm_end) {
        double end = ask_slurm_end();
        if (end > deadline->slurm_end)
            *deadline = earlier_of(deadline->own_time, end);
    }
    return clock_seconds() >= deadline->time;
}
