/* Computing the units of the ownership scheme, and adding them up. */
#include "kinds/chess/mirror_classes.h"

#include "games/chess/overflow.h"
#include "kinds/chess/prefix.h"

enum { PLAYS, MATES, LINES, GROUPS };

CounterLayout mirror_classes_counters(const Setup *setup)
{
    size_t depths = (size_t)((const ChessSetup *)setup)->depth + 1;
    return (CounterLayout){{{"plays", depths}, {"mates", depths}, {"lines", depths}}, GROUPS};
}

static Count *group_of(const ChessSetup *setup, Count *counters, size_t group)
{
    return counters + group * (size_t)(setup->depth + 1);
}

bool mirror_classes_compute(const Task *task, MirrorSearcher *searcher, bool by_slow_men,
                            Error *error)
{
    const ChessSetup *setup = task->setup;
    const int64_t *words = task->unit->words;
    int64_t watched = words[CLASS_WATCHED], home = words[CLASS_HOME];
    int64_t bucket = words[CLASS_BUCKET], buckets = words[CLASS_BUCKETS];
    if (watched & ~UINT16_MAX || home & ~watched || bucket < 0 || bucket >= buckets ||
        buckets > UINT32_MAX)
        return error_set(error, STATUS_FAILED, "the plan has a unit that is no class of positions");
    MirrorSearch search = {
        .root = setup->start,
        .depth = setup->depth,
        .split = setup->split_depth,
        .class = {(uint16_t)watched, (uint16_t)home, (uint32_t)bucket, (uint32_t)buckets,
                  by_slow_men},
        .merge = true,
        .stop = task->stop,
        .done = task->done,
        .plays = group_of(setup, task->counters, PLAYS),
        .mates = group_of(setup, task->counters, MATES),
        .lines = group_of(setup, task->counters, LINES),
    };
    return mirror_search(searcher, &search, error);
}

/* The plays of move n are counted by the owners of their parents, and the lines that go on from
 * them by the owners of their children. So a line that a unit dropped wrongly shows here. */
static bool check_weights(const ChessSetup *setup, const Count plays[], const Count mates[],
                          const Count lines[], Error *error)
{
    for (int n = 0; n < setup->depth || n == setup->split_depth; n++) {
        char found[COUNT_TEXT_SIZE], expected[COUNT_TEXT_SIZE];
        if (mates[n] > plays[n] || lines[n] != plays[n] - mates[n])
            return error_set(error, STATUS_MISMATCH,
                             "the units hold %s lines after move %d, where %s go on from it",
                             count_format(lines[n], found), n,
                             count_format(plays[n] - mates[n], expected));
    }
    return true;
}

bool mirror_classes_gather(const Setup *chess, const Plan *plan, const Count *counters,
                           RowSink *rows, Error *error)
{
    const ChessSetup *setup = chess;
    size_t length = GROUPS * (size_t)(setup->depth + 1);
    Count sums[GROUPS * (CHESS_MAX_DEPTH + 1)] = {0};
    Count *plays = group_of(setup, sums, PLAYS), *mates = group_of(setup, sums, MATES);
    plays[0] = 1;
    for (size_t i = 0; i < plan->unit_count * length; i++)
        if (!count_add(&sums[i % length], counters[i]))
            return overflow_report(error);
    return check_weights(setup, plays, mates, group_of(setup, sums, LINES), error) &&
           chess_write_counts(setup->depth, plays, mates, rows, error);
}
