#include "cli/progress.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/command.h"

static const double BAR_FROM = 0.5, BAR_EVERY = 0.2, LOG_EVERY = 60, LONG_RUN = 60; /* seconds */
static const double LOG_PLANNING_FROM = 3;
enum { BAR_WIDTH = 20, LINE_SIZE = 256 };

static double share_done(const Progress *progress)
{
    return fmin(1, (progress->cost_done + progress->cost_under_way) / progress->cost);
}

static void describe(const Progress *progress, char line[LINE_SIZE])
{
    char elapsed[QUANTITY_TEXT_SIZE], left[QUANTITY_TEXT_SIZE];
    double percent = floor(100 * share_done(progress));
    format_duration(round(progress->seconds), elapsed);
    if (progress->planning) {
        snprintf(line, LINE_SIZE, "planning, %.0f%% in %s", percent, elapsed);
        return;
    }
    int length = snprintf(line, LINE_SIZE, "%.0f%%, %zu/%zu units in %s", percent,
                          progress->units_done, progress->units, elapsed);
    double rate = (double)(progress->units_done - progress->units_resumed) / progress->seconds;
    if (rate > 0)
        length += snprintf(line + length, LINE_SIZE - length, ", %.1f/%s",
                           rate < 1 ? 60 * rate : rate, rate < 1 ? "min" : "s");
    double done = progress->cost_done + progress->cost_under_way;
    double speed = (done - progress->cost_resumed) / progress->seconds;
    if (speed > 0)
        snprintf(line + length, LINE_SIZE - length, ", %s left",
                 format_duration(ceil(fmax(0, progress->cost - done) / speed), left));
}

/* Cut to the terminal's width, since a line that wraps cannot be drawn over. */
static void draw_bar(const Progress *progress, const char *text)
{
    char bar[BAR_WIDTH + 1] = "", line[2 * LINE_SIZE];
    memset(bar, '#', (size_t)(BAR_WIDTH * share_done(progress)));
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
    if (progress->planning || progress->saved || meter->warned ||
        !(expected || progress->seconds > LONG_RUN))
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
        meter->next = 0;
        return;
    }
    warn_if_unsaved(meter, progress);
    if (meter->quiet)
        return;
    if (!meter->begun && progress->units_resumed)
        cli_note("resuming with %zu of %zu units done", progress->units_resumed, progress->units);
    else if (!meter->begun && progress->cost_resumed > 0)
        cli_note("resuming at %.0f%%", floor(100 * share_done(progress)));
    meter->begun = !progress->planning;
    if (!meter->next)
        meter->next = meter->terminal      ? BAR_FROM
                      : progress->planning ? LOG_PLANNING_FROM
                                           : LOG_EVERY;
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
    return (Observer){.notice = cli_notice, .progress = show, .context = meter};
}
