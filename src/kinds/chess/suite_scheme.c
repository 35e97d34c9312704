#include "kinds/chess/suite_scheme.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/alloc.h"
#include "kinds/chess/suite.h"

enum { RUN_FIRST, RUN_COUNT };
enum { MISMATCHES, FIRST_MISMATCH }; /* the second is a line's number, or 0 */

typedef struct {
    int64_t line;
    char fen[FEN_TEXT_SIZE];
    int64_t depth;
    char count[8];
    char expected[COUNT_TEXT_SIZE], found[COUNT_TEXT_SIZE];
    char verdict[16];
} SuiteRow;

static const Column columns[] = {
    COLUMN_OF(SuiteRow, line, COLUMN_INTEGER, .role = IS_COORDINATE),
    COLUMN_OF(SuiteRow, fen, COLUMN_TEXT, .role = IS_COORDINATE),
    COLUMN_OF(SuiteRow, depth, COLUMN_INTEGER, .role = IS_COORDINATE),
    COLUMN_OF(SuiteRow, count, COLUMN_TEXT, .role = IS_COORDINATE),
    COLUMN_OF(SuiteRow, expected, COLUMN_COUNT),
    COLUMN_OF(SuiteRow, found, COLUMN_COUNT),
    COLUMN_OF(SuiteRow, verdict, COLUMN_TEXT),
};

const Table suite_table = {.name = "suite",
                           .columns = columns,
                           .column_count = LENGTH_OF(columns),
                           .row_size = sizeof(SuiteRow),
                           .from_units = true,
                           .value_column = "found",
                           .depends_on = "suite"};

CounterLayout suite_counters(const Setup *setup)
{
    (void)setup;
    return (CounterLayout){{{"mismatches", 1}, {"first_mismatch", 1}}, 2};
}

/* By the count that the line states, or else by a typical one. */
static double line_seconds(const ChessSetup *setup, const SuiteLine *line, ChessPace pace)
{
    const double branching = 28, reading = 1e-5;
    if (!line->wanted)
        return reading;
    const SuiteCount *last = &line->counts[line->wanted - 1];
    double lines =
        last->stated && !last->of_mates ? (double)last->expected : pow(branching, last->depth);
    double merged = setup->transpositions ? pow(pace.merged, fmax(0, last->depth - 4)) : 1;
    return reading + lines / branching * merged * pace.seconds;
}

bool suite_plan(const ChessSetup *setup, ChessPace pace, const Planning *planning, Plan *plan,
                Error *error)
{
    const double bytes_per_second = 3e8, most_useful = 4.0 * (1 << 30);
    const Suite *suite = setup->suite;
    double total = 0;
    for (size_t i = 0; i < suite->line_count; i++)
        total += line_seconds(setup, &suite->lines[i], pace);
    double target = total / fmax(4 * chess_units_for(total), (double)planning->wanted);
    for (size_t next = 0; next < suite->line_count;) {
        Unit unit = {.words = {[RUN_FIRST] = (int64_t)next}};
        do {
            unit.cost += line_seconds(setup, &suite->lines[next], pace);
            unit.row_bytes += suite->lines[next++].wanted * sizeof(SuiteRow);
            unit.words[RUN_COUNT]++;
        } while (next < suite->line_count &&
                 (int64_t)(plan->unit_count + suite->line_count - next) >= planning->wanted &&
                 unit.cost + line_seconds(setup, &suite->lines[next], pace) <= target);
        unit.memory = (1 << 20) + (uint64_t)fmin(unit.cost * bytes_per_second, most_useful);
        if (!plan_add(plan, &unit, error))
            return false;
    }
    return true;
}

static bool count_line(const Task *task, ChessCounter *counter, const SuiteLine *line, Error *error)
{
    const char *name = ((const ChessSetup *)task->setup)->game == GAME_PERFT ? "nodes" : "plays";
    int depth = line->counts[line->wanted - 1].depth;
    Count plays[CHESS_MAX_DEPTH + 1] = {1}, mates[CHESS_MAX_DEPTH + 1] = {0};
    if (depth > 0 && !counter(task, &line->position, depth, plays, mates, error))
        return error->status == STATUS_STOPPED ? false
                                               : error_prefix(error, "line %" PRId64, line->number);
    for (const SuiteCount *count = line->counts; count < line->counts + line->wanted; count++) {
        Count found = (count->of_mates ? mates : plays)[count->depth];
        bool differs = count->stated && found != count->expected;
        SuiteRow row = {.line = line->number, .depth = count->depth, .expected = "-1"};
        fen_format(&line->position, row.fen);
        snprintf(row.count, sizeof row.count, "%s", count->of_mates ? "mates" : name);
        if (count->stated)
            count_format(count->expected, row.expected);
        count_format(found, row.found);
        snprintf(row.verdict, sizeof row.verdict, "%s",
                 differs         ? "differs"
                 : count->stated ? "agrees"
                                 : "counted");
        if (differs && !task->counters[MISMATCHES]++)
            task->counters[FIRST_MISMATCH] = (Count)line->number;
        if (!task->rows->write(task->rows, 0, &row, 1, error))
            return false;
    }
    return true;
}

bool suite_compute(const Task *task, ChessCounter *counter, Error *error)
{
    const Suite *suite = ((const ChessSetup *)task->setup)->suite;
    uint64_t first = task->unit->words[RUN_FIRST], count = task->unit->words[RUN_COUNT];
    if (!suite || first > suite->line_count || count > suite->line_count - first)
        return error_set(error, STATUS_FAILED, "the plan has a unit that is no part of this job");
    for (const SuiteLine *line = suite->lines + first; count--; line++)
        if (!stop_poll(task->stop, error) ||
            (line->wanted && !count_line(task, counter, line, error)))
            return false;
    return true;
}

bool suite_verdict(const Setup *setup, const Plan *plan, const Count *counters, Error *error)
{
    (void)setup;
    uint64_t mismatches = 0, first = 0;
    for (size_t unit = 0; unit < plan->unit_count; unit++, counters += 2) {
        mismatches += (uint64_t)counters[MISMATCHES];
        first = first ? first : (uint64_t)counters[FIRST_MISMATCH];
    }
    return !mismatches || error_set(error, STATUS_MISMATCH,
                                    "%" PRIu64 " of the suite's counts differ%s on line %" PRIu64
                                    "; --where verdict=differs lists them",
                                    mismatches, mismatches > 1 ? ", the first" : "s,", first);
}
