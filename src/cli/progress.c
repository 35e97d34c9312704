#include "cli/progress.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/command.h"

static const double BAR_FROM = 0.5, BAR_EVERY = 0.2, LOG_EVERY = 60, LONG_RUN = 60; /* seconds */
enum { BAR_WIDTH = 20, LINE_SIZE = 256 };

static void describe(const Progress *progress, char line[LINE_SIZE])
{
    char elapsed[QUANTITY_TEXT_SIZE], left[QUANTITY_TEXT_SIZE];
    int length = snprintf(line, LINE_SIZE, "%.0f%%, %zu/%zu units in %s",
                          floor(100 * progress->cost_done / progress->cost), progress->units_done,
                          progress->units, format_duration(round(progress->seconds), elapsed));
    size_t units = progress->units_done - progress->units_resumed;
    if (!units)
        return;
    double rate = (double)units / progress->seconds;
    double speed = (progress->cost_done - progress->cost_resumed) / progress->seconds;
    format_duration(ceil((progress->cost - progress->cost_done) / speed), left);
    snprintf(line + length, LINE_SIZE - length, ", %.1f/%s, %s left", rate < 1 ? 60 * rate : rate,
             rate < 1 ? "min" : "s", left);
}

/* Cut to the terminal's width, since a line that wraps cannot be drawn over. */
static void draw_bar(const Progress *progress, const char *text)
{
    char bar[BAR_WIDTH + 1] = "", line[2 * LINE_SIZE];
    memset(bar, '#', (size_t)fmin(BAR_WIDTH, BAR_WIDTH * progress->cost_done / progress->cost));
    snprintf(line, sizeof line, "[%-*s] %s", BAR_WIDTH, bar, text);
    struct winsize window;
    bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col;
    fprintf(stderr, "\r%.*s\033[K", known ? window.ws_col - 1 : 79, line);
}

static void erase_bar(Meter *meter)
{
    if (meter->drawn)
        fputs("\r\033[K", stderr);
    meter->drawn = false;
}

static void warn_if_unsaved(Meter *meter, const Progress *progress)
{
    bool expected = progress->threads && progress->cost / progress->threads > LONG_RUN;
    if (progress->saved || meter->warned || !(expected || progress->seconds > LONG_RUN))
        return;
    erase_bar(meter);
    cli_note("this run is long and nothing of it is being saved; with -o FILE.h5 it could resume");
    meter->warned = true;
}

static void show(void *context, const Progress *progress)
{
    Meter *meter = context;
    if (progress->over) {
        erase_bar(meter);
        return;
    }
    warn_if_unsaved(meter, progress);
    if (meter->quiet)
        return;
    if (!meter->begun && progress->units_resumed)
        cli_note("resuming with %zu of %zu units done", progress->units_resumed, progress->units);
    meter->begun = true;
    if (progress->seconds < meter->next)
        return;
    char line[LINE_SIZE];
    describe(progress, line);
    if (meter->terminal)
        draw_bar(progress, line);
    else
        cli_note("%s", line);
    meter->drawn = meter->terminal;
    meter->next = progress->seconds + (meter->terminal ? BAR_EVERY : LOG_EVERY);
}

Observer progress_observer(Meter *meter, const Job *job)
{
    *meter = (Meter){.quiet = job_boolean(job, "quiet"), .terminal = isatty(STDERR_FILENO)};
    meter->next = meter->terminal ? BAR_FROM : LOG_EVERY;
    return (Observer){.notice = cli_notice, .progress = show, .context = meter};
}
