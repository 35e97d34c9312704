/* Computing the units of the move-prefix scheme, and adding them up. */
#include "kinds/chess/prefix.h"

#include <stdlib.h>

#include "games/chess/overflow.h"

/* Where the groups of a unit's counters lie. The last two are there only with `divide`, and have a
 * counter for each first move, in the order of chess_plays. Perft has no mates. */
typedef struct {
    Count *plays, *mates, *divide_plays, *divide_mates;
} Tally;

/* A unit's definition, followed from the start. */
typedef struct {
    Play siblings[MAX_MOVES]; /* the ways to make the prefix's last move */
    size_t sibling_count;
    size_t digits[CHESS_MAX_DEPTH];
} Prefix;

static size_t count_first_moves(const ChessSetup *setup, Play plays[MAX_MOVES])
{
    return setup->divide && setup->depth > 0 ? chess_plays(setup->game, &setup->start, plays) : 0;
}

CounterLayout chess_prefix_counters(const Setup *setup)
{
    const ChessSetup *chess = setup;
    Play plays[MAX_MOVES];
    size_t depths = chess->depth + 1, moves = count_first_moves(chess, plays);
    if (chess->game == GAME_PERFT)
        return (CounterLayout){{{"nodes", depths}, {"divide_nodes", moves}}, moves ? 2 : 1};
    return (CounterLayout){
        {{"plays", depths}, {"mates", depths}, {"divide_plays", moves}, {"divide_mates", moves}},
        moves ? 4 : 2};
}

/* `spare` stands in for the groups that perft lacks, and stays zero. */
static Tally tally_of(const ChessSetup *setup, Count *counters, Count spare[MAX_MOVES])
{
    Play plays[MAX_MOVES];
    size_t depths = setup->depth + 1;
    if (setup->game == GAME_PERFT)
        return (Tally){counters, spare, counters + depths, spare};
    return (Tally){counters, counters + depths, counters + 2 * depths,
                   counters + 2 * depths + count_first_moves(setup, plays)};
}

/* Adds the lines that begin with a play, made as move `length` of a line that began with the play
 * numbered `first`. */
static bool add_lines(const Task *task, ChessCounter *counter, const Play *play, int length,
                      size_t first, const Tally *tally, Error *error)
{
    const ChessSetup *setup = task->setup;
    int left = setup->depth - length;
    Count plays[CHESS_MAX_DEPTH + 1] = {1}, mates[CHESS_MAX_DEPTH + 1] = {play->mates};
    if (left > 0 && !play->mates && !counter(task, &play->after, left, plays, mates, error))
        return false;
    bool fits = true;
    for (int n = 0; n <= left; n++)
        fits &= count_add(&tally->plays[length + n], plays[n]) &&
                count_add(&tally->mates[length + n], mates[n]);
    if (setup->divide)
        fits &= count_add(&tally->divide_plays[first], plays[left]) &&
                count_add(&tally->divide_mates[first], mates[left]);
    return fits || overflow_report(error);
}

/* False if the words name no run of prefixes in this job. */
static bool follow_prefix(const ChessSetup *setup, int length, int64_t code, int64_t count,
                          Prefix *prefix)
{
    Play play = {.after = setup->start};
    for (int i = 0; i < length; i++) {
        prefix->sibling_count =
            play.mates ? 0 : chess_plays(setup->game, &play.after, prefix->siblings);
        if (!prefix->sibling_count)
            return false;
        prefix->digits[i] = (uint64_t)code % prefix->sibling_count;
        code /= (int64_t)prefix->sibling_count;
        play = prefix->siblings[prefix->digits[i]];
    }
    return code == 0 && prefix->digits[length - 1] + (uint64_t)count <= prefix->sibling_count;
}

bool chess_prefix_compute(const Task *task, ChessCounter *counter, Error *error)
{
    const ChessSetup *setup = task->setup;
    const int64_t *words = task->unit->words;
    int64_t length = words[PREFIX_LENGTH], code = words[PREFIX_CODE], count = words[PREFIX_COUNT];
    Count spare[MAX_MOVES] = {0};
    Tally tally = tally_of(setup, task->counters, spare);
    Prefix prefix;
    if (length == 0) {
        /* The whole tree is the run of all first moves. */
        count =
            setup->depth ? (int64_t)chess_plays(setup->game, &setup->start, prefix.siblings) : 0;
        prefix.digits[0] = 0;
        length = 1;
    } else if (length < 0 || length > setup->depth || code < 0 || count < 1 ||
               !follow_prefix(setup, (int)length, code, count, &prefix)) {
        return error_set(error, STATUS_FAILED, "the plan has a unit that is no part of this job");
    }
    for (int64_t n = length - 1; n >= 0 && prefix.digits[n] == 0; n--)
        tally.plays[n] = 1;
    for (int64_t i = 0; i < count; i++) {
        size_t last = prefix.digits[length - 1] + i, first = length == 1 ? last : prefix.digits[0];
        if (!stop_poll(task->stop, error) ||
            !add_lines(task, counter, &prefix.siblings[last], (int)length, first, &tally, error))
            return false;
    }
    return true;
}

bool chess_write_counts(int depth, const Count plays[], const Count mates[], RowSink *rows,
                        Error *error)
{
    for (int n = 0; n <= depth; n++) {
        ChessCountsRow row = {.n = n};
        count_format(plays[n], row.plays);
        count_format(mates[n], row.mates);
        if (!rows->write(rows, CHESS_COUNTS, &row, 1, error))
            return false;
    }
    return true;
}

static int compare_moves(const void *a, const void *b)
{
    return strcmp(((const ChessDivideRow *)a)->move, ((const ChessDivideRow *)b)->move);
}

bool chess_write_divide(const ChessSetup *setup, const Count plays[], const Count mates[],
                        RowSink *rows, Error *error)
{
    Play first[MAX_MOVES];
    ChessDivideRow table[MAX_MOVES];
    size_t count = count_first_moves(setup, first);
    for (size_t i = 0; i < count; i++) {
        chess_move_text(setup, first[i].move, table[i].move);
        count_format(plays[i], table[i].plays);
        count_format(mates[i], table[i].mates);
    }
    qsort(table, count, sizeof *table, compare_moves);
    for (size_t i = 0; i < count; i++)
        if (!rows->write(rows, CHESS_DIVIDE, &table[i], 1, error))
            return false;
    return true;
}

static bool check_divide(const ChessSetup *setup, const Tally *tally, Error *error)
{
    Play plays[MAX_MOVES];
    size_t count = count_first_moves(setup, plays);
    Count plays_sum = 0, mates_sum = 0;
    for (size_t i = 0; i < count; i++) {
        plays_sum += tally->divide_plays[i];
        mates_sum += tally->divide_mates[i];
    }
    if (count &&
        (plays_sum != tally->plays[setup->depth] || mates_sum != tally->mates[setup->depth]))
        return error_set(error, STATUS_MISMATCH, "the first moves do not add up to the total");
    return true;
}

/* A unit that is missing or doubled would often show in the first two terms. */
static bool check_first_terms(const ChessSetup *setup, const Tally *tally, Error *error)
{
    Play plays[MAX_MOVES];
    if (tally->plays[0] != 1 ||
        (setup->depth > 0 && tally->plays[1] != chess_plays(setup->game, &setup->start, plays)))
        return error_set(error, STATUS_MISMATCH, "the units do not cover each first move once");
    return true;
}

bool chess_prefix_gather(const Setup *setup, const Plan *plan, const Count *counters, RowSink *rows,
                         Error *error)
{
    const ChessSetup *chess = setup;
    CounterLayout layout = chess_prefix_counters(chess);
    size_t length = counter_layout_length(&layout);
    Count sums[2 * (CHESS_MAX_DEPTH + 1 + MAX_MOVES)] = {0}, spare[MAX_MOVES] = {0};
    for (size_t unit = 0; unit < plan->unit_count; unit++)
        for (size_t i = 0; i < length; i++)
            if (!count_add(&sums[i], counters[unit * length + i]))
                return overflow_report(error);
    Tally tally = tally_of(chess, sums, spare);
    return check_first_terms(chess, &tally, error) && check_divide(chess, &tally, error) &&
           chess_write_counts(chess->depth, tally.plays, tally.mates, rows, error) &&
           chess_write_divide(chess, tally.divide_plays, tally.divide_mates, rows, error);
}
