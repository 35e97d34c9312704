/* Progress in a log, on a clock that the test moves. */
#include <stdio.h>
#include <unistd.h>

#include "cli/progress.h"
#include "job/job.h"
#include "testing.h"

/* What a resumed run writes to standard error in 130 s, at one unit every 10 s. */
static const char *log_of(const char *quiet, bool planning)
{
    Error error;
    Job *job = job_new(kinds[0]);
    assert_true(job_set(job, "quiet", quiet, NULL, &error));
    FILE *log = tmpfile();
    int original = dup(STDERR_FILENO);
    dup2(fileno(log), STDERR_FILENO);

    Meter meter;
    Observer observer = progress_observer(&meter, job);
    Progress progress = {
        .units = 100, .units_resumed = 20, .cost = 200, .cost_resumed = 40, .saved = true};
    if (planning) {
        for (int seconds = 0; seconds < 10; seconds++)
            observer.progress(observer.context, &(Progress){.planning = true,
                                                            .cost = 10,
                                                            .cost_done = seconds,
                                                            .seconds = seconds});
        observer.progress(observer.context, &(Progress){.planning = true, .over = true});
    }
    for (size_t seconds = 0; seconds <= 130; seconds++) {
        progress.seconds = (double)seconds;
        progress.units_done = progress.units_resumed + seconds / 10;
        progress.cost_done = 2 * (double)progress.units_done;
        observer.progress(observer.context, &progress);
    }

    dup2(original, STDERR_FILENO);
    close(original);
    static char text[1024];
    rewind(log);
    text[fread(text, 1, sizeof text - 1, log)] = '\0';
    fclose(log);
    job_free(job);
    return text;
}

static void a_log_gets_a_line_a_minute_at_the_pace_of_this_start(void **state)
{
    (void)state;
    assert_string_equal(log_of("false", false),
                        "gamecensus: resuming with 20 of 100 units done\n"
                        "gamecensus: 26%, 26/100 units in 1m00s, 6.0/min, 12m20s left\n"
                        "gamecensus: 32%, 32/100 units in 2m00s, 6.0/min, 11m20s left\n");
}

static void long_planning_is_logged_before_the_run(void **state)
{
    (void)state;
    const char expected[] = "gamecensus: planning, 30% in 3s\ngamecensus: resuming with 20 of 100 "
                            "units done\ngamecensus: 26%";
    assert_memory_equal(log_of("false", true), expected, sizeof expected - 1);
}

static void a_quiet_run_writes_nothing(void **state)
{
    (void)state;
    assert_string_equal(log_of("true", true), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_log_gets_a_line_a_minute_at_the_pace_of_this_start),
        cmocka_unit_test(long_planning_is_logged_before_the_run),
        cmocka_unit_test(a_quiet_run_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
